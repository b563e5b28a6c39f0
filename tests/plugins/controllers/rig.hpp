// Worlds with one 3D robot, named "r", and its controllers' channels.
#pragma once

#include <paddock/object_channels.hpp>
#include <paddock/physics3d.hpp>

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test::rig {

using Numbers = std::vector<double>;
inline constexpr double none = std::numeric_limits<double>::quiet_NaN();

/// The key `model_file` for one of roqsim's models.
inline std::string roqsim(const std::string& name) {
  return "model_file: " + (shared_dir / "corpus/robots/roqsim/models" / name / name).string() +
         ".xml";
}
/// A Panda overlaps itself with its joints at zero.
inline const std::string bent_elbow = ", home: {joint4: -1.6, joint6: 1.6}";
inline const std::string panda_urdf =
    "model_file: " + (shared_dir / "corpus/robots/urdf/panda/panda.urdf").string();
inline const std::string example_arm =
    "model_file: " + (source_dir / "worlds/models/arm.xml").string();

/// Steps are 0.02 s long. The robot's keys are on line 3.
inline std::string world_text(const std::string& robot, const std::string& physics = "",
                              const std::string& rest = "") {
  return fmt::format(
      "world: {{step_time: 0.02, width: 40, height: 40, offset: [-20, -20],\n"
      "        collision_mode: {{name: mujoco3d, {}}}}}\n"
      "robot: {{name: r, state: [0, 0, 0], {}}}\n{}",
      physics, robot, rest);
}

/// Notices, as of what a manifest has that is left out, are passed over.
inline WorldPtr world_with(const std::string& robot, const std::string& physics = "",
                           const std::string& rest = "") {
  return load(world_text(robot, physics, rest), {.strict = true, .on_warning = discard});
}
inline std::string refusal_of(const std::string& robot) {
  return error_of(world_text(robot), {.on_warning = discard});
}

inline ObjectId robot_id(const World& world) { return world.bodies().id[index_of(world, "r")]; }
inline Multibody& body(World& world, std::string_view name = "r") {
  return world.service<Physics3d>()->body(index_of(world, name));
}
inline void write(World& world, std::string_view name, const Numbers& values) {
  world.write(robot_id(world), name, values);
}
inline void set(World& world, std::string_view keys) {
  world.post({.kind = Request::Kind::set, .object = robot_id(world), .text = keys});
}

/// Empty if there is no such channel.
inline Numbers channel(const World& world, std::string_view name, std::string_view object = "r") {
  Numbers numbers;
  if (const ChannelRow row = world.service<ObjectChannels>()->find(index_of(world, object), name)) {
    row.visit([&](auto values) {
      for (const auto value : values) numbers.push_back(static_cast<double>(value));
    });
  }
  return numbers;
}

/// Writes the first points of a trajectory, end to end.
inline void write_trajectory(World& world, Numbers points) {
  points.resize(channel(world, "joint_trajectory").size(), none);
  write(world, "joint_trajectory", points);
}

inline JointState joint(World& world, std::string_view name) {
  const std::span<const JointInfo> joints = body(world).joints();
  const auto found = std::ranges::find(joints, name, &JointInfo::name);
  REQUIRE(found != joints.end());
  return body(world).joint(static_cast<std::size_t>(found - joints.begin()));
}

inline Pose3 frame(World& world, std::string_view name) {
  const std::span<const FrameInfo> frames = body(world).frames();
  const auto found = std::ranges::find(frames, name, &FrameInfo::name);
  REQUIRE(found != frames.end());
  return body(world).pose(static_cast<std::size_t>(found - frames.begin()));
}

/// The names of the joints of the `joints` controller, parted by spaces.
inline std::string controlled(World& world, const std::string& prefix = "") {
  std::vector<std::string_view> names;
  for (const double place : channel(world, prefix + "controlled_joints"))
    names.push_back(body(world).joints()[static_cast<std::size_t>(place)].name);
  return fmt::format("{}", fmt::join(names, " "));
}

/// With a command, that is posted in each step.
inline void run_for(Simulation& world, double seconds, const Numbers& command = {}) {
  for (long k = std::lround(seconds / world.clock().dt); k > 0; --k) {
    if (!command.empty()) drive(world, "r", command);
    world.step();
  }
}

inline void check_near(const Numbers& actual, const Numbers& expected, double tolerance) {
  CAPTURE(actual, expected);
  REQUIRE(actual.size() >= expected.size());
  for (std::size_t k = 0; k < expected.size(); ++k)
    CHECK(actual[k] == near(expected[k], tolerance));
}

}  // namespace test::rig
