#include <map>
#include <paddock/csv.hpp>
#include <paddock/radio.hpp>

#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

WorldPtr example(const std::string& name, int threads = 1) {
  return load(read(source_dir / "worlds" / name), {.threads = threads});
}

/// How often each object had each event.
using Counts = std::map<std::pair<std::string_view, std::uint32_t>, int>;
Counts count_events(Simulation& world, int steps) {
  Counts counts;
  for (int step = 0; step < steps; ++step) {
    world.step();
    for (const Event& event : world.events()) ++counts[{event.kind, to_number(event.object)}];
  }
  return counts;
}

Pose after(const std::string& kinematics, const std::vector<double>& command, int steps) {
  const auto world = load(fmt::format(
      "world: {{step_time: 0.001}}\nrobot: {{name: r, kinematics: {}, state: [0, 0, 0], "
      "vel_min: [{}], vel_max: [{}]}}",
      kinematics, fmt::join(std::vector(command.size(), -99), ","),
      fmt::join(std::vector(command.size(), 99), ",")));
  for (int step = 0; step < steps; ++step) {
    drive(*world, "r", command);
    world->step();
  }
  return pose_of(*world, "r");
}

TEST_CASE("the fleets' kinematics follow their closed forms") {
  CHECK(after("{name: diff_lag, tau_v: 0.5}", {2, 0}, 1000).x ==
        near(2 * (1 - 0.5 * (1 - std::exp(-2))), 2e-3));
  CHECK(after("boat", {1, 1}, 1000).y == near(1 - std::cos(1), 1e-3));
  CHECK(after("{name: boat, current: [0, 0.5]}", {1, 0}, 1000).y == near(0.5));
  const Pose slid = after("holonomic", {-1, 1}, 1000);
  CHECK(slid.x == near(-1));
  CHECK(slid.theta == near(0.75 * pi));
  CHECK(after("omni3", {6, 6, 6}, 1000).theta == near(0.05 * 6 / 0.3));
  CHECK(after("omni3", {-10, 0, 10}, 1000).x == near(0.05 * 10 / std::sin(pi / 3)));
  CHECK(after("omni3", {5, -10, 5}, 1000).y == near(0.5));
}

TEST_CASE("a potential field sticks before a wall, and a vortex field goes round it") {
  for (const std::string behavior : {"potential_field", "vortex_field"}) {
    const auto world =
        load(fmt::format("robot: {{kinematics: holonomic, shape: {{radius: 0.2}}, state: [1, 5, "
                         "0], goal: [9, 5], behavior: {},"
                         " sensors: {{name: lidar2d, angle_range: 6.2832, number: "
                         "361}}}}\nobstacle: {{state: [5, 5, 0], shape: {{name: rectangle, length: "
                         "0.5, width: 3}}}}",
                         behavior));
    world->step(400);
    CHECK(world->robot_counts().collided == 0);
    CHECK(world->robot_counts().arrived == (behavior == "vortex_field" ? 1 : 0));
  }
}

TEST_CASE("robots that meet stop, are parted or pass unseen") {
  const auto meet = [](const std::string& keys) {
    auto world = load("world: {collision_mode: {name: fleet, " + keys +
                      "}}\nrobot: {number: 2, name: [a, b], kinematics: holonomic, "
                      "shape: {radius: 0.5}, state: [[1, 0, 0], [5, 0, 3.1416]], goal: [[9, 0], "
                      "[-3, 0]], behavior: waypoints, "
                      "sensors: {name: lidar2d, number: 1, range_max: 9}}");
    const double range = reading(*world, "a")[0];
    world->step(40);
    return std::tuple(pose_of(*world, "b").x - pose_of(*world, "a").x, range,
                      has_flag(*world, "a", flag::stopped));
  };
  const auto [stopped_gap, range, is_stopped] = meet("policy: stop, margin: 0.5");
  CHECK((stopped_gap > 1.25 && stopped_gap < 1.51 && is_stopped));
  CHECK(range == near(3.5, 1e-5));
  const auto parted = meet("policy: resolve, margin: 0.2");
  CHECK(std::get<0>(parted) == near(1.2, 1e-6));
  CHECK_FALSE(std::get<2>(parted));
  const auto passed = meet("policy: none");
  CHECK(std::get<0>(passed) == near(-4, 1e-6));
  CHECK(std::get<1>(passed) == 9);
  CHECK_THAT(
      warnings_of("world: {collision_mode: {name: fleet, policy: none, margin: 1, push: 1}}"),
      has("'push' has an effect only") && has("'margin' has no effect"));
}

