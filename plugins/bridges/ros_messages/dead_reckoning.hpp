// A robot's `odom` frame, and the `Odometry` that it reports in it.
#pragma once

#include "cdr.hpp"

namespace ros {

class DeadReckoning {
 public:
  explicit DeadReckoning(Pose start) : last_pose_(start) {}

  /// The frame goes along with a teleport, so that the pose within it never jumps.
  void pre_step(Pose now);
  /// Takes the estimate of the robot's sensors or its drive, or else the truth.
  void post_step(const World& world, Index robot);

  /// Of the `odom` frame, in the world.
  Pose origin() const { return origin_; }
  double true_turn_rate() const { return true_turn_rate_; }
  /// The part of an `Odometry` that follows its pose.
  void put_rest(Writer& out) const;

 private:
  void take(std::span<const double> pose, std::span<const double> twist);

  Pose last_pose_, origin_;
  Twist twist_;
  double true_turn_rate_ = 0;
  std::array<double, 36> pose_covariance_{}, twist_covariance_{};  // 6 by 6
};

}  // namespace ros
