#include "support/worlds.hpp"

namespace test {
namespace {

double variance_about(std::span<const double> values, double mean) {
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum / static_cast<double>(values.size());
}

TEST_CASE("motion noise has the stated variances, and leaves the stored command clean") {
  const auto [model, command, along, turn] =
      GENERATE(table<std::string, std::vector<double>, double, double>(
          {{"diff, alpha: [0.01, 0.02, 0.03, 0.04]", {1, 0.5}, 0.01 + 0.02 / 4, 0.03 + 0.04 / 4},
           {"omni_angular, alpha: [0.01, 0.02, 0.03]", {1, 0, 0.5}, 0.01, 0.03}}));
  constexpr std::uint32_t count = 20'000;
  const WorldPtr world =
      load(fmt::format("world: {{step_time: 1}}\nrobot: {{number: {}, unobstructed: true, state: "
                       "[0, 0], kinematics: {{noise: true, name: {}}}}}",
                       count, model));
  for (std::uint32_t id = 0; id < count; ++id)
    world->post({Request::Kind::drive, ObjectId{id}, command});
  world->step();
  const double four_sigma = 4 * std::sqrt(2.0 / count);
  CHECK(variance_about(world->bodies().x, 1) / along == near(1, four_sigma));
  CHECK(variance_about(world->bodies().theta, 0.5) / turn == near(1, four_sigma));
  CHECK(variance_about(world->bodies().last_command[0], 1) == 0);
}

TEST_CASE("an omni robot warns of variances that it has no use for") {
  const auto warnings = [](const char* keys) {
    return warnings_of(fmt::format("robot: {{kinematics: {{name: omni, {}}}}}", keys));
  };
  CHECK_THAT(warnings("noise: true, alpha: [0.03, 0, 0, 0.03]"), has("have no effect"));
  CHECK(warnings("noise: true, alpha: [0.03, 0.03]").empty());
  CHECK(warnings("alpha: [0.03, 0, 0, 0.03]").empty());
}

TEST_CASE("a car's own wheelbase wins over its shape's") {
  const WorldPtr world = load(
      "robot: {state: [0, 0], kinematics: {name: acker, wheelbase: 3}, shape: {name: rectangle, "
      "wheelbase: 1}}");
  for (int step = 0; step < 2; ++step) {
    drive(*world, "robot_0", {1, 0.5});
    world->step();
  }
  CHECK(pose_of(*world, "robot_0").theta == near(0.1 * std::tan(0.5) / 3));
}

TEST_CASE("a body with mass and no kinematics keeps its velocity") {
  const WorldPtr world = load("obstacle: {mass: 2, state: [0, 0, 1], velocity: [1, -2, 0.5]}");
  world->step(10);
  const Pose pose = pose_of(*world, "obstacle_0");
  CHECK((pose.x == near(1) && pose.y == near(-2) && pose.theta == near(1.5)));
}

}  // namespace
}  // namespace test
