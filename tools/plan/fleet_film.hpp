// Drawing a plan for many robots on a map.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

/// `paths` has each robot's position in each step. A .gif or .mp4 shows the robots moving, and a
/// still picture their paths. The file appears when the map's world is shut down.
void draw_fleet_plan(Simulation& map, std::span<const std::vector<Vec2>> paths,
                     const std::string& file);

}  // namespace paddock::tools
