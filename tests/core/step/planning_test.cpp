// What the SDK gives local and multi-robot planners: rollouts, paths and fleet queries.
#include "support/worlds.hpp"

namespace test {
namespace {

constexpr std::size_t horizon = 12, futures = 150;

/// Rolls out random commands in each step, and commands nothing itself.
struct Dreamer {
  static inline std::vector<double> commands, poses;
  const KinematicsModel* model = nullptr;

  void build(Setup& setup) { model = &setup.kinematics(); }

  void decide(const Agents& agents) const {
    const auto last = static_cast<Index>(agents.first_index + agents.size - 1);
    const std::size_t rows = horizon * agents.world.object(last).command_size;
    Random random(1);
    commands.resize(rows * futures);
    for (double& command : commands) command = random.uniform(-2, 2);
    poses.resize(3 * horizon * futures);
    const auto part = [](std::size_t k) {
      return Table<double>{&poses[k * horizon * futures], horizon, futures, futures};
    };
    model->roll_out(
        {last, agents.dt, {commands.data(), rows, futures, futures}, part(0), part(1), part(2)});
  }
};

/// Goes further with each step, by a count that it keeps in a channel.
struct Snowball {
  static constexpr Layout layout{.command = {Axis::forward, Axis::other}};
  Channel<double> count;

  void build(Setup& setup) { count = setup.state<double>("count"); }
  void move(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      count.of(drive)[i][0] += 1;
      drive.x[i] += count.of(drive)[i][0] * drive.command[0][i] * drive.dt;
    }
  }
};

TEST_CASE("a rollout gives the very poses that steps with its commands give, and changes nothing") {
  const auto host = host_with({behavior<Dreamer>("dreamer", "Rolls out"),
                               kinematics<Snowball>("snowball", "Has a channel")});
  const std::string model = GENERATE("diff", "omni", "acker", "diff_lag", "boat", "snowball");
  CAPTURE(model);
  const auto world_with = [&](const std::string& behavior, const std::string& noise = "") {
    return load(*host, fmt::format(R"(world: {{collision_mode: unobstructed}}
robot:
  number: 2
  name: [other, r]
  kinematics: {{name: {}{}}}
  shape: [{{radius: 0.2}}, {{radius: 0.2, wheelbase: 0.7}}]
  state: [[0, 50, 0], [1, 2, 3]]
  velocity: [0.5, 0.2]
  vel_max: [1.5, 0.6]
  acce: [4, 3]
  behavior: {})",
                                   model, noise, behavior));
  };
  const bool has_noise = model == "diff" || model == "omni" || model == "acker";
  world_with("dreamer", has_noise ? ", noise: true" : "")->step();
  const std::vector<double> commands = Dreamer::commands, poses = Dreamer::poses;
  for (const std::size_t future : {0UL, 127UL, 128UL, futures - 1}) {
    const WorldPtr world = world_with("null");
    for (std::size_t step = 0; step < horizon; ++step) {
      drive(*world, "r",
            {commands[2 * step * futures + future], commands[(2 * step + 1) * futures + future]});
      world->step();
      const Pose pose = pose_of(*world, "r");
      REQUIRE(pose.x == poses[step * futures + future]);
      REQUIRE(pose.y == poses[(horizon + step) * futures + future]);
      REQUIRE(pose.theta == poses[(2 * horizon + step) * futures + future]);
    }
  }
  const WorldPtr dreaming = world_with("dreamer"), idle = world_with("null");
  dreaming->step(3);
  idle->step(3);
  CHECK(dreaming->hash() == idle->hash());
}

TEST_CASE("a behavior publishes its whole path") {
  const WorldPtr world = load(R"(
robot:
  - {kinematics: diff, behavior: navigate, shape: {radius: 0.2}, state: [1, 5, 0], goal: [9, 5]}
  - {kinematics: diff, behavior: dash, shape: {radius: 0.2}, state: [1, 9, 0], goal: [[[2, 9], [3, 9]]]}
obstacle: {state: [5, 5], shape: {radius: 1}})");
  world->step();
  const std::vector<Pose> path = world->path(0);
  REQUIRE(path.size() >= 2);
  CHECK(length(path.back().position() - Vec2{9, 5}) < 0.1);
  for (const Pose& pose : path) CHECK(length(pose.position() - Vec2{5, 5}) >= 1.2);
  CHECK(world->path(1).empty());
  CHECK(world->goals(1).front().x == 2);
  CHECK(world->goals(1).back().x == 3);
}

/// Sends the robots straight to their goals, one after the other.
struct TakeTurns {
  static void plan_fleet(const FleetQuery& query) {
    double time = 0;
    for (const FleetProblem::Reservation& other : query.reservations)
      time = std::max(time, other.path.back().time);
    for (std::size_t k = 0; k < query.robots.size(); ++k) {
      const FleetProblem::Robot& robot = query.robots[k];
      time = std::max(time, robot.start_time);
      query.add(k, {time, robot.start});
      time += length(robot.goal.position() - robot.start.position()) / robot.speed;
      query.add(k, {time, robot.goal});
    }
  }
};

TEST_CASE("a planner's query holds many robots, and time") {
  const auto host = host_with({planner<TakeTurns>("turns", "Takes turns")});
  const WorldPtr world = load(*host, "robot: {}");
  const std::array<FleetProblem::Robot, 2> robots{
      {{.goal = {4, 0}, .speed = 2}, {.start = {0, 1}, .goal = {3, 1}}}};
  const std::array<TimedPose, 1> passer{{{10, {}}}};
  const std::array<FleetProblem::Reservation, 1> reservations{{{.path = passer}}};
  const Planner& turns = world->planner("turns");
  const auto paths = turns.plan_fleet({robots, reservations});
  CHECK(paths.at(0).at(1).time == 12);
  CHECK(paths.at(1).at(1).time == 15);
  CHECK(turns.plan(point_shape, {}, {4, 0}).at(1).x == 4);
  CHECK_THROWS_WITH(world->planner("astar").plan_fleet({robots}), has("one robot at a time"));
}

}  // namespace
}  // namespace test
