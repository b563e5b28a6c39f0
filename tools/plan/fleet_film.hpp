// Drawing a plan for many robots on a map.
#pragma once

#include <paddock/roadmap.hpp>
#include <paddock/sdk.hpp>

namespace paddock::tools {

/// `places` has each robot's place in each step. A .gif or .mp4 shows the robots moving, and a
/// still picture their paths. The file appears when the map's world is shut down.
void draw_fleet_plan(Simulation& map, std::span<const Vec2> positions,
                     std::span<const std::vector<Place>> places, const std::string& file);

/// Throws what drawing into this file would, before any time is spent on the plan.
void check_film_file(const std::string& file);

}  // namespace paddock::tools
