#include <paddock/status.hpp>

#include "support/json.hpp"
#include "support/navigation.hpp"

namespace test {
namespace {

TEST_CASE("navigate takes any kinematics through rooms") {
  for (const char* keys :
       {"kinematics: diff, behavior: navigate", "kinematics: omni, behavior: navigate",
        "kinematics: omni_angular, behavior: {name: navigate, planner: prm}",
        "kinematics: diff, behavior: {name: navigate, planner: rrt_star, avoid: rvo}",
        "kinematics: acker, behavior: {name: navigate, planner: hybrid_astar}"}) {
    CAPTURE(keys);
    check_arrival(*load(fmt::format(
        "world: {{width: 20, height: 20, obstacle_map: {{name: rooms, room: 4, door: 1.4}}}}\n"
        "robot: {{shape: {{name: rectangle, length: 0.7, width: 0.4, wheelbase: 0.4}}, "
        "state: [1.5, 1.5, 0], goal: [18.5, 18.5], goal_threshold: 0.3, {}}}",
        keys)));
  }
}

TEST_CASE("navigate plans again when its way is blocked, and a clone goes the same way") {
  const WorldPtr world =
      load("robot: {kinematics: diff, state: [1, 5, 0], goal: [9, 5], behavior: navigate}");
  world->step(10);
  world->post({.kind = Request::Kind::spawn,
               .text = "obstacle: {shape: {name: rectangle, length: 0.2, width: 6}, state: [5, 5, "
                       "0]}"});
  world->step(40);
  const WorldPtr twin = world->clone();
  check_arrival(*world);
  check_arrival(*twin);
  CHECK(twin->hash() == world->hash());
}

TEST_CASE("navigate keeps to its speed, with or without an avoider") {
  for (const char* kinematics : {"diff", "omni"}) {
    for (const char* avoid : {"", ", avoid: orca", ", avoid: rvo", ", avoid: sfm"}) {
      const WorldPtr world = load(fmt::format(
          "robot: {{kinematics: {}, shape: {{radius: 0.2}}, state: [1, 1, 0.8], goal: [9, 9], "
          "behavior: {{name: navigate, speed: 0.4{}}}}}",
          kinematics, avoid));
      world->step(100);
      CAPTURE(kinematics, avoid);
      const double driven = length(world->bodies().position(0) - Vec2{1, 1});
      CHECK((driven > 3.5 && driven < 4 + 1e-9));
    }
  }
  CHECK_THAT(warnings_of("robot: {kinematics: holonomic, behavior: {name: navigate, avoid: orca, "
                         "speed: 0.4}}"),
             has("'speed' can't limit"));
}

TEST_CASE("navigate heeds only its target_roles") {
  for (const std::string roles : {"all", "robot"}) {
    const WorldPtr world = load(
        "obstacle: {state: [5, 5]}\nrobot: {kinematics: diff, shape: {radius: 0.2}, state: [1, 5, "
        "0], goal: [9, 5], behavior: {name: navigate, target_roles: " +
        roles + "}}");
    world->step(100);
    CHECK(world->robot_counts().collided == (roles == "robot" ? 1 : 0));
  }
}

TEST_CASE("a robot that is far outside the world finds no path, and doesn't search for ever") {
  const WorldPtr world =
      load("robot: {kinematics: diff, shape: {radius: 0.2}, state: [0, -1e8], behavior: navigate}");
  world->step(3);
  CHECK(world->service<Statuses>()->of(0).activity == "no path");
}

TEST_CASE("a robot that has given up is in no trouble once its goal is taken away") {
  const WorldPtr world = load(
      "obstacle: {state: [5, 5], shape: {radius: 1}}\nrobot: {kinematics: diff, shape: {radius: "
      "0.2}, state: [1, 5, 0], goal: [5, 5], behavior: navigate}");
  world->step(60);
  CHECK(world->service<Statuses>()->of(0).text == "goal blocked");
  world->set_goals(world->bodies().id[0], {});
  world->step(2);
  CHECK(world->service<Statuses>()->of(0).text == "idle without a goal");
}

TEST_CASE("at least 95 of the warehouse's 100 robots arrive, and none collides") {
  for (const char* seed : {"0", "1"}) {
    const Json result =
        sim_json({"run", source_dir / "worlds/warehouse.yaml", "--steps", "2000", "--seed", seed});
    CHECK(result["robots"] == 100);
    CHECK(result["arrived"] >= 95);
    CHECK(result["collided"] == 0);
  }
}

}  // namespace
}  // namespace test
