// The channels through which programs and plugins steer the built-in controllers of 3D robots.
// A controller takes a target at the start of the next step, and puts NaN back in its place.
#pragma once

#include <paddock/basics.hpp>

namespace paddock {

/// The shared channel of `joints` that has, as int32_t, the place of each of its joints among
/// `Multibody::joints`. Its other channels have the joints in this order.
inline constexpr std::string_view controlled_joints_channel = "controlled_joints";

/// The values of the reading `gripper_status`.
enum class GripperStatus : std::int32_t { moving, reached, stalled, gave_up };

/// A row of the target `joint_trajectory`. Each point has a time in seconds from the start, a
/// position for each joint, and a velocity for each. NaN fills the rest of the row, and stands for
/// velocities that are not given and for joints that take no part.
template <class Number>
class JointTrajectory {
 public:
  static constexpr std::size_t point_size(std::size_t joints) { return 1 + 2 * joints; }

  JointTrajectory(std::span<Number> row, std::size_t joints) : row_(row), joints_(joints) {}

  std::size_t capacity() const { return row_.size() / point_size(joints_); }
  bool has(std::size_t point) const { return point < capacity() && !std::isnan(time(point)); }

  Number& time(std::size_t point) const { return row_[point * point_size(joints_)]; }
  std::span<Number> positions(std::size_t point) const {
    return row_.subspan(point * point_size(joints_) + 1, joints_);
  }
  std::span<Number> velocities(std::size_t point) const {
    return row_.subspan(point * point_size(joints_) + 1 + joints_, joints_);
  }

 private:
  std::span<Number> row_;
  std::size_t joints_;
};

}  // namespace paddock
