// `sim world export`.
#pragma once

#include <paddock/output_file.hpp>

#include "../mujoco_library/scene_source.hpp"
#include "scene.hpp"
#include "tool_options.hpp"

namespace extruded {

struct Export : mujoco::ExportOptions {
  int run(Host& host) const {
    const std::unique_ptr<Simulation> world = world_options.load(host, path, {.headless = true});
    std::string mjcf;
    std::set<std::string> inputs;  // those that the world's own physics may not have read
    try {
      if (auto* const source = world->service<mujoco::SceneSource>()) {
        mjcf = source->mjcf();
      } else {
        const SceneKeys* const keys = world->service<SceneKeys>();
        Scene scene(keys != nullptr ? *keys : SceneKeys());
        mjcf = scene.mjcf(*world);
        inputs = scene.inputs(*world);
      }
    } catch (const Error& error) {
      throw Error(path + ": error: " + error.what());
    }
    for (const std::string& input : inputs) refuse_overwrite(output, input);
    OutputFile(output, *world).commit(mjcf);
    std::puts(output.c_str());
    return 0;
  }
};

inline constexpr Descriptor export_tool =
    tool<Export>("world export", "Write a world as an MJCF scene for MuJoCo");

}  // namespace extruded
