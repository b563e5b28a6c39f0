// Robots that go by their own maps and their own estimates of their poses.
#include <paddock/status.hpp>

#include "support/json.hpp"
#include "support/navigation.hpp"

namespace test {
namespace {

/// A robot `r` at (1, 5), which is to go to (9, 5) by a sensed map.
std::string sensing_robot(std::string_view more = "", const std::string& lidar = all_round_lidar) {
  return fmt::format(
      "robot: {{name: r, kinematics: diff, shape: {{radius: 0.2}}, state: [1, 5, 0], goal: [9, 5], "
      "{}, behavior: {{name: navigate, map: sensed{}}}}}\n",
      lidar, more);
}

std::string obstacles(const std::string& entries) { return "obstacle: [" + entries + "]\n"; }

TEST_CASE("two worlds that differ out of sight give the same moves until the scans differ") {
  const std::string screen = block({3, 2}, {3.2, 8});
  const std::string walker =
      "{kinematics: omni, shape: {radius: 0.3}, state: [3.8, 3, 0], goal: [3.8, 7], vel_max: [0.3, "
      "0.3], behavior: dash}";
  for (const char* const local : {"rpp", "dwa", "{name: mppi, rollouts: 100}"}) {
    for (const std::string& hidden : {block({3.5, 3}, {8, 3.2}), block({3.5, 6.8}, {8, 7}),
                                      block({8.5, 4.5}, {9.5, 5.5}), walker}) {
      CAPTURE(local, hidden);
      const std::string robot = sensing_robot(fmt::format(", local: {}", local));
      const WorldPtr plain = load(robot + obstacles(screen));
      const WorldPtr other = load(robot + obstacles(screen + ", " + hidden));
      while (reading(*plain, "r") == reading(*other, "r") && !plain->done()) {
        plain->step();
        other->step();
        REQUIRE(pose_of(*plain, "r").position() == pose_of(*other, "r").position());
      }
      CHECK(plain->clock().step > 10);
    }
  }
}

TEST_CASE("a robot with a short sight backs out of a dead end that a known map would have spared") {
  const std::string trap = obstacles(block({3, 3}, {7, 3.2}) + ", " + block({3, 6.8}, {7, 7}) +
                                     ", " + block({7, 3}, {7.2, 7}));
  const WorldPtr world = load(
      sensing_robot(
          "", "sensors: [{name: lidar2d, number: 180, range_max: 1.5, noise: true, std: 0.02}]") +
      trap);
  bool was_inside = false;
  while (!world->done() && world->clock().time < 200) {
    world->step();
    const Pose pose = pose_of(*world, "r");
    was_inside = was_inside || (pose.x > 5 && pose.x < 7 && std::abs(pose.y - 5) < 1.8);
  }
  CHECK(was_inside);
  check_arrival(*world);
}

TEST_CASE("a sensed map clears what has gone") {
  const WorldPtr world =
      load(sensing_robot() + obstacles(fence({0, 4.4}, {10, 5.6}) +
                                       ", {name: plug, shape: {radius: 0.5}, state: [5, 5, 0]}"));
  world->step(30);
  CHECK(pose_of(*world, "r").x < 4.3);
  world->post({Request::Kind::remove, world->bodies().id[index_of(*world, "plug")]});
  check_arrival(*world);
}

TEST_CASE("a robot gives up once, with an event that says why") {
  const std::string known =
      "robot: {kinematics: diff, shape: {radius: 0.2}, state: [1, 5, 0], goal: [9, 5], behavior: "
      "navigate}\n";
  for (const std::string& robot : {known, sensing_robot()}) {
    CAPTURE(robot);
    for (const Box cage : {Box{{0.2, 4}, {2, 6}}, Box{{6.5, 2.5}, {11.5, 7.5}}}) {
      const WorldPtr world =
          load("world: {width: 14}\n" + robot + obstacles(fence(cage.low, cage.high)));
      CHECK(run_until_done(*world, 120) == std::map<std::string, int>{{"no_path", 1}});
      CHECK(metric_of(*world, "no_path") == 1);
    }
    const WorldPtr taken = load(robot + obstacles("{shape: {radius: 0.1}, state: [9, 5, 0]}"));
    CHECK(run_until_done(*taken, 60) == std::map<std::string, int>{{"goal_blocked", 1}});
  }
  const WorldPtr jammed =
      load(known + obstacles(fence({0, 4.5}, {10, 5.5}) +
                             ", {kinematics: omni, shape: {radius: 0.4}, state: [5, 5, 0]}"));
  CHECK(run_until_done(*jammed, 90) == std::map<std::string, int>{{"stuck", 1}});
  CHECK(metric_of(*jammed, "stuck") == 1);
  jammed->set_goals(jammed->bodies().id[0], {});
  jammed->step(2);
  CHECK(std::isnan(metric_of(*jammed, "stuck")));
}

TEST_CASE("a sensed map needs a lidar, and can't go with an avoider") {
  CHECK_THAT(error_of("robot: {kinematics: diff, behavior: {name: navigate, map: sensed}}"),
             has("ranges"));
  CHECK_THAT(error_of(sensing_robot(", avoid: orca")),
             has("w.yaml:1:") && has("sees the true world"));
}

const std::string rooms =
    "world: {width: 12, height: 12, obstacle_map: {name: rooms, room: 4, door: 1.2}}\n";

TEST_CASE("the particle filter stays near the truth while the odometry drifts off") {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const WorldPtr world =
        load(rooms +
                 "robot: {name: r, kinematics: diff, shape: {radius: 0.2}, state: [1.5, 1.5, 0], "
                 "goal: [[[10.5, 10.5], [1.5, 10.5], [10.5, 1.5]]], goal_threshold: 0.3, sensors: "
                 "[{name: odometry, veer: 0.02, scale_error: 0.03}, {name: lidar2d, number: 180, "
                 "range_max: 8, noise: true, std: 0.02}], "
                 "behavior: {name: navigate, pose: estimated}}",
             {.seed = seed});
    double worst_odometry = 0;
    while (!world->done() && world->clock().time < 200) {
      world->step();
      const std::vector<double> pose = reading(*world, "r", "pose");
      const double error = length(Vec2{pose[0], pose[1]} - pose_of(*world, "r").position());
      worst_odometry = std::max(worst_odometry, error);
    }
    check_arrival(*world);
    const double worst = metric_of(*world, "worst_pose_error");
    CHECK(worst_odometry > 0.5);
    CHECK((worst > 0 && worst < 0.25));
    CHECK(metric_of(*world, "pose_error") < 0.08);
  }
}

std::string explorers(int count) {
  return fmt::format(
      "world: {{width: 20, height: 20, obstacle_map: {{name: rooms, room: 4, door: 1.2}}}}\n"
      "robot: {{number: {}, kinematics: diff, shape: {{radius: 0.2}}, distribution: "
      "{{name: manual}}, state: [[1, 1, 0], [2, 1, 0], [1, 2, 0]], goal: [], {}, behavior: "
      "explore}}\n",
      count, all_round_lidar);
}

TEST_CASE("explore maps every room, and saves a ROS map that agrees with the true one", "[slow]") {
  const TempDir folder;
  std::vector<double> times;
  for (const int count : {1, 3}) {
    const WorldPtr world =
        load(explorers(count) + "plugins: [{name: map_saver, file: " + folder / "m.yaml" + "}]");
    CHECK(run_until_done(*world, 400)["explored"] >= count);
    REQUIRE(world->done());
    CHECK(world->robot_counts().collided == 0);
    times.push_back(world->clock().time);
    world->shutdown();

    const WorldPtr saved =
        load("world: {obstacle_map: {name: ros, path: " + folder / "m.yaml" + "}}");
    const auto gap_at = [](const World& own, Vec2 point) {
      return own.geometry()
          .clearance(point_shape, {point.x, point.y}, 1, {nobody, flag::mobile})
          .distance;
    };
    Random random(1);
    int missed = 0, invented = 0;
    for (int k = 0; k < 2000; ++k) {
      const Vec2 point{random.uniform(0.2, 19.8), random.uniform(0.2, 19.8)};
      missed += gap_at(*world, point) > 0.2 && gap_at(*saved, point) == 0 ? 1 : 0;
      invented += gap_at(*world, point) == 0 && gap_at(*saved, point) > 0.05 ? 1 : 0;
    }
    CHECK(missed < 20);
    CHECK(invented == 0);
  }
  CHECK(times[1] < 0.7 * times[0]);
}

TEST_CASE("a team of explorers finishes together, and says so") {
  const WorldPtr world = make_host()->load({.path = (source_dir / "worlds/explore.yaml").string()});
  run_until_done(*world, 45);
  CHECK(world->done());
  for (Index i = 0; i < world->bodies().moving; ++i)
    CHECK(world->service<Statuses>()->of(i).text == "finished exploring");
}

TEST_CASE("maps, tracks and particles survive a saved state, on any number of threads",
          "[threads]") {
  const std::string crowd =
      "obstacle: {state: [5, 5]}\nrobot: {number: 6, distribution: {name: circle, radius: 3}, "
      "kinematics: diff, shape: {radius: 0.2}, " +
      all_round_lidar + ", behavior: {name: navigate, ";
  for (const std::string& text : {crowd + "map: sensed}}", crowd + "pose: estimated}}",
                                  crowd + "map: sensed, pose: estimated}}", explorers(3)}) {
    CAPTURE(text);
    const WorldPtr world = load(text, {.threads = 1}), later = load(text, {.threads = 3});
    world->step(15);
    later->restore(world->save());
    world->step(15);
    later->step(15);
    CHECK(later->hash() == world->hash());
    later->reset({.episode = 0});
    later->step(30);
    CHECK(later->hash() == world->hash());
  }
}

}  // namespace
}  // namespace test
