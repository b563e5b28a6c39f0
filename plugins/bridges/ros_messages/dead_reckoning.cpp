#include "dead_reckoning.hpp"

#include <paddock/object_channels.hpp>

namespace ros {
namespace {

/// Where x, y and the heading stand among ROS's six axes.
constexpr std::array<std::size_t, 3> ros_axes{0, 1, 5};

/// `pose`, as seen from `frame`.
Pose within(Pose frame, Pose pose) {
  const Vec2 place = unrotate(pose.position() - frame.position(), direction(frame.theta));
  return {place.x, place.y, wrap_angle(pose.theta - frame.theta)};
}

/// The frame from which `pose` is seen as `local`.
Pose frame_of(Pose pose, Pose local) {
  const double theta = wrap_angle(pose.theta - local.theta);
  const Vec2 place = pose.position() - rotate(local.position(), direction(theta));
  return {place.x, place.y, theta};
}

}  // namespace

void DeadReckoning::pre_step(Pose now) {
  if (now.position() != last_pose_.position() || now.theta != last_pose_.theta)
    origin_ = frame_of(now, within(origin_, last_pose_));
  last_pose_ = now;
}

void DeadReckoning::post_step(const World& world, Index robot) {
  const Bodies& bodies = world.bodies();
  true_turn_rate_ = wrap_angle(bodies.theta[robot] - last_pose_.theta) / world.clock().dt;
  twist_ = {unrotate({bodies.vx[robot], bodies.vy[robot]}, bodies.heading(robot)), true_turn_rate_};
  last_pose_ = bodies.pose(robot);
  const ObjectChannels& channels = *world.service<ObjectChannels>();
  take(channels.find(robot, "odometry").values<double>(),
       channels.find(robot, "odometry_twist").values<double>());
  const std::size_t slots = world.object(robot).sensor_count;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const SensorInfo sensor = world.sensor(robot, slot);
    const auto pose = sensor.values<double>("pose");
    if (pose.size() != 3) continue;
    take(pose, {});
    const auto covariance = sensor.values<double>("pose_covariance");
    const auto variance = sensor.values<double>("twist_variance");
    if (covariance.size() != 9 || variance.size() != 3) continue;
    for (std::size_t row = 0; row < 3; ++row) {
      twist_covariance_[6 * ros_axes[row] + ros_axes[row]] = variance[row];
      for (std::size_t column = 0; column < 3; ++column)
        pose_covariance_[6 * ros_axes[row] + ros_axes[column]] = covariance[3 * row + column];
    }
    break;  // a localiser's pose may jump, which odometry's must not
  }
}

void DeadReckoning::take(std::span<const double> pose, std::span<const double> twist) {
  if (pose.size() == 3) origin_ = frame_of(last_pose_, {pose[0], pose[1], pose[2]});
  if (twist.size() == 3) twist_ = {{twist[0], twist[1]}, twist[2]};
}

void DeadReckoning::put_rest(Writer& out) const {
  out.append(pose_covariance_, twist_, twist_covariance_);
}

}  // namespace ros
