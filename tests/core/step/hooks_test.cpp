// What the engine promises to plugins, tried with plugins that live in the test.
#include <thread>

#include "support/worlds.hpp"

namespace test {
namespace {

std::string calls;

template <char Letter>
struct Logged {
  static void log(std::string_view hook) { calls += fmt::format("{}.{} ", Letter, hook); }
};

template <char Letter>
struct Lifecycle : Logged<Letter> {
  using Logged<Letter>::log;
  static void build(Setup&) { log("build"); }
  static void reset(World&) { log("reset"); }
  static void pre_step(World&) { log("pre"); }
  static void post_step(World&) { log("post"); }
  static void render(const World&, Frame&) { log("render"); }
  static void shutdown(World&) { log("shutdown"); }
};
struct LoggedModel : Logged<'k'> {
  static constexpr Layout layout{.command = {Axis::other}};
  static void move(const Drive&) { log("move"); }
};
struct LoggedBehavior : Lifecycle<'b'> {
  static void decide(const Agents&) { log("decide"); }
};
struct LoggedSensor : Logged<'s'> {
  static void sense(const Sensors&) { log("sense"); }
};
struct LoggedPhysics : Logged<'p'> {
  static void resolve(Motion&) { log("resolve"); }
};
struct LoggedSystem : Lifecycle<'y'> {
  static void limit(const Commands&) { log("limit"); }
};
struct LoggedRenderer : Logged<'r'> {
  static void draw(const Picture&) { log("draw"); }
};

TEST_CASE("hooks run in the documented order") {
  const auto host =
      host_with({kinematics<LoggedModel>("k", ""), behavior<LoggedBehavior>("b", ""),
                 sensor<LoggedSensor>("s", ""), physics<LoggedPhysics>("p", ""),
                 paddock::system<LoggedSystem>("y", ""), renderer<LoggedRenderer>("r", "")});
  calls.clear();
  WorldPtr world = load(*host,
                        "{world: {collision_mode: p, renderers: [r], sample_time: 0.2}, plugins: "
                        "[y], robot: {kinematics: k, behavior: b, sensors: [s]}}");
  const std::string drawing = "b.render y.render r.draw ";
  const std::string step = "b.pre y.pre b.decide y.limit k.move p.resolve s.sense b.post y.post ";
  CHECK(std::exchange(calls, "") == "b.build y.build b.reset y.reset s.sense " + drawing);
  world->step(2);
  CHECK(std::exchange(calls, "") == step + step + drawing);
  world.reset();
  CHECK(calls == "y.shutdown b.shutdown ");
}

/// Gives every robot a charge that driving uses up.
struct Charge {
  Channel<double> charge;

  void build(Setup& setup) { charge = setup.state<double>("charge", 1, 3); }
  void limit(const Commands& commands) const {
    for (std::size_t i = 0; i < commands.command.length; ++i) {
      if (charge[i][0] > 0) charge[i][0] -= 1;
      else commands.command[0][i] = 0;
    }
  }
};

struct Gauge {
  Input<double> charge;
  Channel<float> level;

  void build(Setup& setup) {
    charge = setup.input<double>("charge");
    level = setup.reading<float>("level");
  }
  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i)
      level.of(sensors)[i][0] = static_cast<float>(charge.of(sensors, i)[0]);
  }
};

TEST_CASE("the engine resets and clones a plugin's state, and shares it by name") {
  const auto host = host_with({paddock::system<Charge>("charge", ""), sensor<Gauge>("gauge", "")});
  const std::string robot =
      "robot: {kinematics: diff, behavior: dash, goal: [9, 1], sensors: [gauge]}\n";
  const WorldPtr world = load(*host, robot + "plugins: [charge]");
  world->step(2);
  const WorldPtr clone = world->clone();
  world->reset();
  CHECK(reading(*world, "robot_0", "level")[0] == 3);
  CHECK(reading(*clone, "robot_0", "level")[0] == 1);
  clone->step(10);
  CHECK(pose_of(*clone, "robot_0").x == near(1.3));
  CHECK_THROWS_WITH(load(*host, robot), has("w.yaml:1:") && has("needs the channel 'charge'"));
}

struct Straight {
  int points = 2;
  static constexpr std::array params{param<&Straight::points>("points", "")};

  void plan(const PlanQuery& query) const {
    for (int k = 0; k < points; ++k)
      query.add({std::lerp(query.start.x, query.goal.x, k / (points - 1.0)), query.start.y, 0});
  }
};

