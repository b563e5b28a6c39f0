#include <map>

#include "support/worlds.hpp"

namespace test {
namespace {

/// The battery's events, each as "KIND NAME".
std::vector<std::string> run_for(Simulation& world, int steps) {
  std::vector<std::string> events;
  for (int step = 0; step < steps; ++step) {
    world.step();
    for (const Event& event : world.events()) {
      if (event.kind == "charging" || event.kind == "queued" || event.kind == "battery_flat")
        events.push_back(
            fmt::format("{} {}", event.kind, world.object(world.index_of(event.object)).name));
    }
  }
  return events;
}

using Events = std::vector<std::string>;

/// `far` is first in line for the one charger. Its keys may be added to.
std::string two_robots(const std::string& far_keys, const std::string& rest = "") {
  return "world: {width: 100}\nrobot:\n"
         "  - &robot {name: far, kinematics: diff, shape: {radius: 0.25}, state: [90, 1, 3.14], "
         "goal: [95, 1], behavior: dash" +
         far_keys +
         "}\n"
         "  - {<<: *robot, name: near, state: [2, 5, 0], goal: [2, 8], vel_min: [-1, -1], "
         "vel_max: [1, 1]}\n"
         "plugins: [{name: battery, initial: 40, c_idle: 0, c_v: 1, places: [[1, 1, 0.4]]}]\n" +
         rest;
}

TEST_CASE("a robot that will never reach its charger gives it up") {
  CHECK(run_for(*load(two_robots("")), 600) ==
        Events{"queued near", "battery_flat far", "charging near"});
  CHECK(run_for(*load(two_robots("", "obstacle: {state: [85, 1]}")), 200) ==
        Events{"queued near", "charging near"});
  CHECK(run_for(*load(two_robots(", vel_min: [0, 0], vel_max: [0, 0]")), 400) ==
        Events{"queued near", "queued far", "charging near"});

  const WorldPtr world = load(two_robots(""));
  world->step(10);
  world->post({.kind = Request::Kind::remove, .object = ObjectId{0}});
  CHECK(run_for(*world, 100) == Events{"charging near"});
}

TEST_CASE("low robots stand in a queue, charge in turn and take up their routes") {
  const WorldPtr world = load(
      "world: {width: 20}\n"
      "robot: {number: 3, name: [a, b, c], kinematics: omni, shape: {radius: 0.25}, state: [[1, "
      "2], [1, 5], [1, 8]], goal: [[19, 2], [19, 5], [19, 8]], behavior: dash}\n"
      "plugins: [{name: battery, initial: 12, critical: 10, c_idle: 0, c_v: 1, charge_rate: 2, "
      "places: [[6, 5, 0.3]]}]");
  CHECK(run_for(*world, 100) == Events{"queued b", "queued c", "charging a"});
  CHECK(pose_of(*world, "c").x == near(3, 0.11));
  CHECK(run_for(*world, 1600) == Events{"charging b", "charging c"});
  CHECK(world->robot_counts().arrived == 3);
  CHECK(world->robot_counts().collided == 0);
}

TEST_CASE("a robot on a charger takes it, and one with a wreck on it is passed over") {
  CHECK(run_for(*load(two_robots(""),
                      {.set = std::array<std::string_view, 1>{"robot.1.state=[1, 1.45, 0]"}}),
                40) == Events{"queued far", "charging near"});
  const WorldPtr world = load(
      "robot: {name: r, kinematics: omni, shape: {radius: 0.25}, state: [5, 5], goal: [5, 9], "
      "behavior: dash}\n"
      "obstacle: {number: 2, kinematics: omni, shape: {radius: 0.25}, state: [[4, 5], [3.6, 5]]}\n"
      "plugins: [{name: battery, initial: 40, charge_rate: 1, places: [[4, 5], [8, 5]]}]");
  CHECK(run_for(*world, 60) == Events{"charging r"});
  CHECK(pose_of(*world, "r").x == near(8, 0.1));
}

TEST_CASE("a robot passes over a place that it can't use, or queues if there is no other") {
  const auto load_with = [](const std::string& rest, const std::string& places) {
    return load(
        "plugins: [{name: battery, initial: 42, c_idle: 0.2, charge_rate: 1, robots: [b], "
        "places: " +
        places +
        "}]\nrobot:\n  - {name: b, kinematics: diff, shape: {radius: 0.25}, state: [8, 5, 0], "
        "goal: [[[8, 5], [8, 8]]], behavior: {name: navigate, loop: true}}\n" +
        rest);
  };
  for (const char* rest : {"  - {kinematics: diff, shape: {radius: 0.25}, state: [3, 2, 0], goal: "
                           "[5, 2], behavior: navigate}",
                           "obstacle: {kinematics: omni, state: [5, 2], shape: {radius: 0.25}}",
                           "obstacle: {state: [5, 2], shape: {radius: 1}}"}) {
    CAPTURE(rest);
    const WorldPtr world = load_with(rest, "[[5, 2], [1, 1]]");
    CHECK(run_for(*world, 350) == Events{"charging b"});
    CHECK(pose_of(*world, "b").x == near(1, 0.2));
    CHECK(run_for(*load_with(rest, "[[5, 2]]"), 350) == Events{"queued b"});
  }
  const WorldPtr world = load_with(
      "obstacle: {state: [5, 2], shape: {name: linestring, vertices: [[-1, -1], [1, -1], [1, 1], "
      "[-1, 1], [-1, -1]]}}",
      "[[5, 2], [1, 1]]");
  CHECK(run_for(*world, 700) == Events{"charging b"});
  CHECK(pose_of(*world, "b").x == near(1, 0.2));
}

TEST_CASE("a robot that is slow to brake or to turn doesn't circle its charger") {
  for (const char* model : {"diff", "diff_lag", "omni", "holonomic"}) {
    for (const char* acce : {"[1, 1]", "[0.5, 3]", "[3, 0.3]", "[100, 100]"}) {
      for (const char* place : {"[15, 10]", "[12, 4]", "[5, 20]"}) {
        CAPTURE(model, acce, place);
        const WorldPtr world = load(fmt::format(
            "world: {{width: 30, height: 30}}\nrobot: {{name: r, kinematics: {}, state: [3, 3, 0], "
            "shape: {{radius: 0.25}}, goal: [[[25, 3], [3, 3]]], vel_max: [3, 1], acce: {}, "
            "behavior: {{name: dash, loop: true}}}}\nplugins: [{{name: battery, initial: 40.5, "
            "c_v: 0.005, c_idle: 0.1, charge_rate: 0.1, places: [{}]}}]",
            model, acce, place));
        CHECK(run_for(*world, 500) == Events{"charging r"});
      }
    }
  }
}

TEST_CASE("each robot takes the nearest free charger") {
  Random random(5);
  std::vector<Vec2> places(40);
  std::string list;
  for (Vec2& place : places) {
    place = {random.uniform(0, 30), random.uniform(0, 40)};
    list += fmt::format("[{}, {}], ", place.x, place.y);
  }
  const WorldPtr world = load(
      "world: {width: 30, height: 40}\n"
      "robot: {number: 40, kinematics: omni, shape: {radius: 0.01}, distribution: {name: random}}\n"
      "plugins: [{name: battery, initial: 40, places: [" +
      list + "]}]");
  world->step(2);
  const Bodies& bodies = world->bodies();
  for (const Index i : world->in_id_order()) {
    const auto nearest = std::ranges::min_element(
        places, {}, [&](Vec2 place) { return length(place - bodies.position(i)); });
    CHECK(Vec2{bodies.goal_x[i], bodies.goal_y[i]} == *nearest);
    places.erase(nearest);
  }
}

TEST_CASE("a fast robot doesn't jump over its charger") {
  for (const char* keys : {"kinematics: diff, behavior: dash", "kinematics: omni, behavior: dash",
                           "kinematics: holonomic, behavior: {name: waypoints, speed: 10}"}) {
    CAPTURE(keys);
    const WorldPtr world = load(fmt::format(
        "world: {{width: 50}}\nrobot: {{name: r, {}, shape: {{radius: 0.25}}, state: [1, 5, 0], "
        "goal: [49, 5], vel_min: [-10, -10], vel_max: [10, 10]}}\n"
        "plugins: [{{name: battery, initial: 40, charge_rate: 1, places: [[10.5, 5, 0.2]]}}]",
        keys));
    CHECK(run_for(*world, 40) == Events{"charging r"});
    CHECK(pose_of(*world, "r").x == near(10.5, 0.2));
  }
  // One that can't slow in time docks as it passes.
  const WorldPtr world = load(
      "world: {width: 50}\nrobot: {name: r, kinematics: diff, state: [1, 5, 0], goal: [49, 5], "
      "velocity: [10, 0], vel_max: [10, 1], acce: [0.1, 1], behavior: dash}\n"
      "plugins: [{name: battery, initial: 40, places: [[10.5, 5, 0.2]]}]");
  CHECK(run_for(*world, 10) == Events{"charging r"});
}

TEST_CASE("a flat robot stays where it is, with command noise before or after its battery") {
  for (const char* plugins : {"[{name: battery, initial: 0}, {name: command_noise, sigma_v: 1}]",
                              "[{name: command_noise, sigma_v: 1}, {name: battery, initial: 0}]"}) {
    const WorldPtr world = load(fmt::format(
        "robot: {{name: r, kinematics: diff, state: [1, 1, 0], behavior: dash}}\nplugins: {}",
        plugins));
    world->step(20);
    CHECK(pose_of(*world, "r").position() == Vec2{1, 1});
  }
}

TEST_CASE(
    "in a depot of 30 robots and 3 chargers, they queue and charge, and none crashes or goes "
    "flat",
    "[slow]") {
  for (const char* behavior : {"orca, brakes: true, unstick: true", "navigate, avoid: orca",
                               "navigate, avoid: rvo", "navigate"}) {
    CAPTURE(behavior);
    Random random(1);
    std::string text = "world: {width: 20, height: 20}\nrobot:\n";
    for (int k = 0; k < 30; ++k) {
      const auto place = [&] {
        const double x = random.uniform(2, 18), y = random.uniform(3, 18);
        return fmt::format("[{}, {}]", x, y);
      };
      const std::array goals{place(), place(), place()};
      const int row = k / 6, column = k % 6;
      text += fmt::format(
          "  - {{kinematics: diff, shape: {{radius: 0.25}}, state: [{}, {}, 0], goal: [[{}]], "
          "goal_threshold: 0.3, behavior: {{name: {}, loop: true}}}}\n",
          3 + 2.5 * column, 3 + 2.5 * row, fmt::join(goals, ", "), behavior);
    }
    const WorldPtr world = load(text +
                                "plugins: [{name: battery, initial: 60, c_v: 0.5, places: [[4, 1, "
                                "0.4], [10, 1, 0.4], [16, 1, 0.4]]}]");
    std::map<std::string, int> counts;
    for (const std::string& event : run_for(*world, 6000))
      ++counts[event.substr(0, event.find(' '))];
    CHECK(counts["charging"] >= 30);
    CHECK(counts["queued"] >= 10);
    CHECK(counts["battery_flat"] == 0);
    CHECK(world->robot_counts().collided == 0);
  }
}

}  // namespace
}  // namespace test