TEST_CASE("odometry drifts as a random walk, and a bump switch closes on its own side") {
  const auto world = load(
      "world: {collision_mode: unobstructed}\nrobot: {number: 500, kinematics: diff, unobstructed: "
      "true, state: [0, 0, 0], goal: [99, 0], "
      "behavior: dash, sensors: {name: odometry, distance_std: 0.1, veer_std: 0, scale_error: "
      "0.05}}");
  world->step(40);
  double sum = 0, squares = 0;
  for (int k = 0; k < 500; ++k) {
    const double error = reading(*world, fmt::format("robot_{}", k), "pose")[0] - 4 * 1.05;
    sum += error / 500;
    squares += error * error / 500;
  }
  CHECK(sum == near(0, 0.03));
  CHECK(std::sqrt(squares) == near(0.2, 0.02));
  const auto touching = load(
      "robot: {name: r, state: [0, 0, 0], sensors: bump}\nobstacle: {shape: {radius: 0.51}, "
      "state: [0.7575, 1.312, 0]}");
  CHECK(reading(*touching, "r", "pressed") == std::vector<double>{0, 0, 1});
}

TEST_CASE("the radio reaches those in range and in sight, after its delay, and loses its share") {
  const auto heard = [](const std::string& keys, int steps) {
    const auto world = load(
        "robot: {number: 4, kinematics: diff, shape: {radius: 0.1}, state: [[0, 0, 0], [3, 0, 0], "
        "[0, 2, 0], [0, -9, 0]]}\n"
        "obstacle: {shape: {radius: 0.2}, state: [0, 1, 0]}\nplugins: [{name: radio, " +
        keys + "}]");
    const Radio& radio = *world->service<Radio>();
    std::vector<double> values;
    for (int step = 0; step < steps; ++step) {
      for (Index i = 0; i < 4; ++i) radio.send(i, std::array{10.0 * step + i});
      radio.receive(0, [&](const Message& message) { values.push_back(message.values[0]); });
      world->step();
    }
    return values;
  };
  CHECK(heard("", 2) == std::vector<double>{1, 2, 3});
  CHECK(heard("comm_radius: 3", 3) == std::vector<double>{1, 2, 11, 12});
  CHECK(heard("walls_block: true, delay: 2", 4) == std::vector<double>{1, 3});
  CHECK(static_cast<double>(heard("loss: 0.3", 1001).size()) == near(2100, 80));
}

TEST_CASE("the flock lines up, and does the same on any number of threads", "[threads]") {
  const auto world = example("flock.yaml");
  const auto order = [&] {
    double sum = 0, links = 0;
    for (Index i = 0; i < 80; ++i) {
      world->service<Radio>()->neighbors(i, [&](Index other) {
        sum += dot(world->bodies().heading(i), world->bodies().heading(other));
        ++links;
      });
    }
    return sum / links;
  };
  CHECK(order() < 0.3);
  world->step(900);
  CHECK(order() > 0.7);
  CHECK(std::ranges::none_of(world->bodies().flags,
                             [](Flags flags) { return (flags & flag::stopped) != 0; }));
  const std::array<std::string_view, 3> more{
      "robot.number=900", "robot.distribution={name: random}", "world.width=200"};
  const auto hash = [&](int threads) {
    const auto large = load(read(source_dir / "worlds/flock.yaml"),
                            {.threads = threads, .set = more, .on_warning = discard});
    large->step(30);
    return large->hash();
  };
  CHECK(hash(1) == hash(4));
}