struct Follower {
  Setting setting;
  const Planner* planner = nullptr;
  static constexpr std::array params{param<&Follower::setting>("planner", "")};

  void build(Setup& setup) { planner = &setup.planner(setting); }
  void decide(const Agents& agents) const {
    const std::vector<Pose> path = planner->plan(agents.world.geometry().shape(agents.first_index),
                                                 {agents.x[0], agents.y[0]}, {agents.goal_x[0]});
    agents.steer(std::array{path[1].x - path[0].x}, std::array{0.0});
  }
};

TEST_CASE("a behavior can make a planner, and have the kinematics model find its command") {
  const auto host =
      host_with({planner<Straight>("straight", ""), behavior<Follower>("follow", "")});
  const std::string yaml =
      "robot: {kinematics: omni, state: [0, 0, 1], goal: [2, 0], behavior: {name: follow, planner: "
      "{name: straight, points: ";
  const WorldPtr world = load(*host, yaml + "5}}}");
  world->step();
  CHECK(pose_of(*world, "robot_0").x == near(0.05));
  CHECK(pose_of(*world, "robot_0").y == near(0));
  CHECK_THROWS_WITH(load(*host, yaml + "many}}}"), has("'points' takes a whole number"));
}

TEST_CASE("entries that name one plugin alike share a batch") {
  static std::vector<std::size_t> sizes;
  struct Counter {
    void decide(const Agents& agents) { sizes.push_back(agents.size); }
  };
  sizes.clear();
  load(*host_with({behavior<Counter>("count", "")}), R"(
robot:
  - {kinematics: diff, behavior: count}
  - {kinematics: omni, behavior: dash}
  - {kinematics: {name: Diff, noise: false}, behavior: {name: count}, number: 2}
obstacle: {kinematics: diff, behavior: count})")
      ->step();
  CHECK(sizes == std::vector<std::size_t>{4});
}

TEST_CASE("a posted request takes effect at the next step", "[threads]") {
  const WorldPtr world =
      load("robot: {kinematics: diff, sensors: [{number: 1}]}\nobstacle: {state: [9, 1, 0]}");
  std::thread([&] {
    world->post({Request::Kind::teleport, ObjectId{1}, std::array{5.0, 1.0, 0.0}});
  }).join();
  world->post({Request::Kind::set_goals, ObjectId{0}, std::array{1.1, 1.0, 0.0}});
  drive(*world, "robot_0", {1, 0});
  CHECK(pose_of(*world, "obstacle_1").x == 9);
  world->step();
  CHECK(reading(*world, "robot_0")[0] == near(2.9, 1e-5));
  REQUIRE(world->events().size() == 2);
  CHECK(world->events()[0].kind == "teleport");
  CHECK(world->events()[1].kind == "arrival");
  world->step();
  CHECK(pose_of(*world, "robot_0").x == near(1.1));
  world->reset();
  CHECK(reading(*world, "robot_0")[0] == near(7, 1e-5));

  CHECK_THROWS_WITH(drive(*world, "robot_0", {1}), has("takes a command of 2 numbers"));
  CHECK_THROWS_WITH(drive(*world, "robot_0", {1, infinity}), has("not finite"));
  CHECK_THROWS_WITH(world->post({Request::Kind::drive, ObjectId{7}}),
                    has("no object with the id 7"));
}

struct Sulky {
  static void decide(const Agents& agents) {
    if (agents.world.clock().step == 1) throw std::runtime_error("no");
  }
};
struct Lost {
  static void decide(const Agents& agents) { agents.command[0][0] = std::nan(""); }
};

TEST_CASE("a plugin's failure names it, and the world needs a reset if anything has moved",
          "[threads]") {
  const auto host = host_with({behavior<Sulky>("sulky", ""), behavior<Lost>("lost", "")});
  const WorldPtr world =
      load(*host, "robot: {number: 2000, unobstructed: true, kinematics: diff, behavior: sulky}",
           {.threads = 2});
  CHECK_THROWS_WITH(world->step(2), has("behavior 'sulky' failed in decide: no"));
  CHECK(world->clone()->clock().step == 1);
  const WorldPtr lost = load(*host, "robot: {kinematics: diff, behavior: lost}");
  CHECK_THROWS_WITH(lost->step(), has("behavior 'lost' gave 'robot_0' a command that is NaN"));
  CHECK_THROWS_WITH(lost->step(), has("needs a reset"));
  lost->reset();
  CHECK_NOTHROW(lost->clone());
}

}  // namespace
}  // namespace test
