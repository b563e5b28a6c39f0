// Small 3D worlds for the tests of `mujoco3d`.
#pragma once

#include <paddock/physics3d.hpp>
#include <paddock/rotation.hpp>

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test::in_3d {

inline const std::string head = "world: {collision_mode: mujoco3d}\n";
inline const std::string rover = source_dir / "worlds/models/rover.xml";

inline std::string corpus(const std::string& path) { return shared_dir / "corpus/robots" / path; }
inline std::string roqsim(const std::string& name) {
  return corpus("roqsim/models/" + name + "/" + name + ".xml");
}

inline Multibody& body(const World& world, std::string_view name) {
  return world.service<Physics3d>()->body(index_of(world, name));
}
inline Vec3 place(const World& world, std::string_view name) {
  return body(world, name).pose(Multibody::base).position;
}
inline ObjectId id(const World& world, std::string_view name) {
  return world.bodies().id[index_of(world, name)];
}

template <class Info>
std::size_t named(std::span<const Info> all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Info::name);
  REQUIRE(found != all.end());
  return static_cast<std::size_t>(found - all.begin());
}
inline Pose3 frame(const Multibody& robot, std::string_view name) {
  return robot.pose(named(robot.frames(), name));
}

inline void check_near(Vec3 value, Vec3 wanted, double tolerance) {
  CHECK(value.x == near(wanted.x, tolerance));
  CHECK(value.y == near(wanted.y, tolerance));
  CHECK(value.z == near(wanted.z, tolerance));
}

inline void set(Simulation& world, std::string_view name, const std::string& keys) {
  world.post({Request::Kind::set, id(world, name), {}, keys});
}

inline void drive_for(Simulation& world, std::string_view name, const std::vector<double>& command,
                      int steps) {
  for (int k = 0; k < steps; ++k) {
    drive(world, name, command);
    world.step();
  }
}

}  // namespace test::in_3d
