// Edits that only write numbers, and the targets and controllers that they reach.
#include <map>

#include "support/worlds.hpp"

namespace test {
namespace {

constexpr ObjectId first{0};

/// Counts how often the engine tells of a new model.
struct Witness {
  static inline int changes = 0;
  static void objects_changed(World&) { ++changes; }
};

const std::string dashing_robot =
    "robot: {name: r, kinematics: diff, behavior: dash, state: [0, 0, 0], goal: [90, 0]}\n";

void limit_speed(World& world, double speed) {
  world.set_limits(first, std::array{-1.0, -1.0}, std::array{speed, 1.0},
                   std::array{infinity, infinity});
}

double speed_in_next_step(Simulation& world) {
  const double before = pose_of(world, "r").x;
  world.step();
  return (pose_of(world, "r").x - before) / world.clock().dt;
}

TEST_CASE("a pose, a goal, a limit and a colour are set without a new model") {
  const auto host = host_with({system<Witness>("witness", "Counts")});
  const WorldPtr world = load(*host, dashing_robot + "plugins: [witness]");
  const std::uint64_t revision = world->revision();
  Witness::changes = 0;
  world->set_pose(first, {5, 5, 0});
  world->set_goals(first, std::array{Pose{50, 5, 0}, Pose{60, 5, 0}});
  limit_speed(*world, 3);
  world->set_color(first, rgb(0x123456));
  world->step();
  CHECK(pose_of(*world, "r").x == near(5.3));
  CHECK(world->goals(0).back().x == 60);
  CHECK(to_pixel(world->object(0).color) == 0xFF123456);
  CHECK(to_pixel(world->picture()->objects[0].color) == 0xFF123456);
  CHECK(world->revision() == revision);
  CHECK(Witness::changes == 0);
}

TEST_CASE("typed edits survive clones, states and other edits, until a reset or a set") {
  const WorldPtr world = load(dashing_robot);
  limit_speed(*world, 3);
  world->set_color(first, rgb(0x123456));
  world->step();
  const WorldPtr restored = load(dashing_robot);
  restored->restore(world->save());
  CHECK(speed_in_next_step(*restored) == near(3));
  CHECK(to_pixel(restored->object(0).color) == 0xFF123456);
  CHECK(speed_in_next_step(*world->clone()) == near(3));

  world->post({.kind = Request::Kind::spawn, .text = "obstacle: {state: [0, 9]}"});
  world->post({.kind = Request::Kind::set, .object = first, .text = "{goal_threshold: 0.2}"});
  CHECK(speed_in_next_step(*world) == near(3));
  world->reset({.keep_edits = true});
  CHECK(speed_in_next_step(*world) == near(3));

  // The keys get the values that they had, and must still win.
  world->post(
      {.kind = Request::Kind::set, .object = first, .text = "{vel_max: [1, 1], color: red}"});
  CHECK(speed_in_next_step(*world) == near(1));
  CHECK(to_pixel(world->object(0).color) == 0xFFFF0000);
  restored->reset();
  CHECK(speed_in_next_step(*restored) == near(1));
}

TEST_CASE("a typed edit that doesn't suit its object is refused") {
  const WorldPtr world = load(dashing_robot + "obstacle: {state: [0, 9]}");
  CHECK_THROWS_WITH(limit_speed(*world, -2), has("vel_min of -1 with a vel_max of -2"));
  CHECK_THROWS_WITH(limit_speed(*world, std::nan("")), has("vel_max of nan"));
  const std::array one{1.0};
  CHECK_THROWS_WITH(world->set_limits(first, one, one, one), has("takes 2 numbers for each"));
  CHECK_THROWS_WITH(world->set_limits(ObjectId{1}, one, one, one), has("is not driven"));
  CHECK_THROWS_WITH(world->set_color(first, {2, 0, 0}), has("each from 0 to 1"));
  CHECK_THROWS_WITH(world->write(first, "speed", one), has("no target channel 'speed'"));
}

/// Drives at its target speed, and adds up the time that its sub-steps take.
struct Cruise {
  Channel<double> speed, seconds;
  Channel<std::int32_t> gear, substeps;

