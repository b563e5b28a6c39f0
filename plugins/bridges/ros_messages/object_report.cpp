#include "object_report.hpp"

#include <paddock/body_keys_3d.hpp>
#include <paddock/physics3d.hpp>
#include <paddock/vision_channels.hpp>

#include "arms.hpp"

namespace ros {
namespace {

Pose3 on_floor(Pose pose) { return {{pose.x, pose.y, 0}, about({0, 0, 1}, pose.theta)}; }

/// Where a sensor was, in the world, when it last read.
std::span<const double> world_pose_of(const SensorInfo& sensor) {
  const auto pose = sensor.values<double>(vision::sensor_pose);
  return pose.empty() ? sensor.values<double>("mount_pose") : pose;
}

/// When it last read. One that doesn't say is taken to read in each step.
double time_of_reading(const SensorInfo& sensor, const Clock& clock) {
  auto time = sensor.values<double>(vision::stamp);
  if (time.empty()) time = sensor.values<double>("read_at");
  return time.empty() ? clock.time : time[0];
}

const Multibody* model_of(const World& world, Index i) {
  auto* const physics = world.service<Physics3d>();
  return physics != nullptr && !physics->body(i).file().empty() ? &physics->body(i) : nullptr;
}

}  // namespace

ObjectReport::ObjectReport(const World& world, Index i, Outlets topics)
    : name_(world.object(i).name),
      is_robot_(world.bodies().is(i, flag::robot)),
      topics_(std::move(topics)),
      odometry_(world.bodies().pose(i)) {}

bool ObjectReport::has_devices(const World& world, Index i) {
  for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
    const SensorInfo sensor = world.sensor(i, slot);
    if (kind_of(sensor) != nullptr && !is_planar_lidar(sensor)) return true;
  }
  if (world.service<Physics3d>() == nullptr || world.bodies().is(i, flag::map)) return false;
  const auto keys = world.keys<BodyKeys3d>(i);
  return keys.conveyor || keys.door || keys.person || !keys.faults.empty();
}

void ObjectReport::reset(const World& world, Index i) {
  odometry_ = DeadReckoning(world.bodies().pose(i));
}

void ObjectReport::objects_changed(const World& world, Index i) {
  has_model_ = model_of(world, i) != nullptr;
  is_door_ = world.service<Physics3d>() != nullptr && world.keys<BodyKeys3d>(i).door;
  arms_ = prefixes_of_target(world, i, "joint_trajectory");
  has_joint_sensor_ = false;
  const std::vector<Sensor> before = std::exchange(sensors_, {});
  for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
    const SensorInfo info = world.sensor(i, slot);
    const SensorKind* const kind = kind_of(info);
    if (kind == nullptr) continue;
    has_joint_sensor_ = has_joint_sensor_ || reads_joints(info);
    const auto earlier = std::ranges::count(sensors_, kind, &Sensor::kind);
    Sensor sensor{slot, kind, earlier == 0 ? "" : '_' + std::to_string(earlier + 1)};
    if (!kind->frame.empty()) sensor.frame = std::string(kind->frame) + sensor.suffix;
    if (const auto covered = info.values<double>(view::channel); covered.size() >= view::size)
      sensor.mount =
          on_floor({covered[view::mount_x], covered[view::mount_y], covered[view::mount_theta]});
    // A reading from an earlier step was taken where the base was then.
    const std::size_t place = sensors_.size();
    const bool is_held = place < before.size() && before[place].slot == slot &&
                         before[place].kind == kind && !before[place].last_pose.empty() &&
                         std::ranges::equal(before[place].last_pose, world_pose_of(info));
    sensors_.push_back(is_held ? before[place] : sensor);
  }
  follow_mounts(world, i);
}

void ObjectReport::pre_step(const World& world, Index i) {
  odometry_.pre_step(world.bodies().pose(i));
}

void ObjectReport::post_step(const World& world, Index i) {
  odometry_.post_step(world, i);
  follow_mounts(world, i);
}

Pose3 ObjectReport::base_pose(const World& world, Index i) const {
  auto* const physics = world.service<Physics3d>();
  if (physics == nullptr || (is_robot_ && !has_model_)) return on_floor(world.bodies().pose(i));
  return physics->body(i).pose(Multibody::base);
}

void ObjectReport::follow_mounts(const World& world, Index i) {
  for (Sensor& sensor : sensors_) {
    const std::span<const double> pose = world_pose_of(world.sensor(i, sensor.slot));
    if (pose.size() != 7 || std::ranges::equal(pose, sensor.last_pose)) continue;
    sensor.last_pose.assign(pose.begin(), pose.end());
    sensor.mount = base_pose(world, i).inverse() * to_pose(pose);
  }
}

