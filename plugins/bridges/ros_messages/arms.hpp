// An object's `joints` controllers, as ROS's joint trajectory controller shows one.
#pragma once

#include <paddock/object_channels.hpp>

#include "cdr.hpp"

namespace ros {

/// What stands before `target` in the names of an object's target channels, as "" or "left_".
std::vector<std::string> prefixes_of_target(const World& world, Index object,
                                            std::string_view target);

/// An arm at this moment. It has no joints if the object has no such controller.
struct ArmState {
  ArmState(const World& world, Index object, const std::string& prefix);

  /// Three `JointTrajectoryPoint`s: what is wanted, what is so, and the difference.
  void put_points(Writer& out) const;

  std::vector<std::string_view> names;
  std::vector<double> setpoints, positions, velocities;
};

/// An empty `JointTrajectoryPoint`, or one with these numbers.
void put_point(Writer& out, std::span<const double> positions = {},
               std::span<const double> velocities = {});
/// An empty list of multi-DOF joints, and so many empty points for them.
void put_no_multi_dof(Writer& out, int points);

}  // namespace ros
