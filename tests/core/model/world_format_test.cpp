#include <paddock/body_properties.hpp>

#include "support/worlds.hpp"

namespace test {
namespace {

Vec2 goal_of(const World& world, std::string_view name) {
  const Index i = index_of(world, name);
  return {world.bodies().goal_x[i], world.bodies().goal_y[i]};
}

TEST_CASE("ids run through robots, obstacles and the map, wherever the sections stand") {
  const WorldPtr world = load(R"(
obstacle: [{number: 0}, {kinematics: diff}, {group: 7}]
world: {obstacle_map: {name: perlin, resolution: 1}}
robot: [{}, {name: scout, kinematics: omni}])");
  std::string names;
  for (const Index i : world->in_id_order())
    names += fmt::format("{}:{} ", world->object(i).name, world->object(i).group);
  CHECK(names == "robot_0:0 scout:1 obstacle_2:3 obstacle_3:7 obstacle_4:8 ");
  CHECK(has_flag(*world, "obstacle_4", flag::map));
}

TEST_CASE("lists spread over objects, and a short one repeats its last item") {
  const WorldPtr world = load(R"(
robot:
  number: 3
  state: [[1, 2], [3, 4]]
  goal: [5, 6]
  shape: [{radius: 0.1}, {radius: 0.2}, {radius: 0.3}, {radius: 0.4}]
  unobstructed: [false, true, false]
  mass: [1, 2]
  sensors: [[lidar2d], [], [lidar2d, lidar2d]])");
  for (std::size_t k = 0; k < 3; ++k) {
    const std::string name = fmt::format("robot_{}", k);
    const Index i = index_of(*world, name);
    CHECK(world->bodies().x[i] == (k == 0 ? 1 : 3));
    CHECK(goal_of(*world, name) == Vec2{5, 6});
    CHECK(world->bodies().radius[i] == std::array{0.1, 0.2, 0.3}[k]);
    CHECK(has_flag(*world, name, flag::unobstructed) == (k == 1));
    CHECK(body_properties(*world)[i].mass == (k == 0 ? 1 : 2));
    CHECK(world->object(i).sensor_count == std::array<std::size_t, 3>{1, 0, 2}[k]);
  }
}

TEST_CASE("waypoints need three levels of brackets") {
  const auto end = [](const std::string& goal) {
    const WorldPtr world = load("robot: {kinematics: omni, behavior: dash, goal: " + goal + "}");
    world->step(50);
    CHECK(world->status() == "Arrived");
    return goal_of(*world, "robot_0");
  };
  CHECK(end("[[2, 2, 0], [3, 3, 0]]") == Vec2{2, 2});
  CHECK(end("[[[2, 2, 0], [3, 3, 0]]]") == Vec2{3, 3});
}

TEST_CASE("a loop goes round for ever, and a lap doesn't end the run") {
  const WorldPtr world =
      load("robot: {kinematics: omni, behavior: {name: dash, loop: true}, goal: [2, 1]}");
  int laps = 0;
  for (int step = 0; step < 200; ++step) {
    world->step();
    laps += has_flag(*world, "robot_0", flag::arrived) ? 1 : 0;
    REQUIRE(!world->done());
  }
  CHECK(laps >= 9);
}

TEST_CASE("a wanderer's goals stay in their box, and a reset restores the first") {
  const WorldPtr world = load(
      "robot: {kinematics: omni, behavior: {name: dash, wander: true, range_low: [2, 3, 0], "
      "range_high: [3, 4, 0]}}");
  const Vec2 first = goal_of(*world, "robot_0");
  for (int step = 0; step < 200; ++step) {
    world->step();
    const Vec2 goal = goal_of(*world, "robot_0");
    REQUIRE((goal.x >= 2 && goal.x < 3 && goal.y >= 3 && goal.y < 4));
  }
  CHECK(goal_of(*world, "robot_0") != first);
  world->reset();
  CHECK(goal_of(*world, "robot_0") == first);
}

TEST_CASE("arrival by state wraps the heading") {
  const WorldPtr world = load(
      "robot: {number: 3, arrive_mode: state, state: [1, 1, 3.14], goal: [[1, 1, -3.14], [1, 1, "
      "0], [1, 1]]}");
  world->step();
  CHECK(has_flag(*world, "robot_0", flag::arrived));
  CHECK(!has_flag(*world, "robot_1", flag::arrived));
  CHECK(has_flag(*world, "robot_2", flag::arrived));
}

TEST_CASE("non_overlapping starts and goals are clear of all shapes and the map") {
  const std::uint64_t seed = GENERATE(0U, 1U, 2U);
  const WorldPtr world = load(R"(
world: {width: 20, height: 20, obstacle_map: {name: perlin, resolution: 0.25, complexity: 0.05, fill: 0.2}}
robot: {number: 40, kinematics: diff, shape: {name: rectangle, width: 0.5}, distribution: {name: random, non_overlapping: true}}
obstacle:
  - {number: 10, shape: {name: polygon, random_shape: true}, distribution: {name: random, non_overlapping: true}}
  - {state: [10, 10], shape: {radius: 3}})",
                              {.seed = seed});
  const Bodies& bodies = world->bodies();
  const Geometry& geometry = world->geometry();
  for (std::uint32_t id = 0; id < 50; ++id) {
    const Index i = world->index_of(ObjectId{id});
    CHECK(geometry.is_free(geometry.shape(i), bodies.pose(i), {.ignore = i}));
    if (id < 40)
      CHECK(geometry.is_free(geometry.shape(i),
                             {bodies.goal_x[i], bodies.goal_y[i], bodies.goal_theta[i]},
                             {.skip = flag::robot}));
  }
}

TEST_CASE("old spellings are read, with a notice") {
  const std::string text = R"(
plot: {show_title: false}
keyboard: {vel_max: [2, 1]}
robot:
  kinematics: acker
  shape: {name: rectangle, wheel_base: 2}
  behavior: {name: wander}
  sensors: [{reso: 0.1}]
  plot: {keep_length: 3, edgecolor: r})";
  const std::string notices = warnings_of(text);
  for (const char* word : {"'plot'", "'keyboard'", "'vel_max'", "'wheel_base'", "'wander'",
                           "'reso'", "'keep_length'", "'edgecolor'"})
    CHECK_THAT(notices, has(word));
  const WorldPtr world = load(text, {.strict = true});
  CHECK(world->geometry().shape(0).center.x == near(1));
  CHECK(length(goal_of(*world, "robot_0") - Vec2{1, 9}) > 0);
}

TEST_CASE("a polygon that crosses itself becomes its bounding box, with a warning") {
  CHECK_THAT(warnings_of(
                 "obstacle:\n  shape: {name: polygon, vertices: [[0, 0], [2, 2], [2, 0], [0, 3]]}"),
             has("w.yaml:2:36: warning:") && has("bounding box"));
}

TEST_CASE("a million objects load") {
  const WorldPtr world = load(
      "world: {width: 4000, height: 4000}\nrobot: {number: 1000000, kinematics: diff, shape: {}, "
      "distribution: {name: random, min_distance: 0}}");
  world->step();
  CHECK(world->bodies().moving == 1'000'000);
}

}  // namespace
}  // namespace test
