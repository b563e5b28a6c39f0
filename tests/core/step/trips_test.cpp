#include "support/process.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// A robot goes from (1, 5) to (9, 5) at 1 m/s, and an obstacle crosses its line at `x`, at `time`.
std::string crossing(const std::string& mode, double x, double time) {
  return fmt::format(R"(
world: {{collision_mode: {}}}
robot: {{name: r, kinematics: diff, shape: {{radius: 0.25}}, state: [1, 5, 0], goal: [9, 5], behavior: dash}}
obstacle: {{kinematics: omni, shape: {{radius: 0.25}}, state: [{}, {}, 0], goal: [{}, 99], behavior: dash}})",
                     mode, x, 5 - time, x);
}

auto outcome_of(const Simulation& world) {
  return std::tuple(std::string(world.status()), world.robot_counts().arrived,
                    world.robot_counts().collided);
}

TEST_CASE("once a run is done, more steps don't change its outcome") {
  const auto [text, status, arrived, collided, later] =
      GENERATE(table<std::string, std::string, std::uint64_t, std::uint64_t, Flags>({
          {crossing("unobstructed_obstacles", 4, 3), "Collision", 0, 1, flag::ever_arrived},
          {crossing("stop", 9, 12), "Arrived", 1, 0, flag::ever_collided},
          {crossing("contact", 8.9, 12), "Arrived", 1, 0, flag::finished},
          {crossing("unobstructed", 4, 3), "Arrived", 1, 1, flag::finished},
      }));
  CAPTURE(text);
  const WorldPtr world = load(text);
  while (!world->done()) world->step();
  for (int k = 0; k < 200; ++k) {
    REQUIRE(outcome_of(*world) == std::tuple(status, arrived, collided));
    world->step();
  }
  CHECK(has_flag(*world, "r", later));

  const WorldPtr resumed = load(text, {.state = world->save()});
  CHECK(outcome_of(*resumed) == outcome_of(*world));
}

TEST_CASE("new goals begin another trip, on which a collision counts") {
  const WorldPtr world = load(crossing("stop", 7, 12));
  world->step(100);
  REQUIRE(outcome_of(*world) == std::tuple("Arrived", 1U, 0U));
  world->post({Request::Kind::set_goals, ObjectId{0}, std::array{7.0, 8.0, 0.0}});
  world->post({Request::Kind::teleport, ObjectId{0}, std::array{7.0, 6.0, pi / 2}});
  world->step();
  CHECK(world->status() == "Running");
  world->step(100);
  CHECK(outcome_of(*world) == std::tuple("Arrived", 1U, 0U));
  world->reset();
  world->step(100);
  world->post({Request::Kind::set_goals, ObjectId{0}, std::array{7.0, 5.0, 0.0}});
  world->post({Request::Kind::teleport, ObjectId{0}, std::array{7.0, 4.0, -pi / 2}});
  world->step(50);
  CHECK(outcome_of(*world) == std::tuple("Collision", 1U, 1U));
}

TEST_CASE("a detour to a charger after a robot has arrived is no new trip") {
  const WorldPtr world = load(R"(
robot: {name: r, kinematics: diff, shape: {radius: 0.2}, state: [1, 5, 0], goal: [3, 5], behavior: dash}
obstacle: {shape: {radius: 0.3}, state: [2, 3, 0]}
plugins: [{name: battery, c_idle: 2, places: [[1, 1]]}])");
  world->step(500);
  CHECK(has_flag(*world, "r", flag::ever_collided));
  CHECK(outcome_of(*world) == std::tuple("Arrived", 1U, 0U));
}

TEST_CASE("a robot that leaves the world raises an event, and the run says so") {
  const std::string text =
      "robot: {kinematics: diff, state: [9.05, 5], vel_min: [1, 0], vel_max: [1, 0]}";
  const WorldPtr world = load(text);
  std::vector<std::uint64_t> steps;
  for (int k = 0; k < 50; ++k) {
    world->step();
    if (std::ranges::count(world->events(), "left_world", &Event::kind) > 0)
      steps.push_back(world->clock().step);
  }
  CHECK(steps == std::vector<std::uint64_t>{10});
  const TempDir dir;
  CHECK_THAT(sim({"run", dir.write("w.yaml", text), "--steps", "50"}).err,
             has("\"robot_0\" ends outside the world, at (14.05, 5)"));
}

}  // namespace
}  // namespace test
