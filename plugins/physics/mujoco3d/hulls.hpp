// Convex outlines of geoms and robots.
#pragma once

#include <vector>

#include "../mujoco_library/spec.hpp"

namespace mujoco3d {

/// The corners of the points' convex hull, anticlockwise.
std::vector<paddock::Vec2> convex_hull(std::vector<paddock::Vec2> points);

/// Points on a geom's surface, in its own frame, whose hull is its own or nearly so.
std::vector<paddock::Vec3> surface_points(const mjModel& model, int geom);

/// Those of the points that lie furthest in some of many directions. The lowest is among them.
std::vector<paddock::Vec3> extremes_of(std::span<const paddock::Vec3> points);

}  // namespace mujoco3d
