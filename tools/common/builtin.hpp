// The tools that live in the `sim` program, by their folders.
#pragma once

#include <paddock/plugin.hpp>

namespace paddock::tools {

extern const Descriptor run_tool, render_tool, batch_replay_tool;
extern const Descriptor world_check_tool, world_import_tool, world_schema_tool, world_show_tool;
extern const Descriptor plugin_check_tool, plugin_list_tool, plugin_new_tool, plugin_show_tool;
extern const Descriptor map_convert_tool, map_generate_tool, map_info_tool;
extern const Descriptor plan_agents_tool, plan_compare_tool, plan_path_tool, plan_scenarios_tool;
extern const Descriptor bench_frame_tool, bench_step_tool;

inline constexpr std::array builtin_tools{
    &run_tool,          &render_tool,         &world_check_tool,
    &world_import_tool, &world_schema_tool,   &world_show_tool,
    &plugin_check_tool, &plugin_list_tool,    &plugin_new_tool,
    &plugin_show_tool,  &map_convert_tool,    &map_generate_tool,
    &map_info_tool,     &plan_agents_tool,    &plan_compare_tool,
    &plan_path_tool,    &plan_scenarios_tool, &bench_frame_tool,
    &bench_step_tool,   &batch_replay_tool};

}  // namespace paddock::tools
