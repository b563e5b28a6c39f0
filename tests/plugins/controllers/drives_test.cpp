#include "small_bases.hpp"

namespace test::rig {
namespace {

/// The room of roqsim's worlds.
const std::string rough_floor = "floor_friction: 2";

/// Where a constant velocity in its own frame takes a body from the origin.
Numbers end_of_arc(Vec2 velocity, double turn_rate, double seconds) {
  const double turn = turn_rate * seconds;
  const Vec2 end = 1 / turn_rate * rotate(velocity, {std::sin(turn), 1 - std::cos(turn)});
  return {end.x, end.y, turn};
}

Numbers true_pose(const World& world) {
  const Pose pose = pose_of(world, "r");
  return {pose.x, pose.y, pose.theta};
}

TEST_CASE("real wheeled robots drive as far and turn as much as in roqsim") {
  if (!has_shared()) return;
  struct Case {
    std::string model, physics;
    Numbers command;
    Vec2 end;
    double turn;
  };
  for (const Case& run : {Case{"turtlebot4", "", {0.15, 0.4}, {-0.24, 0.66}, 3.86},
                          {"clearpath_jackal", "", {0.5, 0.4}, {-0.40, 2.37}, 3.64},
                          {"husky_a200", "", {0.5, 0.4}, {0.90, 3.44}, 2.49},
                          {"frankie", ", timestep: 0.0005", {0.25, 0.15}, {1.80, 1.40}, 1.33}}) {
    const WorldPtr world = world_with(roqsim(run.model), rough_floor + run.physics);
    double turn = 0;
    for (int second = 0; second < 10; ++second) {
      run_for(*world, 1, run.command);
      turn += wrap_angle(pose_of(*world, "r").theta - turn);
    }
    CAPTURE(run.model, true_pose(*world));
    CHECK(length(pose_of(*world, "r").position() - run.end) < 0.05 * length(run.end));
    CHECK(turn == near(run.turn, 0.05 * run.turn));
  }
}

TEST_CASE("a bare diff_drive finds the wheels and sizes that real robots' makers give") {
  if (!has_shared()) return;
  struct Case {
    std::string model, left, right;
    double radius, separation;
  };
  for (const Case& robot :
       {Case{"turtlebot4", "left_wheel_joint", "right_wheel_joint", 0.03575, 0.233},
        {"clearpath_jackal", "rear_left_wheel_joint", "front_right_wheel_joint", 0.098, 0.37559},
        {"husky_a200", "front_left_wheel_joint", "rear_right_wheel_joint", 0.17775, 0.5708},
        {"frankie", "left_wheel_joint", "right_wheel_joint", 0.0625, 0.36}}) {
    CAPTURE(robot.model);
    const WorldPtr world =
        world_with(roqsim(robot.model) + (robot.model == "frankie" ? bent_elbow : "") +
                   ", manifest: false, kinematics: diff, controllers: [diff_drive]");
    run_for(*world, 0.5, {0.2, 0.5});
    const Multibody& base = body(*world);
    for (const auto& [name, side] : {std::pair(robot.left, -1), {robot.right, 1}}) {
      const auto motor = std::ranges::find(base.actuators(), name, [&](const ActuatorInfo& info) {
        return base.joints()[info.moved_joints.front()].name;
      });
      const double rate = (0.2 + side * 0.5 * robot.separation / 2) / robot.radius;
      CHECK(base.control(static_cast<std::size_t>(motor - base.actuators().begin())) ==
            near(rate, 1e-3 * rate));
    }
  }
}

TEST_CASE("diff_drive ramps each wheel, and inverts its law for the odometry") {
  const TempDir folder;
  // With its base fixed in the air, the wheels turn freely.
  const std::string lifted = cart(folder) + ", z: 1, base: fixed, kinematics: diff, controllers: ";
  const WorldPtr ramping = world_with(lifted + "[{name: diff_drive, wheel_accel_limit: 0.5}]");
  run_for(*ramping, 0.6, {0.4, 1});
  check_near({body(*ramping).control(0), body(*ramping).control(1)}, {0.2 / 0.1, -0.3 / 0.1},
             1e-6);  // the radius is measured in floats

  const WorldPtr world =
      world_with(lifted + "[{name: diff_drive, wheel_accel_limit: inf, slip_factor: 1.5}]");
  run_for(*world, 2, {0.4, 1});
  check_near({joint(*world, "a").velocity, joint(*world, "b").velocity}, {1, -7}, 1e-6);
  check_near(channel(*world, "odometry"), end_of_arc({0.4, 0}, 1, 2), 1e-3);
  check_near(channel(*world, "odometry_twist"), {0.4, 0, 1}, 1e-6);
  check_near(true_pose(*world), {0, 0, 0}, 0);
}

TEST_CASE("diff_drive drives by velocity servos or torque motors, and ignores a teleport") {
  const TempDir folder;
  for (const char* actuator : {R"(velocity kv="5")", "motor"}) {
    CAPTURE(actuator);
    const WorldPtr world =
        world_with(cart(folder, actuator) +
                   ", kinematics: diff, controllers: [{name: diff_drive, wheel_accel_limit: inf}]");
    run_for(*world, 4, {0.3, 0.5});
    check_near(true_pose(*world), end_of_arc({0.3, 0}, 0.5, 4), 0.05);
    check_near(channel(*world, "odometry"), true_pose(*world), 0.03);

    run_for(*world, 0.5);
    const Numbers odometry = channel(*world, "odometry");
    world->set_pose(robot_id(*world), {5, 5, 0});
    run_for(*world, 0.1);
    check_near(channel(*world, "odometry"), odometry, 1e-3);
  }
}

TEST_CASE("a TurtleBot 4 navigates round an obstacle to its goal") {
  if (!has_shared()) return;
  const WorldPtr world = world_with(
      roqsim("turtlebot4") + ", goal: [3, 0], behavior: navigate", rough_floor,
      "obstacle: {shape: {name: rectangle, length: 0.4, width: 1.5}, state: [1.5, 0, 0]}");
  while (!world->done() && world->clock().time < 40) world->step();
  CHECK(has_flag(*world, "r", flag::arrived));
  CHECK_FALSE(has_flag(*world, "r", flag::ever_collided));
}

TEST_CASE("omni_drive follows an arc sideways, however its base is pushed") {
  const TempDir folder;
  for (const Push push : {Push::planar_joints, Push::free_joint, Push::site}) {
    CAPTURE(push);
    const WorldPtr world =
        world_with(mecanum(folder, push) + ", kinematics: omni_angular, controllers: [omni_drive]");
    run_for(*world, 3, {0.3, 0.2, 0.8});
    // The servos lag by 5 ms.
    check_near(true_pose(*world), end_of_arc({0.3, 0.2}, 0.8, 3), 0.005);
    check_near(channel(*world, "odometry"), true_pose(*world), 1e-9);
    check_near(channel(*world, "odometry_twist"), {0.3, 0.2, 0.8}, 0.002);
    const double turning = (0.2 + 0.15) * 0.8;
    check_near({joint(*world, "fl").velocity, joint(*world, "fr").velocity,
                joint(*world, "rl").velocity, joint(*world, "rr").velocity},
               {(0.1 - turning) / 0.05, (0.5 + turning) / 0.05, (0.5 - turning) / 0.05,
                (0.1 + turning) / 0.05},
               1e-3);
  }
}

TEST_CASE("omni_drive keeps to its limits, at any heading and with kinematics that can't turn") {
  const TempDir folder;
  const WorldPtr world = world_with(
      mecanum(folder, Push::planar_joints) +
      ", kinematics: omni, controllers: [{name: omni_drive, max_speed: 0.5, accel_limit: 1}]");
  world->set_pose(robot_id(*world), {0, 0, pi / 2});
  run_for(*world, 2, {0.6, 0.8});
  // At a top speed v, the ramp costs v^2 / 2a.
  check_near(true_pose(*world), {-(0.8 - 0.08), 0.6 - 0.045, pi / 2}, 0.003);
}

TEST_CASE("drives say what they can't use") {
  const TempDir folder;
  const std::string two_wheels = cart(folder), four_wheels = mecanum(folder, Push::free_joint);
  const auto refusal = [&](const std::string& list) {
    return refusal_of(two_wheels + ", kinematics: diff, controllers: [" + list + "]");
  };
  CHECK_THAT(refusal("diff_drive, {name: joints, joints: [a]}"),
             has("cart.xml") && has("'motor_a'") && has("diff_drive") && has("joints"));
  CHECK_THAT(refusal("{name: diff_drive, left: [c]}"), has("cart.xml has no joint 'c'"));
  CHECK_THAT(refusal("{name: diff_drive, left: [b]}"), has("on both sides"));
  CHECK_THAT(refusal("{name: diff_drive, left: [b], right: [a]}"), has("swap them"));
  CHECK_THAT(refusal("omni_drive"), has("cart.xml has 0 actuators that move its base"));
  CHECK_THAT(refusal("joints"), has("name the ones to hold in 'joints'"));
  CHECK_THAT(refusal_of(example_arm + ", kinematics: diff, controllers: [diff_drive]"),
             has("arm.xml") && has("name them in 'left' and 'right'"));
  CHECK_THAT(refusal_of(two_wheels + ", kinematics: acker, controllers: [diff_drive]"),
             has("can't follow the commands of the kinematics 'acker'"));
  CHECK_THAT(refusal_of(four_wheels + ", kinematics: holonomic, controllers: [omni_drive]"),
             has("can't follow the commands of the kinematics 'holonomic'"));
  CHECK_THAT(refusal_of(two_wheels + ", controllers: [diff_drive]"),
             has("use one such as 'diff'") && !has("; fix it"));
  CHECK_THAT(
      warnings_of(world_text(two_wheels + ", kinematics: omni_angular, controllers: [diff_drive]")),
      has("follows only part of the commands"));
}

}  // namespace
}  // namespace test::rig
