#include "support/worlds.hpp"

namespace test {
namespace {

/// It goes along y = 1 from x = 1, by 1 m in each step.
WorldPtr flier(const std::string& keys) {
  return load("robot: {name: r, kinematics: diff, vel_min: [10, 0], vel_max: [10, 0], " + keys +
              "}");
}

TEST_CASE("a robot that jumps over its goal arrives, in that step") {
  const WorldPtr world = flier("goal: [3.5, 1.09]");
  for (const bool arrived : {false, false, true, false}) {
    world->step();
    CHECK(has_flag(*world, "r", flag::arrived) == arrived);
  }
  for (const auto& [keys, arrivals] : {std::pair("goal: [3.5, 1.11]", 0),
                                       {"goal: [3.05, 1]", 1},
                                       {"goal: [3.5, 1, 0.05], arrive_mode: state", 1},
                                       {"goal: [3.5, 1.08, 0.08], arrive_mode: state", 0}}) {
    CAPTURE(keys);
    const WorldPtr other = flier(keys);
    std::ptrdiff_t steps_there = 0;
    for (int step = 0; step < 6; ++step) {
      other->step();
      steps_there += has_flag(*other, "r", flag::arrived) ? 1 : 0;
    }
    CHECK(steps_there == arrivals);
  }
}

TEST_CASE("waypoints that one step passes count, but only in their order") {
  const WorldPtr forward = flier("goal: [[[1.2, 1], [1.5, 1], [1.8, 1]]]");
  forward->step();
  CHECK(std::ranges::count(forward->events(), "waypoint", &Event::kind) == 2);
  CHECK(has_flag(*forward, "r", flag::arrived));
  const WorldPtr backward = flier("goal: [[[1.8, 1], [1.2, 1]]]");
  backward->step(3);
  CHECK(backward->bodies().goal_x[0] == 1.2);
  CHECK(backward->robot_counts().arrived == 0);
}

TEST_CASE("a teleport across the goal is no arrival") {
  const WorldPtr world = flier("goal: [3.5, 1]");
  world->post({Request::Kind::teleport, ObjectId{0}, std::array{5.0, 1.0, 0.0}});
  world->step(2);
  CHECK(world->robot_counts().arrived == 0);
}

TEST_CASE("a fast dash is done when it reaches its goal") {
  const WorldPtr world = load(
      "robot: {kinematics: diff, behavior: dash, goal: [8.5, 1], vel_min: [-10, -1], vel_max: "
      "[10, 1]}");
  world->step(8);
  CHECK(world->done());
}

}  // namespace
}  // namespace test
