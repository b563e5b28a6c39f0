// Makes a walking robot go where it is told. Networks follow their command only roughly: one stands
// still when the command is small, and another drifts when it is zero. So a reference pose moves
// exactly as commanded, and the command is corrected by how far the robot is from it.
#pragma once

#include "command.hpp"

namespace policy {

struct PoseLoop {
  /// For each robot: the reference's x, y and theta, 1 if it was last told to stand, and the x and
  /// y of the goal at which it stays, or NaN.
  static constexpr std::size_t state_size = 6;

  double gain = 3, leash = 0.2, deceleration = 0.2;

  static constexpr std::array params{
      paddock::param<&PoseLoop::gain>(
          "pose_gain",
          "With hold_pose, the speed added to the command for each m or rad of pose error")
          .in("1/s")
          .between(0, 100),
      paddock::param<&PoseLoop::leash>(
          "leash",
          "With hold_pose, the maximum distance and angle between the reference pose and the robot")
          .in("m and rad")
          .above(0)
          .at_most(1),
      paddock::param<&PoseLoop::deceleration>(
          "deceleration", "Deceleration with which the robot approaches its goal")
          .in("m/s^2")
          .above(0)
          .or_infinite()};

  /// Puts the reference where the robot is.
  static void restart(std::span<double> state, paddock::Pose pose);
  /// What becomes of a behavior's command near its goal.
  Command near_goal(std::span<double> state, paddock::Pose pose, paddock::Vec2 true_velocity,
                    paddock::Vec2 goal, bool has_arrived, const Command& wanted) const;
  /// The command for the next `dt` seconds.
  Command correct(std::span<double> state, paddock::Pose pose, const Command& wanted,
                  double dt) const;
};

}  // namespace policy