std::vector<Transform> ObjectReport::moving_frames(const World& world, Index i,
                                                   bool localized) const {
  std::vector<Transform> frames;
  const Pose3 base = base_pose(world, i), origin = on_floor(odometry_.origin());
  if (!is_robot_) {
    frames.push_back({"map", "base_link", base});
  } else {
    if (localized) frames.push_back({"map", "odom", origin});
    frames.push_back({"odom", "base_link", origin.inverse() * base});
    if (has_model_)
      frames.push_back(
          {"base_link", "base_footprint", base.inverse() * on_floor(world.bodies().pose(i))});
  }
  for (const Sensor& sensor : sensors_) {
    if (!sensor.frame.empty() && !sensor.last_pose.empty())
      frames.push_back({"base_link", sensor.frame, sensor.mount});
  }
  return frames;
}

std::vector<Transform> ObjectReport::fixed_frames() const {
  std::vector<Transform> frames;
  for (const Sensor& sensor : sensors_) {
    if (!sensor.frame.empty() && sensor.last_pose.empty())
      frames.push_back({"base_link", sensor.frame, sensor.mount});
  }
  if (is_robot_ && !has_model_) frames.push_back({"base_link", "base_footprint"});
  return frames;
}

std::vector<std::string> ObjectReport::frames_in_messages() const {
  std::vector<std::string> frames{"odom", "base_link"};
  for (const Sensor& sensor : sensors_) {
    if (!sensor.frame.empty()) frames.push_back(sensor.frame);
  }
  return frames;
}

void ObjectReport::publish(const World& world, Index i, Stamp stamp, Writer& out) {
  if (is_robot_) {
    out.restart(stamp, topics_.prefix() + "odom", topics_.prefix() + "base_link");
    out.append(on_floor(odometry_.origin()).inverse() * base_pose(world, i));
    odometry_.put_rest(out);
    topics_.send("odom", "nav_msgs/msg/Odometry", out);
  }
  if (is_door_) {
    out.restart(world.service<ObjectChannels>()->find(i, "door_position").values<double>()[0]);
    topics_.send("state", "std_msgs/msg/Float64", out);
  }
  publish_sensors(world, i, stamp, out);
  if (has_model_) publish_joints(world, i, stamp, out);
  published_at_ = world.clock().time;
}

void ObjectReport::publish_sensors(const World& world, Index i, Stamp stamp, Writer& out) {
  const Clock& clock = world.clock();
  const bool is_repeat = clock.time == published_at_;  // for those who have missed the step
  for (Sensor& sensor : sensors_) {
    const SensorInfo info = world.sensor(i, sensor.slot);
    const double time = time_of_reading(info, clock);
    if (time == sensor.sent_time && !is_repeat) continue;
    sensor.sent_time = time;
    const Stamp then{
        std::max<std::int64_t>(stamp.nanoseconds - Stamp::at(clock.time - time).nanoseconds, 0)};
    const std::string frame = sensor.frame.empty() ? "" : topics_.prefix() + sensor.frame;
    sensor.kind->publish({info, sensor.suffix, frame, then, clock.dt, topics_, out});
  }
}

void ObjectReport::publish_joints(const World& world, Index i, Stamp stamp, Writer& out) {
  constexpr std::string_view no_frame;
  const Multibody& body = *model_of(world, i);
  if (const std::size_t count = body.joints().size(); count > 0 && !has_joint_sensor_) {
    out.restart(stamp, no_frame, static_cast<std::uint32_t>(count));
    for (const JointInfo& joint : body.joints()) out.append(joint.name);
    for (const auto field : {&JointState::position, &JointState::velocity, &JointState::effort}) {
      out.append(static_cast<std::uint32_t>(count));
      for (std::size_t k = 0; k < count; ++k) out.append(body.joint(k).*field);
    }
    topics_.send("joint_states", "sensor_msgs/msg/JointState", out);
  }
  for (const std::string& prefix : arms_) {
    constexpr double speed_scaling = 1;
    const ArmState arm(world, i, prefix);
    out.restart(stamp, no_frame, std::span(arm.names));
    arm.put_points(out);
    put_point(out, arm.setpoints);  // the output
    put_no_multi_dof(out, 4);
    out.append(speed_scaling);
    topics_.send(as_ros_name(prefix + "arm_controller") + "/controller_state",
                 "control_msgs/msg/JointTrajectoryControllerState", out);
  }
}

}  // namespace ros
