#include <set>

#include "support/worlds.hpp"

namespace test {
namespace {

const std::string noisy_fleet = R"(
world: {width: 120, height: 120}
robot:
  - number: 700
    distribution: {name: random}
    kinematics: {name: diff, noise: true}
    shape: {radius: 0.25}
    behavior: {name: dash, wander: true, range_high: [120, 120, 3]}
    goal_threshold: 20
    sensors: [{name: lidar2d, number: 90, noise: true}]
  - number: 300
    distribution: {name: random}
    kinematics: [{name: omni_angular, noise: true}, {name: acker, noise: true}]
    shape: {name: rectangle, length: 0.6, width: 0.3, wheelbase: 0.4}
    vel_max: [[9, 9, 9], [9, 0.7]]
    behavior: dash
    fov: 1
    fov_radius: 4
    sensors: [{name: fmcw_lidar2d, number: 33, noise: true, velocity_noise_std: 0.1}]
obstacle: {number: 300, distribution: {name: random}, shape: {name: polygon, random_shape: true}}
)";

std::uint64_t hash_after(int steps, LoadOptions options = {}) {
  const WorldPtr world = load(noisy_fleet, options);
  world->step(static_cast<std::uint64_t>(steps));
  return world->hash();
}

TEST_CASE("a noisy run has one hash for any number of threads", "[threads]") {
  const std::uint64_t alone = hash_after(40);
  CHECK(hash_after(40, {.threads = 2}) == alone);
  CHECK(hash_after(40, {.threads = 7}) == alone);
  CHECK(hash_after(40, {.seed = 1}) != alone);
  CHECK(hash_after(39) != alone);
}

TEST_CASE("a noisy run has one hash on every vector target") {
  std::set<std::uint64_t> hashes;
  for_each_target([&] { hashes.insert(hash_after(20)); });
  CHECK(hashes.size() == 1);
}

TEST_CASE("a second world stepped in between changes nothing", "[threads]") {
  const WorldPtr world = load(noisy_fleet, {.threads = 2}),
                 other = load(noisy_fleet, {.seed = 5, .threads = 2});
  for (int step = 0; step < 40; ++step) {
    world->step();
    other->step();
  }
  CHECK(world->hash() == hash_after(40));
}

TEST_CASE("a clone goes on as its original does, and outlives it") {
  WorldPtr world = load(noisy_fleet);
  world->step(20);
  const WorldPtr clone = world->clone();
  world->step(5);
  world.reset();
  clone->step(20);
  CHECK(clone->hash() == hash_after(40));
}

TEST_CASE("twins get different noise, and a third robot changes neither") {
  const auto run = [](int number) {
    WorldPtr world = load(fmt::format(R"(
robot: {{number: {}, kinematics: {{name: diff, noise: true}}, unobstructed: true, behavior: dash,
        sensors: [{{noise: true}}]}}
obstacle: {{state: [4, 4, 0]}})",
                                      number));
    world->step(10);
    return world;
  };
  const WorldPtr two = run(2), three = run(3);
  CHECK(std::abs(pose_of(*two, "robot_0").x - pose_of(*two, "robot_1").x) > 0);
  two->reset();
  const std::vector<double> one = reading(*two, "robot_0"), other = reading(*two, "robot_1");
  CHECK((one < other || other < one));  // from one pose; != would hold for NaN too
  const WorldPtr again = run(2);
  for (const char* name : {"robot_0", "robot_1"}) {
    CHECK(pose_of(*again, name).position() == pose_of(*three, name).position());
    CHECK(reading(*again, name) == reading(*three, name));
  }
}

TEST_CASE("a reset repeats a run without noise, and gives one with noise new noise") {
  const bool noise = GENERATE(false, true);
  const WorldPtr world =
      load(fmt::format("robot: {{kinematics: {{name: diff, noise: {}}}, behavior: dash, goal: "
                       "[[[2, 1], [2, 3]]], sensors: [lidar2d]}}",
                       noise));
  world->step(30);
  const std::uint64_t first = world->hash();
  world->reset();
  CHECK(world->clock().step == 0);
  CHECK(pose_of(*world, "robot_0").position() == Vec2{1, 1});
  world->step(30);
  CHECK((world->hash() == first) == !noise);
}

}  // namespace
}  // namespace test
