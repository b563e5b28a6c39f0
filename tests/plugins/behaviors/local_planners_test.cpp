#include "support/json.hpp"
#include "support/navigation.hpp"

namespace test {
namespace {

constexpr std::array local_planners{"rpp", "dwa", "{name: mppi, rollouts: 200}"};

std::string driven_by(std::string_view local) {
  return fmt::format("behavior: {{name: navigate, local: {}}}", local);
}

TEST_CASE("a long robot goes lengthways through a door that its turning circle doesn't fit",
          "[slow]") {
  for (const char* const local : local_planners) {
    CAPTURE(local);
    check_arrival(*load(fmt::format(
        "obstacle: [{}, {}]\nrobot: {{kinematics: diff, shape: {{name: rectangle, length: 1.4, "
        "width: 0.4}}, state: [2, 3, 1.5], goal: [8, 7], {}}}",
        block({5, -1}, {5.2, 4.7}), block({5, 5.3}, {5.2, 11}), driven_by(local))));
  }
}

TEST_CASE("a car backs into a bay, and stops at its goal's heading") {
  for (const char* const local : local_planners) {
    CAPTURE(local);
    const WorldPtr world = load(fmt::format(
        "obstacle: [{}, {}, {}]\nrobot: {{kinematics: acker, shape: {{name: rectangle, length: "
        "1.4, width: 0.7, wheelbase: 0.9}}, state: [1, 6, 0, 0], goal: [5, 1, 1.5708], "
        "arrive_mode: state, {}}}",
        block({3, 0}, {4.3, 2.2}), block({5.7, 0}, {7, 2.2}), block({4.3, 0}, {5.7, 0.3}),
        driven_by(local)));
    double least_speed = 0;
    while (!world->done() && world->clock().time < 100) {
      world->step();
      const Bodies& bodies = world->bodies();
      least_speed = std::min(least_speed, dot({bodies.vx[0], bodies.vy[0]}, bodies.heading(0)));
    }
    check_arrival(*world, 100);
    CHECK(least_speed < -0.1);
    CHECK(world->bodies().theta[0] == near(pi / 2, 0.1));
  }
}

TEST_CASE("a robot with weak brakes stops in time for a goal before a wall") {
  for (const char* const local : local_planners) {
    CAPTURE(local);
    const WorldPtr world = load(fmt::format(
        "world: {{width: 30}}\nobstacle: [{}]\nrobot: {{kinematics: diff, shape: {{radius: 0.2}}, "
        "state: [1, 5, 0], goal: [25, 5], vel_max: [3, 1], acce: [0.5, 1], {}}}",
        block({25.5, 0}, {26, 10}), driven_by(local)));
    check_arrival(*world);
    // At its limits it takes 6 s to speed up, 2 s for the next 6 m, and 6 s to stop.
    CHECK(world->clock().time < 1.3 * 14);
    world->step(100);
    CHECK(!world->bodies().is(0, flag::ever_collided));
  }
}

TEST_CASE("local planners keep clear of a mover that doesn't look, wherever it would meet them") {
  for (const char* const local : local_planners) {
    for (const double lead : {-0.6, -0.2, 0.2, 0.6}) {
      CAPTURE(local, lead);
      check_arrival(*load(fmt::format(
          "obstacle: {{kinematics: omni, shape: {{radius: 0.3}}, state: [5, {}, 0], goal: [5, 20], "
          "behavior: dash}}\nrobot: {{kinematics: diff, shape: {{radius: 0.25}}, state: [1, 5, 0], "
          "goal: [9, 5], {}}}",
          1 + lead, driven_by(local))));
    }
  }
}

/// Its turn rate comes first, and it has no `command_for`.
struct Swapped {
  static constexpr Layout layout{.command = {Axis::turn_rate, Axis::forward}};

  void move(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      drive.x[i] += drive.command[1][i] * drive.cos[i] * drive.dt;
      drive.y[i] += drive.command[1][i] * drive.sin[i] * drive.dt;
      drive.theta[i] += drive.command[0][i] * drive.dt;
    }
  }
};

TEST_CASE("local planners drive a stranger's kinematics by its rollouts alone") {
  const auto host = host_with({kinematics<Swapped>("swapped", "For a test")});
  for (const char* const local : local_planners) {
    CAPTURE(local);
    check_arrival(*load(
        *host, fmt::format("obstacle: {{state: [5, 5]}}\nrobot: {{kinematics: swapped, shape: "
                           "{{radius: 0.2}}, state: [1, 5, 3], goal: [9, 5], {}}}",
                           driven_by(local))));
  }
}

TEST_CASE("local planners give the same bits on any threads and instruction set, and in a clone",
          "[threads]") {
  for (const char* const local : local_planners) {
    CAPTURE(local);
    const std::string text = fmt::format(
        "obstacle: {{state: [5, 5]}}\nrobot: {{number: 5, distribution: {{name: circle, radius: "
        "3}}, "
        "kinematics: diff, shape: {{name: rectangle, length: 0.5, width: 0.3}}, {}}}",
        driven_by(local));
    const WorldPtr first = load(text, {.threads = 1});
    first->step(10);
    const WorldPtr twin = first->clone();
    first->step(10);
    twin->step(10);
    CHECK(twin->hash() == first->hash());
    for_each_target([&] {
      const WorldPtr other = load(text, {.threads = 3});
      other->step(20);
      CHECK(other->hash() == first->hash());
    });
  }
}

TEST_CASE("the cars and the walker that used to fail get past") {
  if (!has_shared()) return;
  const fs::path faults = shared_dir / "faults";
  for (const char* const name : {"car_circles_goal", "car_hits_obstacle", "car_rvo_hits_disc"}) {
    CAPTURE(name);
    CHECK(sim_json({"run", faults / (std::string(name) + ".yaml")})["status"] == "Arrived");
  }
  const WorldPtr world = load(read(faults / "walker_hits_parked_car.yaml"));
  world->step(200);
  CHECK(world->robot_counts().collided == 0);
  CHECK(length(world->bodies().position(1) - Vec2{5.6, 9}) < 0.3);
}

TEST_CASE("each local planner scores 0.48 on a sample of BARN", "[slow]") {
  if (!has_shared()) return;
  for (const char* const local : {"rpp", "dwa", "mppi"}) {
    succeeds(run({shared_dir / "bench/barn", sim_path, "--every", "21", "--at-least", "0.48",
                  "--behavior", fmt::format("{{name: navigate, map: sensed, local: {}}}", local)}));
  }
}

}  // namespace
}  // namespace test
