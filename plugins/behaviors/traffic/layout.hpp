// Keeping the fleet's list of robots and its roadmap true to a world that changes.
#pragma once

#include "../../planners/roadmap/laying.hpp"
#include "fleet.hpp"

namespace traffic {

/// What the present roadmap was laid for.
struct RoadmapInputs {
  roadmap::GridLines lines;
  std::uint64_t walls = 0;  // a digest of all that never moves
  double radius = 0;        // m, of the largest robot
  double margin = 0;        // m
};

/// Makes `members` the fleet, and all other bodies that can move its outsiders.
void update_members(Fleet& fleet, std::span<const Index> members);

/// Lays the roadmap again if the walls or the robots' sizes have changed. Robots whose places
/// remain drive on. `margin` is 0 for the default.
void update_roadmap(Fleet& fleet, RoadmapInputs& laid_for, double margin,
                    std::span<const Vec2> stations);

}  // namespace traffic
