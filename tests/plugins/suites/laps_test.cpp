#include <map>

#include "support/worlds.hpp"

namespace test {
namespace {

/// It circles at 0.5 rad/s, with steps of 0.8 m that jump the start's circle of 0.15 m.
const std::string racer =
    "robot: {name: r, kinematics: diff, shape: {radius: 0.2}, state: [20, 3, 0], goal: [], "
    "vel_min: [8, 0.5], vel_max: [8, 0.5]}\nplugins: [laps]\n";

std::map<std::string, double> figures_of(const Simulation& world) {
  std::map<std::string, double> figures;
  world.metrics([&](std::string_view name, double value) { figures.emplace(name, value); });
  return figures;
}

TEST_CASE("a fast robot's laps all count, and stay when it is removed") {
  const WorldPtr world = load(racer);
  world->step(1000);
  const auto figures = figures_of(*world);
  CHECK(figures.at("laps") == 7);
  CHECK(figures.at("best_lap") == near(2 * pi / 0.5, 0.1));
  world->post({Request::Kind::remove, ObjectId{0}});
  world->step();
  CHECK(figures_of(*world) == figures);
}

TEST_CASE("laps count though long steps cut the corner at the start") {
  for (const std::uint64_t steps_per_second : {1U, 2U, 3U}) {
    const WorldPtr world = load(racer + fmt::format("world: {{step_time: {}}}",
                                                    1.0 / static_cast<double>(steps_per_second)));
    world->step(100 * steps_per_second);
    CHECK(figures_of(*world).at("laps") == 7);  // of 4 pi s each
  }
}

TEST_CASE("passing beside the start, backward or across its course, is no lap") {
  // Steps of 2 m make the line reach 0.65 m to each side of (10, 10), which it leaves along +x.
  const auto laps_after = [](Vec2 from, Vec2 stride) {
    const WorldPtr world = load(
        "world: {step_time: 1}\nplugins: [laps]\nrobot: {kinematics: diff, state: [10, 10, 0], "
        "shape: {radius: 0.1}, goal: [], vel_min: [2, 0], vel_max: [2, 0]}");
    world->step(3);
    world->post({Request::Kind::teleport, ObjectId{0},
                 std::array{from.x, from.y, std::atan2(stride.y, stride.x)}});
    world->step(3);
    return figures_of(*world).at("laps");
  };
  CHECK(laps_after({7, 10.5}, {1, 0}) == 1);
  CHECK(laps_after({7, 11}, {1, 0}) == 0);
  CHECK(laps_after({13, 10.5}, {-1, 0}) == 0);
  CHECK(laps_after({9, 8.5}, {1, 2}) == 0);
}

TEST_CASE("a teleport over the start, or onto it, is no lap") {
  for (const double x : {20.0, 21.0}) {
    const WorldPtr world = load(racer);
    world->step(124);
    world->post({Request::Kind::teleport, ObjectId{0}, std::array{x, 3.0, 0.0}});
    world->step(50);
    CHECK(figures_of(*world).at("laps") == 0);
  }
}

TEST_CASE("a crash ends a robot's race") {
  const WorldPtr world = load(racer + "obstacle: {state: [20, 35]}");
  world->step(100);
  REQUIRE(world->done());
  world->post({Request::Kind::remove, ObjectId{1}});
  world->step(300);
  CHECK(figures_of(*world).at("laps") == 0);
}

}  // namespace
}  // namespace test
