// No avoidance behavior rams what can't move, with or without its safeguards.
#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const std::array avoiders{"orca",
                          "rvo",
                          "sfm",
                          "navigate",
                          "{name: navigate, avoid: orca}",
                          "{name: navigate, avoid: rvo}",
                          "{name: navigate, avoid: sfm}"};

/// A stranger's system, which holds one robot still and tells nobody.
struct Clamp {
  static void limit(const Commands& commands) {
    const Index held = commands.world.find("parked");
    for (std::size_t k = 0; k < commands.command.count; ++k) commands.command[k][held] = 0;
  }
};

void check_passes(Simulation& world) {
  for (int step = 0; step < 600 && !has_flag(world, "mover", flag::arrived); ++step) world.step();
  CHECK(has_flag(world, "mover", flag::arrived));
  CHECK_FALSE(has_flag(world, "mover", flag::ever_collided));
}

TEST_CASE("a robot goes round one that can't move, whatever the reason") {
  struct Reason {
    const char *keys, *rest;
  };
  const std::array reasons{
      Reason{"goal: [5, 9]", "plugins: [{name: battery, initial: 0, robots: [parked]}]"},
      Reason{"goal: [5, 9]",
             "plugins: [{name: battery, initial: 30, charge_rate: 0.01, robots: [parked], "
             "places: [[5, 5, 1]]}]"},
      Reason{"goal: [5, 9]", "plugins: [clamp]"},
      Reason{"goal: [5, 9]",
             "plugins: [clamp, {name: command_noise, sigma_v: 0.01, sigma_omega: 0.01}]"},
      Reason{"goal: [5, 9], vel_min: [0, 0], vel_max: [0, 0]", ""},
      Reason{"goal: [5, 9]", "obstacle: {shape: {radius: 0.05}, state: [5.1, 5.15]}"}};
  const auto host = host_with({system<Clamp>("clamp", "Holds the robot named parked")});
  for (const char* kinematics : {"diff", "omni", "diff_lag", "holonomic"}) {
    for (const char* behavior : avoiders) {
      for (const Reason& reason : reasons) {
        for (const double y : {5.0, 5.3}) {
          const std::string text = fmt::format(
              "robot:\n"
              "  - &robot {{name: mover, kinematics: {}, shape: {{radius: 0.25}}, behavior: {}, "
              "state: [1, 5, 0], goal: [9, 5]}}\n"
              "  - {{<<: *robot, name: parked, state: [5, {}, 0], {}}}\n{}",
              kinematics, behavior, y, reason.keys, reason.rest);
          CAPTURE(text);
          const WorldPtr world = load(*host, text, {.on_warning = discard});
          check_passes(*world);
          CHECK(length(pose_of(*world, "parked").position() - Vec2{5, y}) < 0.11);
        }
      }
    }
  }
}

TEST_CASE("a robot goes round a parked car, a row of idle robots and one beside a wall") {
  for (const char* kinematics : {"diff", "omni"}) {
    for (const char* behavior : avoiders) {
      for (const char* others :
           {"{kinematics: acker, shape: {name: rectangle, length: 1.4, width: 0.7, wheelbase: "
            "0.9}, state: [5, 4.5, 1.57, 0]}",
            "{number: 3, kinematics: diff, shape: {radius: 0.25}, state: [[5, 4.3], [5, 5], [5, "
            "5.7]]}",
            "{kinematics: diff, shape: {radius: 0.25}, state: [4, 5], goal: [5, 5], behavior: "
            "dash}",
            "[{kinematics: diff, shape: {radius: 0.6}, state: [5, 5.1]}, {shape: {name: "
            "linestring, vertices: [[4.5, 4.2], [5.5, 4.2]]}, state: [0, 0]}]"}) {
        const std::string text = fmt::format(
            "robot: {{name: mover, kinematics: {}, shape: {{radius: 0.25}}, behavior: {}, "
            "state: [1, 5, 0], goal: [9, 5]}}\nobstacle: {}",
            kinematics, behavior, others);
        CAPTURE(text);
        check_passes(*load(text));
      }
    }
  }
}

TEST_CASE("a robot whose goal is taken by a parked one stops short of it") {
  for (const char* behavior : {"orca", "rvo", "sfm", "navigate"}) {
    for (const char* keys :
         {"kinematics: diff", "kinematics: diff, acce: [0.5, 3]",
          "kinematics: omni, acce: [0.5, 0.5]", "kinematics: diff_lag", "kinematics: acker"}) {
      CAPTURE(behavior, keys);
      const WorldPtr world = load(fmt::format(
          "robot: {{name: mover, {}, shape: {{radius: 0.25}}, behavior: {}, state: [1, 5, 0], "
          "goal: [5, 5]}}\nobstacle: {{kinematics: diff, shape: {{radius: 0.25}}, state: [5, 5]}}",
          keys, behavior));
      world->step(300);
      CHECK_FALSE(has_flag(*world, "mover", flag::ever_collided));
    }
  }
}

TEST_CASE("a state that 1.0.0 wrote of crowds and batteries opens whole, and goes on") {
  const fs::path folder = source_dir / "tests/plugins/behaviors";
  const std::string state = read(folder / "v1.state");
  const WorldPtr world = make_host()->load({.path = (folder / "v1.yaml").string()});
  world->restore(state);
  CHECK(world->clock().step == 30);
  const auto charge_of = [&](const char* name) {
    return Channel<double>(world->channel("battery"))[index_of(*world, name)][0];
  };
  CHECK(charge_of("first") == near(38));
  CHECK(world->bodies().goal_x[index_of(*world, "first")] == 12);  // the charger
  world->step(600);
  CHECK(world->robot_counts().arrived == 6);
  CHECK(world->robot_counts().collided == 0);
  CHECK(charge_of("second") > 0);
}

}  // namespace
}  // namespace test
