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
  world->post({Request::Kind::remove, 0});
  world->step();
  CHECK(figures_of(*world) == figures);
}

TEST_CASE("a teleport over the start, or onto it, is no lap") {
  for (const double x : {20.0, 21.0}) {
    const WorldPtr world = load(racer);
    world->step(124);
    world->post({Request::Kind::teleport, 0, std::array{x, 3.0, 0.0}});
    world->step(50);
    CHECK(figures_of(*world).at("laps") == 0);
  }
}

TEST_CASE("a crash ends a robot's race") {
  const WorldPtr world = load(racer + "obstacle: {state: [20, 35]}");
  world->step(100);
  REQUIRE(world->done());
  world->post({Request::Kind::remove, 1});
  world->step(300);
  CHECK(figures_of(*world).at("laps") == 0);
}

}  // namespace
}  // namespace test
