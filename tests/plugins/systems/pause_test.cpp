#include "support/worlds.hpp"

namespace test {
namespace {

struct Stop {
  double x, seconds;
};

/// The times for which the object "p" stands still and then goes on, within so many steps.
std::vector<Stop> stops_of(Simulation& world, int steps) {
  std::vector<Stop> stops;
  int still = 0;
  for (int step = 0; step < steps; ++step) {
    const Pose before = pose_of(world, "p");
    world.step();
    if (pose_of(world, "p").position() == before.position()) {
      ++still;
    } else if (still > 0) {
      stops.push_back({before.x, still * world.clock().dt});
      still = 0;
    }
  }
  return stops;
}

std::string patrol(const std::string& behavior,
                   const std::string& goals = "[[3, 1, 0], [5, 1, 0], [1, 1, 0]]") {
  return "obstacle: {name: p, kinematics: omni, shape: {radius: 0.2}, state: [1, 1, 0], goal: [" +
         goals + "],\n  behavior: {" + behavior + "}}";
}

TEST_CASE("an object waits at each waypoint for that one's own time, on every lap") {
  const WorldPtr world =
      load(patrol("name: dash, loop: true, pause: [[1, 1], [0, 0], [2.5, 2.5]]"));
  const std::vector<Stop> stops = stops_of(*world, 240);
  REQUIRE(stops.size() == 4);
  for (std::size_t k = 0; k < stops.size(); ++k) {
    CHECK(stops[k].x == near(k % 2 == 0 ? 3 : 1, 0.11));
    CHECK(stops[k].seconds == near(k % 2 == 0 ? 1 : 2.5));
  }
}

TEST_CASE("pauses are drawn from their range, by the seed, and survive a restore") {
  const std::string text = patrol("name: dash, loop: true, pause: [2, 4]");
  const WorldPtr world = load(text);
  const std::vector<Stop> stops = stops_of(*world, 6000);
  REQUIRE(stops.size() > 90);
  double sum = 0;
  for (const Stop& stop : stops) {
    CHECK(stop.seconds == near(3, 1 + 1e-9));
    sum += stop.seconds;
  }
  // Each is rounded up to a whole step, and the mean of 100 has a deviation of 0.06 s.
  CHECK(sum / static_cast<double>(stops.size()) == near(3.05, 0.2));
  const auto first_pauses = [&](std::uint64_t seed) {
    const std::vector<Stop> first = stops_of(*load(text, {.seed = seed}), 300);
    return std::array{first.at(0).seconds, first.at(1).seconds, first.at(2).seconds};
  };
  CHECK(first_pauses(1) != first_pauses(2));

  const WorldPtr paused = load(text), restored = load(text);
  paused->step(25);
  restored->restore(paused->save());
  paused->step(200);
  restored->step(200);
  CHECK(restored->hash() == paused->hash());
}

TEST_CASE("a crowd's member goes straight on after a long pause") {
  for (const std::string behavior : {"orca, unstick: true", "sfm, unstick: true", "navigate"}) {
    CAPTURE(behavior);
    const WorldPtr world = load(patrol("pause: 8, name: " + behavior, "[[3, 1, 0], [8, 1, 0]]"));
    double furthest_aside = 0;
    while (!has_flag(*world, "p", flag::arrived) && world->clock().time < 30) {
      world->step();
      furthest_aside = std::max(furthest_aside, std::abs(pose_of(*world, "p").y - 1));
    }
    CHECK(world->clock().time == near(8 + 7, 3));
    CHECK(furthest_aside < 0.1);
  }
}

TEST_CASE("an object that loses its pause goes on at once") {
  const WorldPtr world = load(patrol("name: dash, pause: 100") +
                              "\nrobot: {state: [9, 9], kinematics: omni, behavior: {name: dash, "
                              "pause: 1}}");
  world->step(40);
  REQUIRE(pose_of(*world, "p").x == near(3, 0.11));
  world->post(
      {Request::Kind::set, world->bodies().id[index_of(*world, "p")], {}, "{behavior: dash}"});
  world->step(10);
  CHECK(pose_of(*world, "p").x == near(4, 0.11));
}

TEST_CASE("a wrong pause is reported at its line") {
  for (const std::string pause : {"-1", "[4, 2]", "[1, 2, 3]", "[[1, 2], 3]", "soon", "[]", "inf"})
    CHECK_THAT(error_of(patrol("name: dash, pause: " + pause)), has("w.yaml:2:") && has("'pause'"));
  CHECK_THAT(warnings_of(patrol("name: dash, pause: [[1, 2], [3, 4]]")),
             has("w.yaml:2:") && has("2 ranges in 'pause', but 3 waypoints"));
}

}  // namespace
}  // namespace test