  void build(Setup& setup) {
    speed = setup.target<double>("speed", 1, 0.25);
    gear = setup.target<std::int32_t>("gear");
    seconds = setup.state<double>("seconds");
    substeps = setup.state<std::int32_t>("substeps");
  }
  void update(const Control& control) const {
    for (std::size_t i = 0; i < control.size; ++i)
      control.command[0][control.objects[i]] = speed.of(control)[i][0];
  }
  void control(const Control& control) const {
    for (std::size_t i = 0; i < control.size; ++i) {
      seconds.of(control)[i][0] += control.dt;
      substeps.of(control)[i][0] = static_cast<std::int32_t>(control.substep) + 1;
    }
  }
  void measure(Metrics add) const {
    add("seconds", seconds[0][0]);
    add("substeps", substeps[0][0]);
  }
};

struct FourSubsteps {
  static constexpr bool has_substeps = true;
  static void integrate(Motion& motion) {
    for (std::size_t k = 0; k < 4; ++k) motion.control(k, motion.world().clock().dt / 4);
    motion.drive();
  }
  static void resolve(Motion& motion) { motion.collide(0); }
};

TEST_CASE("a controller turns a written target into a command, within the limits") {
  const auto host = host_with({controller<Cruise>("cruise", "Cruises")});
  const std::string text =
      "robot: {name: r, kinematics: diff, state: [0, 0, 0], controllers: [cruise]}";
  const WorldPtr world = load(*host, text);
  CHECK(speed_in_next_step(*world) == near(0.25));
  world->write(first, "speed", std::array{0.5});
  const WorldPtr restored = load(*host, text);
  restored->restore(world->save());
  CHECK(speed_in_next_step(*restored) == near(0.5));
  CHECK(speed_in_next_step(*world) == near(0.5));
  CHECK(speed_in_next_step(*world) == near(0.5));
  world->write(first, "speed", std::array{7.0});
  CHECK(speed_in_next_step(*world) == near(1));
  world->reset();
  CHECK(speed_in_next_step(*world) == near(0.25));

  CHECK_THROWS_WITH(world->write(first, "sped", std::array{1.0}), has("did you mean 'speed'?"));
  CHECK_THROWS_WITH(world->write(first, "seconds", std::array{1.0}), has("no target channel"));
  CHECK_THROWS_WITH(world->write(first, "speed", std::array{1.0, 2.0}), has("takes 1 numbers"));
  CHECK_THROWS_WITH(world->write(first, "gear", std::array{1.5}), has("whole numbers"));
}

TEST_CASE("a controller runs before each sub-step of the physics") {
  const auto host = host_with(
      {controller<Cruise>("cruise", "Cruises"), physics<FourSubsteps>("fine", "Has sub-steps")});
  for (const auto& [mode, substeps] : {std::pair("stop", 1), {"contact", 1}, {"fine", 4}}) {
    const WorldPtr world =
        load(*host, fmt::format("world: {{collision_mode: {}}}\n"
                                "robot: {{kinematics: diff, controllers: [cruise]}}",
                                mode));
    world->step(10);
    std::map<std::string, double> figures;
    world->metrics(
        [&](std::string_view name, double value) { figures[std::string(name)] = value; });
    CHECK(figures["seconds"] == near(1));
    CHECK(figures["substeps"] == substeps);
  }
}

/// Its last command is its speed along x.
struct LongArm {
  static constexpr Layout layout{.command = {Axis::other}, .more_commands = 299};
  static void move(const Drive& drive) {
    for (std::size_t i = 0; i < drive.size; ++i) drive.x[i] += drive.command[299][i] * drive.dt;
  }
};

TEST_CASE("a command may have hundreds of numbers, also in a state file") {
  const auto host = host_with({kinematics<LongArm>("arm", "Has many joints")});
  const std::string text =
      "robot: [{name: r, kinematics: arm, state: [0, 0, 0]}, {kinematics: diff, state: [0, 9]}]";
  const WorldPtr world = load(*host, text), restored = load(*host, text);
  std::vector<double> command(300, 0.5);
  command.back() = 9;
  drive(*world, "r", command);
  CHECK(speed_in_next_step(*world) == near(1));
  restored->restore(world->save());
  CHECK(restored->bodies().last_command[298][index_of(*restored, "r")] == 0.5);
  CHECK(restored->hash() == world->hash());
}

/// Notes when it read, and how long it was told that the last reading lies back.
struct Stopwatch {
  Channel<double> times;
  void build(Setup& setup) { times = setup.reading<double>("times", 2); }
  void sense(const Sensors& sensors) const {
    times.of(sensors)[0][0] = sensors.world.clock().time;
    times.of(sensors)[0][1] = sensors.dt;
  }
};

TEST_CASE("a sensor with a rate reads in the first step of each period, and holds its reading") {
  const auto host = host_with({sensor<Stopwatch>("stopwatch", "Notes the time")});
  for (const int rate : {1, 3, 4, 7, 10, 25}) {
    const WorldPtr world = load(
        *host, fmt::format("robot: {{name: r, sensors: [{{name: stopwatch, rate: {}}}]}}", rate));
    int last = 0;
    for (int step = 1; step <= 100; ++step) {
      world->step();
      const std::vector<double> times = reading(*world, "r", "times");
      CAPTURE(rate, step);
      if (step * rate / 10 > (step - 1) * rate / 10) {  // ten steps make a second
        REQUIRE(times[1] == near(0.1 * (step - last)));
        last = step;
      }
      REQUIRE(times[0] == near(0.1 * last));
    }
  }
}

}  // namespace
}  // namespace test
