#include "support/fleets.hpp"

namespace test {
namespace {

std::string as_poses(const std::vector<Vec2>& points) {
  std::vector<std::string> poses;
  for (const Vec2 point : points) poses.push_back(fmt::format("[{}, {}, 0]", point.x, point.y));
  return fmt::format("[{}]", fmt::join(poses, ", "));
}

/// An entry of robots with `traffic`.
std::string group(const std::vector<Vec2>& starts, const std::vector<Vec2>& goals,
                  const std::string& keys = warehouse_drive + ", shape: {radius: 0.35}",
                  const std::string& behavior = "traffic") {
  return fmt::format(
      "{{number: {}, distribution: {{name: manual}}, state: {}, goal: {}, group_behavior: {}, {}}}",
      starts.size(), as_poses(starts), as_poses(goals), behavior, keys);
}

WorldPtr load_on(const MapRows& rows, const std::string& robots, const std::string& more = "") {
  const TempDir folder;
  return load(fmt::format(
      "world: {{step_time: 0.2, obstacle_map: {{name: movingai, path: {}}}}}\nrobot: [{}]\n{}",
      folder.write("m.map", movingai_text(rows)), robots, more));
}

/// All are at their goals at once, and none has ever touched anything.
void check_all_arrive(Simulation& world, double seconds) {
  check_arrival(world, seconds);
  CHECK(world.done());
}

const MapRows ring{".........", ".@@@@@@@.", ".@@@@@@@.", "........."};

TEST_CASE("robots that meet head-on in a one-lane aisle pass by its one bay") {
  const std::size_t bay = GENERATE(1U, 5U, 10U);
  MapRows rows{std::string(12, '@'), std::string(12, '.')};
  rows[0][bay] = '.';
  const std::vector<Vec2> ends{{0.5, 0.5}, {11.5, 0.5}};
  check_all_arrive(*load_on(rows, group(ends, {ends[1], ends[0]})), 80);
}

TEST_CASE("robots reverse their order in a dead end") {
  const std::vector<Vec2> order{{4.5, 1.5}, {5.5, 1.5}, {6.5, 1.5}, {7.5, 1.5}};
  const std::string behavior =
      GENERATE("traffic", "{name: traffic, planner: lacam, iterations: 50}");
  const WorldPtr world = load_on({"...@@@@@", "........", "...@@@@@"},
                                 group(order, {order.rbegin(), order.rend()},
                                       warehouse_drive + ", shape: {radius: 0.35}", behavior));
  check_all_arrive(*world, 200);
}

TEST_CASE("robots get through a full crossing") {
  MapRows rows(14, "@@@@@@..@@@@@@");
  rows[6] = rows[7] = std::string(14, '.');
  std::vector<Vec2> starts, goals;
  for (const Vec2 cell : free_cells(rows)) {
    if (length(cell - Vec2{7, 7}) > 4) continue;  // the crossing and three cells of each arm
    starts.push_back(cell);
    goals.push_back(Vec2{14, 14} - cell);
  }
  REQUIRE(starts.size() == 28);
  check_all_arrive(*load_on(rows, group(starts, goals)), 600);
}

TEST_CASE("random puzzles in tight places are solved") {
  const std::vector<std::pair<MapRows, std::size_t>> kinds{
      {{"...@@@@@", "........", "...@@@@@"}, 6},
      {{"@@.@@", "@@.@@", ".....", "@@.@@", "@@.@@"}, 4},
      {{"....", "....", "....", "...."}, 12},
      {{".@.@.", ".@.@.", ".....", "....."}, 9}};
  Random random(3);
  for (std::size_t trial = 0; trial < 16; ++trial) {
    const auto& [rows, count] = kinds[trial % kinds.size()];
    const std::vector<Vec2> starts = sample_of(free_cells(rows), count, random);
    const std::string robots = group(starts, sample_of(free_cells(rows), count, random));
    CAPTURE(rows, robots);
    check_all_arrive(*load_on(rows, robots), 400);
  }
}

TEST_CASE("random halts delay a fleet, and cause no collision") {
  const MapRows rows{"............", ".@@@@.@@@@@.", "............", ".@@@@.@@@@@.",
                     "............"};
  Random random(GENERATE(1U, 2U, 3U));
  const std::vector<Vec2> starts = sample_of(free_cells(rows), 12, random);
  const WorldPtr world = load_on(rows, group(starts, sample_of(free_cells(rows), 12, random)));
  std::vector<double> halted_until(12);
  int stalls = 0;
  while (world->clock().time < 120) {
    for (std::size_t k = 0; k < 12; ++k) {
      if (random.uniform() < 0.01) halted_until[k] = world->clock().time + random.uniform(0.5, 12);
      if (world->clock().time < halted_until[k]) drive(*world, fmt::format("robot_{}", k), {0, 0});
    }
    world->step();
    stalls += static_cast<int>(std::ranges::count(world->events(), "stalled", &Event::kind));
  }
  CHECK(stalls > 0);
  check_all_arrive(*world, 600);
}

TEST_CASE("the fleet plans round a robot that stays, whatever keeps it") {
  const std::string cause = GENERATE("halted", "flat", "of no fleet", "wall");
  CAPTURE(cause);
  const std::string mover = group({{0.5, 0.5}}, {{8.5, 0.5}});
  std::string other = group({{4.5, 0.5}}, {{8.5, 3.5}});
  if (cause == "of no fleet")
    other = "{kinematics: diff, shape: {radius: 0.35}, state: [4.5, 0.5, 0]}";
  const WorldPtr world =
      load_on(ring, cause == "wall" ? mover : mover + ", " + other,
              cause == "flat" ? "plugins: [{name: battery, initial: 0, robots: [robot_1]}]" : "");
  while (world->clock().time < 70) {
    if (cause == "halted") drive(*world, "robot_1", {0, 0});
    if (cause == "wall" && world->clock().step == 8)
      world->post(
          {.kind = Request::Kind::spawn, .text = "obstacle: " + block({4.2, 0.2}, {4.8, 0.8})});
    world->step();
  }
  CHECK(has_flag(*world, "robot_0", flag::arrived));
  CHECK(world->robot_counts().collided == 0);
  if (cause == "halted") check_all_arrive(*world, 130);  // once it is let go
}

TEST_CASE("traffic drives each kind of robot, of several sizes, between places off its grid") {
  const std::vector<std::string> kinds{
      "kinematics: diff",
      "kinematics: {name: diff, noise: true}",
      "kinematics: diff, vel_min: [-3, -3], vel_max: [3, 3], acce: [2, 3]",
      "kinematics: diff_lag",
      "kinematics: {name: boat, tau_v: 0.4, tau_slip: 0.3}",
      "kinematics: omni",
      "kinematics: omni_angular, acce: [1, 1, 2]",
      "kinematics: holonomic, acce: [1, 1]",
      "kinematics: omni3, vel_min: [-20, -20, -20], vel_max: [20, 20, 20], acce: [30, 30, 30]"};
  std::vector<std::string> groups;
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    std::vector<Vec2> starts, goals;
    for (std::size_t turn = k; turn < 27; turn += kinds.size()) {
      const Vec2 spoke = 3.3 * direction(2 * pi * static_cast<double>(turn) / 27);
      starts.push_back(Vec2{5, 5} + spoke);
      goals.push_back(Vec2{5, 5} - spoke);
    }
    const std::string shape = k % 3 == 0 ? "{name: rectangle, length: 0.4, width: 0.3}"
                                         : fmt::format("{{radius: 0.{}}}", 15 + k);
    groups.push_back(group(starts, goals, kinds[k] + ", shape: " + shape));
  }
  check_all_arrive(*load(fmt::format("robot: [{}]", fmt::join(groups, ", "))), 200);
}

TEST_CASE("the roadmap finds doors that no one line passes, and a slanting tunnel") {
  std::string walls;
  for (const auto& [x, y] : {std::pair(3.0, 4.0), {6.0, 4.3}, {9.0, 3.75}})
    walls += block({x, 0}, {x + 0.1, y - 0.42}) + ", " + block({x, y + 0.42}, {x + 0.1, 8}) + ", ";
  walls +=
      "{shape: {name: polygon, vertices: [[12, 0], [16, 0], [16, 5.4], [12, 1.4]]}, state: [0, 0, "
      "0]}, "
      "{shape: {name: polygon, vertices: [[12, 2.7], [16, 6.7], [16, 8], [12, 8]]}, state: [0, 0, "
      "0]}";
  const std::vector<Vec2> ends{{1, 1}, {1, 7}, {18, 1}, {18, 7}};
  const WorldPtr world = load(fmt::format(
      "world: {{width: 19, height: 8}}\nobstacle: [{}]\nrobot: {}", walls,
      group(ends, {ends.rbegin(), ends.rend()}, warehouse_drive + ", shape: {radius: 0.3}")));
  check_all_arrive(*world, 300);
}

TEST_CASE("long robots that are parked side by side pull out before they turn") {
  const std::string keys = warehouse_drive + ", shape: {name: rectangle, length: 0.9, width: 0.5}";
  check_all_arrive(
      *load("robot: " + group({{1, 4}, {1, 4.6}, {1, 5.2}}, {{8, 8}, {8, 2}, {5, 2}}, keys)), 90);
}

TEST_CASE("new goals, robots and teleports are taken in while the fleet drives") {
  const WorldPtr world =
      load("world: {width: 30, height: 10}\nrobot: " +
           group({{1, 1}, {1, 5}, {3, 5}, {1, 9}}, {{29, 1}, {28, 5}, {26, 5}, {20, 9}}));
  world->step(30);
  for (int step = 0; step < 150; ++step) {
    if (step == 10) world->set_goals(ObjectId{3}, std::array{Pose{2.2, 7.7}});
    if (step == 20)
      world->post(
          {.kind = Request::Kind::spawn, .text = "robot: " + group({{14.1, 5.1}}, {{1, 3}})});
    if (step == 40) world->set_pose(ObjectId{2}, {pose_of(*world, "robot_1").x + 2, 5, 1});
    if (step == 60)
      world->post({.kind = Request::Kind::spawn, .text = "obstacle: " + block({20, 7}, {21, 8})});
    world->step();
    REQUIRE(world->bodies().vx[index_of(*world, "robot_0")] >
            0.99);  // none of it concerns this one
  }
  check_all_arrive(*world, 90);
}

TEST_CASE("a goal that can't be reached is reported, and one goal is shared in turn") {
  const WorldPtr world =
      load(fmt::format("obstacle: [{}]\nrobot: {}", fence({7, 7}, {9, 9}),
                       group({{1, 1}, {1, 3}, {1, 5}, {3, 1}}, {{8, 8}, {5, 3}, {5, 3}, {5, 3}})));
  CHECK(run_until_done(*world, 60)["no_path"] == 1);
  CHECK(world->robot_counts().arrived == 3);
  CHECK(world->robot_counts().collided == 0);
  for (Index i = 0; i < 4; ++i) CHECK(world->bodies().vx[i] == 0);
}

TEST_CASE("a robot in traffic follows its waypoints, and turns to its last goal's heading") {
  const WorldPtr world =
      load(fmt::format("robot: {{{}, shape: {{radius: 0.2}}, state: [1, 1, 0], goal: [[[6.3, 2.1, "
                       "0], [4.4, 7.9, -2]]], arrive_mode: state, "
                       "group_behavior: traffic}}",
                       warehouse_drive));
  world->step(40);
  REQUIRE(!world->path(0).empty());
  CHECK(length(world->path(0).back().position() - Vec2{6.3, 2.1}) < 0.5);
  CHECK(run_until_done(*world, 60)["waypoint"] == 1);
  CHECK(world->done());
  CHECK(std::abs(pose_of(*world, "robot_0").theta + 2) < 0.1);
}

TEST_CASE("traffic brakes for what crosses its way") {
  const double x = GENERATE(4.0, 5.0, 6.0);
  const WorldPtr world =
      load(fmt::format("robot: {}\nobstacle: {{kinematics: omni, shape: {{radius: 0.3}}, behavior: "
                       "dash, state: [{}, {}, 0], goal: [{}, 9.5, 0]}}",
                       group({{1, 5}}, {{9, 5}}), x, 5.5 - x + 0.1, x));
  check_all_arrive(*world, 40);
}

TEST_CASE("a named planner plans for the whole fleet") {
  const std::vector<Vec2> starts{{0.5, 0.5}, {8.5, 0.5}, {4.5, 3.5}};
  const WorldPtr world = load_on(
      ring, group(starts, {starts[1], {8.5, 2.5}, {0.5, 2.5}},
                  warehouse_drive + ", shape: {radius: 0.35}", "{name: traffic, planner: cbs}"));
  check_all_arrive(*world, 60);
  CHECK(metric_of(*world, "joint_plans") == 1);
  CHECK_THROWS_WITH(
      load("robot: {kinematics: diff, group_behavior: {name: traffic, planner: astar}}")->step(80),
      has("one robot at a time"));
}

TEST_CASE("traffic refuses cars") {
  CHECK_THAT(error_of("robot: {kinematics: acker, group_behavior: traffic}"),
             has("give cars 'navigate'"));
}

}  // namespace
}  // namespace test