TEST_CASE("a battery drains by its formula, and a flat one stops its robot") {
  const auto world = load(
      "robot: {name: r, kinematics: diff, state: [0, 0, 0], goal: [99, 0], behavior: dash}\n"
      "plugins: [{name: battery, c_idle: 4, c_v: 6}]");
  CHECK(count_events(*world, 200)[{"battery_flat", 0}] == 1);
  CHECK(pose_of(*world, "r").x == near(10, 0.11));
  CHECK_THAT(error_of("robot: {}\nplugins:\n- {name: battery, places: [[1]]}"),
             has("w.yaml:3:") && has("2 to 3"));
}

TEST_CASE("the patrol charges and goes on, and never runs flat") {
  const auto world = example("patrol.yaml");
  Counts counts = count_events(*world, 6000);
  for (std::uint32_t robot = 0; robot < 3; ++robot) {
    CHECK(counts[{"charged", robot}] >= 3);
    CHECK(counts[{"arrival", robot}] >= 5);
    CHECK(counts[{"battery_flat", robot}] == 0);
    CHECK_FALSE(world->bodies().is(world->index_of(ObjectId{robot}), flag::stopped));
  }
}

TEST_CASE("two racers finish in the order of their speeds, and the third loses the line") {
  const auto world = example("race.yaml");
  Counts counts = count_events(*world, 9000);
  CHECK(world->done());
  CHECK(counts[{"lap", 0}] == 3);
  CHECK(counts[{"lap", 1}] == 3);
  CHECK(counts[{"line_lost", 2}] == 1);
  const auto* const best = static_cast<const double*>(world->channel("best_lap")->data);
  CHECK(best[index_of(*world, "careful")] / best[index_of(*world, "quick")] == near(2, 0.1));
}

TEST_CASE("a lap of a round track takes its length over the speed") {
  const auto world = load(
      "world: {width: 2, height: 2, step_time: 0.01}\nrobot: {kinematics: diff, shape: {radius: "
      "0.05}, state: [1, 0.25, 0],"
      " goal: [], sensors: line_bar, behavior: {name: line_pid, base_speed: 0.3}}\n"
      "plugins: [{name: floor, map: {name: track, bends: 0}}, {name: laps, radius: 0.03}]");
  world->step(3400);
  CHECK(*static_cast<const double*>(world->channel("best_lap")->data) ==
        near(2 * pi * 0.75 / 0.3, 0.25));
}

TEST_CASE("the log tells who hit what, and names stay text") {
  const TempDir folder;
  const std::string world = folder.write(
      "w.yaml",
      "robot: {name: '=1+1', kinematics: diff, state: [0, 0, 0], goal: [9, 0], behavior: dash}\n"
      "obstacle: {name: 'a,\"b\"', state: [2.25, 0, 0]}\nplugins: [{name: log, events: e.csv, "
      "steps: s.csv}]");
  succeeds(sim({"run", world, "--steps", "5"}, {.folder = folder.path()}));
  CHECK_THAT(read(folder / "e.csv"),
             has("\n0.3,3,collision,'=1+1,\"a,\"\"b\"\"\",obstacle,0.3,0,0\n"));
  CHECK(std::ranges::count(read(folder / "s.csv"), '\n') == 6);
  CHECK_THAT(read(folder / "s.csv"), has("\n0.2,2,'=1+1,diff,0.2,0,0,1,0,9,0,"));
  for (const std::string text :
       {"robot_0", "mar1", "7", "true", "007", "1e5", "-1", "'a", "\u00e9"})
    CHECK(csv_text(text) == text);
  for (const std::string text : {"=1", "+a", "-x", "@a", "-1+1", "-inf", "'=1"})
    CHECK(csv_text(text) == "'" + text);
  CHECK(csv_text("\t=1") == "\"'\t=1\"");
  CHECK((csv_text("a b") == "\"a b\"" && csv_text("a\nb") == "\"a\nb\""));
}

}  // namespace
}  // namespace test
