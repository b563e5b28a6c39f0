#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

constexpr std::string_view unlimited =
    "kinematics: omni_angular, vel_min: [-inf, -inf, -inf], vel_max: [inf, inf, inf]";
constexpr std::string_view thin_wall =
    "{state: [0, 0, 0], shape: {name: linestring, vertices: [[5, -9], [5, 9]]}}";

TEST_CASE("in stop mode no robot drives through what its lidar sees, at any speed") {
  const TempDir dir;
  int blocked = 0;
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    Random random(seed);
    const Vec2 start{seed % 2 == 0 ? 0 : 1e5, 0};
    const double speed = std::pow(10, random.uniform(0.5, 5)), theta = random.uniform(-pi, pi);
    CAPTURE(seed, speed);
    std::string yaml = fmt::format(
        "robot: {{{}, state: [{}, 0, {}], shape: {}, sensors: [{{number: 1, range_max: 30}}]}}\n",
        unlimited, start.x, theta,
        seed % 3 == 0 ? "{name: rectangle, length: 0.1, width: 0.3}" : "{radius: 0.02}");
    if (seed % 4 == 0) {
      const Cells cells(random, 200, 0.1, start - Vec2{10, 10}, 0.005);
      yaml += fmt::format("world: {{width: 20, height: 20, offset: [{}, -10], obstacle_map: {}}}\n",
                          cells.origin.x, dir.write("map.pgm", cells.pgm()));
    }
    yaml += "obstacle:\n";
    for (int k = 0; k < 20; ++k) yaml += "  - {" + random_body(random, start, 8, 1).yaml() + "}\n";
    const WorldPtr world = load(yaml);
    world->reset();
    const double seen = reading(*world, "robot_0")[0];
    if (seen == 30 || has_flag(*world, "robot_0", flag::collided)) continue;
    ++blocked;
    for (int step = 0; step < 60; ++step) {
      drive(*world, "robot_0", {speed, 0, 0});
      world->step();
    }
    // It may end a step in what it hit, but never beyond it.
    REQUIRE(has_flag(*world, "robot_0", flag::collided));
    const Index i = index_of(*world, "robot_0");
    const Pose end = world->bodies().pose(i);
    for (double along = seen; along < length(end.position() - start); along += 0.01) {
      const Vec2 point = start + along * direction(theta);
      REQUIRE(!world->geometry().is_free(world->geometry().shape(i), {point.x, point.y, theta},
                                         {.ignore = i}));
    }
  }
  CHECK(blocked > 80);
}

TEST_CASE("a body that would pass through a wall stays where it first touched") {
  const WorldPtr world =
      load(fmt::format("robot: {{{}, state: [0, 0, 0], shape: {{radius: 0.2}}}}\nobstacle: {}",
                       unlimited, thin_wall));
  for (int step = 0; step < 3; ++step) {
    drive(*world, "robot_0", {1000, 0, 0});
    world->step();
    CHECK(pose_of(*world, "robot_0").x == near(4.8, 1e-6));
    CHECK(has_flag(*world, "robot_0", flag::collided));
    CHECK(has_flag(*world, "obstacle_1", flag::collided));
    CHECK(world->events().size() == (step == 0 ? 1 : 0));
  }
  CHECK(world->done());
  CHECK(world->status() == "Collision");
}

TEST_CASE("fast bodies that would swap places meet halfway") {
  const WorldPtr world = load(fmt::format(
      "robot: {{number: 2, {}, state: [[0, 0, 0], [10, 0, 0]], shape: {{radius: 0.5}}}}",
      unlimited));
  drive(*world, "robot_0", {100, 0, 0});
  drive(*world, "robot_1", {-100, 0, 0});
  world->step();
  CHECK(pose_of(*world, "robot_0").x == near(4.5, 1e-6));
  CHECK(pose_of(*world, "robot_1").x == near(5.5, 1e-6));
}

TEST_CASE("a body halts behind one that halted earlier in the step") {
  const WorldPtr world =
      load(fmt::format("robot: {{number: 2, {}, state: [[0, 0, 0], [2, 0, 0]], shape: {{radius: "
                       "0.5}}}}\nobstacle: {}",
                       unlimited, thin_wall));
  drive(*world, "robot_0", {100, 0, 0});
  drive(*world, "robot_1", {100, 0, 0});
  world->step();
  CHECK(pose_of(*world, "robot_1").x == near(4.5, 1e-6));
  CHECK(pose_of(*world, "robot_0").x == near(3.5, 1e-6));
}

TEST_CASE("a bar that swings through a post stops at it") {
  const WorldPtr world = load(fmt::format(
      "robot: {{{}, state: [0, 0, 0], shape: {{name: rectangle, length: 6, width: 0.2}}}}\n"
      "obstacle: {{state: [0, 2, 0], shape: {{radius: 0.1}}}}",
      unlimited));
  drive(*world, "robot_0", {0, 0, 30});
  world->step();
  CHECK(pose_of(*world, "robot_0").theta == near(std::acos(0.1), 1e-6));
}

TEST_CASE("each collision mode reports a hit and stops whom it should") {
  const auto [mode, robot_stops, obstacle_stops] =
      GENERATE(table<std::string, bool, bool>({{"stop", true, true},
                                               {"Unobstructed_Obstacles", true, false},
                                               {"unobstructed", false, false},
                                               {"reactive", false, false}}));
  CAPTURE(mode);
  const WorldPtr world =
      load(fmt::format("world: {{collision_mode: {0}}}\nrobot: {{{1}, state: [0, 0, "
                       "0]}}\nobstacle: [{{{1}, state: [0, 4, 0]}}, {2}]",
                       mode, unlimited, thin_wall));
  for (const char* name : {"robot_0", "obstacle_1"}) drive(*world, name, {100, 0, 0});
  world->step();
  CHECK(pose_of(*world, "robot_0").x == near(robot_stops ? 4 : 10, 1e-6));
  CHECK(pose_of(*world, "obstacle_1").x == near(obstacle_stops ? 4 : 10, 1e-6));
  for (const char* name : {"robot_0", "obstacle_1"}) CHECK(has_flag(*world, name, flag::collided));
}

TEST_CASE("an unobstructed body neither stops nor is flagged") {
  const WorldPtr world = load(fmt::format(
      "robot: {{{}, state: [4.5, 0, 0], unobstructed: true}}\nobstacle: {}", unlimited, thin_wall));
  for (int step = 0; step < 2; ++step) {
    drive(*world, "robot_0", {1, 0, 0});
    world->step();
  }
  CHECK(pose_of(*world, "robot_0").x == near(4.7));
  for (const char* name : {"robot_0", "obstacle_1"}) CHECK(!has_flag(*world, name, flag::collided));
}

}  // namespace
}  // namespace test
