#include "rig.hpp"

namespace test::rig {
namespace {

const std::string panda_pose = "[0.3, -0.5, 0.2, -2, 0.1, 1.6, 0.7]";

/// Three separate rotors of 0.1 kg m^2, with one kind of actuator each. Only the last, whose 1 kg
/// lies 0.2 m from a level axis, feels gravity.
std::string rotors(const TempDir& folder) {
  return "model_file: " + folder.write("rotors.xml", R"(<mujoco>
<compiler angle="radian"/>
<worldbody><body name="stand"><geom size="0.02" pos="0 0 0.02"/>
  <body pos="0 1 1"><joint name="servo" range="-1 2"/>
    <inertial pos="0 0 0" mass="1" diaginertia="0.1 0.1 0.1"/></body>
  <body pos="0 2 1"><joint name="spinner"/>
    <inertial pos="0 0 0" mass="1" diaginertia="0.1 0.1 0.1"/></body>
  <body pos="0 3 1"><joint name="lever" axis="0 1 0"/>
    <inertial pos="0.2 0 0" mass="1" diaginertia="0.06 0.06 0.06"/></body>
</body></worldbody>
<actuator><position joint="servo" kp="400" kv="12"/><velocity joint="spinner" kv="10" gear="2"/>
  <motor name="motor" joint="lever" gear="2" ctrlrange="-3 3"/></actuator>
</mujoco>)");
}

TEST_CASE("a held Panda carries its weight and sags as in MuJoCo") {
  if (!has_shared()) return;
  const std::string start = "home: [0, 0, 0, -1.6, 0, 1.6, 0]";
  const WorldPtr world = world_with(fmt::format(
      "{}, {}, controllers: [{{name: joints, target: {}}}]", roqsim("panda"), start, panda_pose));
  run_for(*world, 3);
  CHECK(frame(*world, "hand").position.z == near(0.6522, 1e-4));
  CHECK(joint(*world, "joint4").effort == near(body(*world).bias_force(3), 1e-4));
  // Its servo gives 3500 N m for each radian.
  CHECK(channel(*world, "joint_errors")[3] == near(joint(*world, "joint4").effort / 3500, 1e-6));

  const WorldPtr unsagged = world_with(roqsim("panda") + ", home: " + panda_pose);
  CHECK(body(*unsagged).bias_force(1) == near(-11.724, 1e-3));
  CHECK(body(*unsagged).bias_force(3) == near(21.681, 1e-3));
}

TEST_CASE("joints takes the arm, and leaves fingers and wheels, in any order of the list") {
  if (!has_shared()) return;
  const std::string seven = "joint1 joint2 joint3 joint4 joint5 joint6 joint7";
  for (const char* list :
       {"[joints, diff_drive, gripper]", "[gripper, diff_drive, joints]", "[joints]"}) {
    CAPTURE(list);
    CHECK(
        controlled(*world_with(fmt::format("{}, manifest: false, kinematics: diff, controllers: {}",
                                           roqsim("frankie") + bent_elbow, list))) == seven);
  }
  CHECK(channel(*world_with(panda_urdf + ", controllers: [joints]"), "joint_targets").size() == 7);
  const WorldPtr on_rail = world_with(roqsim("ur5e") + ", rail: {range: [0, 2]}");
  REQUIRE(channel(*on_rail, "joint_targets").size() == 7);
  write(*on_rail, "joint_targets", {5, none, -1, none, none, none, none});
  run_for(*on_rail, 4);
  CHECK(body(*on_rail).joint(0).position == near(2, 0.01));
}

TEST_CASE("joints drives any kind of actuator to a target within the joint's range") {
  const TempDir folder;
  const WorldPtr world =
      world_with(rotors(folder) + ", controllers: [{name: joints, gravity_compensation: true}]");
  write(*world, "joint_targets", {7, 7, 0.5});
  run_for(*world, 2);
  check_near(channel(*world, "joint_setpoints"), {2, 7, 0.5}, 0);
  check_near(channel(*world, "joint_errors"), {0, 0, 0}, 1e-6);
  CHECK(joint(*world, "spinner").position == near(7, 1e-6));

  write(*world, "joint_targets", {-infinity, infinity, none});
  world->step();
  check_near(channel(*world, "joint_setpoints"), {-1, 7, 0.5}, 0);
  world->reset();
  check_near(channel(*world, "joint_setpoints"), {0, 0, 0}, 0);
}

TEST_CASE("a torque motor gets the clipped PD law") {
  const TempDir folder;
  const WorldPtr world =
      world_with(rotors(folder) + ", controllers: [{name: joints, joints: [motor], kp: 20, kd: 3}]",
                 "timestep: 0.02");
  run_for(*world, 0.1);
  const JointState before = joint(*world, "lever");
  world->step();
  CHECK(joint(*world, "lever").effort == near(-20 * before.position - 3 * before.velocity));
  run_for(*world, 4);
  const double angle = joint(*world, "lever").position;
  CHECK(20 * angle == near(0.2 * 9.81 * std::cos(angle), 1e-6));
  write(*world, "joint_targets", {-2});
  world->step();
  CHECK(joint(*world, "lever").effort == near(-6));
}

TEST_CASE("a velocity command lapses unless it is repeated") {
  const TempDir folder;
  const WorldPtr world = world_with(rotors(folder) + ", controllers: [joints]");
  write(*world, "joint_velocities", {0.4, -1, none});
  run_for(*world, 0.2);
  check_near(channel(*world, "joint_setpoints"), {0.08, -0.2, 0}, 1e-12);
  write(*world, "joint_velocities", {none, -1, none});
  run_for(*world, 1);
  check_near(channel(*world, "joint_setpoints"), {0.4 * 0.5, -0.7, 0}, 1e-12);

  // It stops at the joint's end, and leaves it at once.
  write(*world, "joint_velocities", {100, none, none});
  run_for(*world, 0.2);
  write(*world, "joint_velocities", {-1, none, none});
  run_for(*world, 0.1);
  CHECK(channel(*world, "joint_setpoints")[0] == near(1.9));
}

TEST_CASE("a trajectory is cubic with velocities, and else straight") {
  const TempDir folder;
  // Hermite curves through points of the cubic t^3 - t^2 are that cubic.
  const WorldPtr world = world_with(rotors(folder) + R"(, controllers: [{name: joints, trajectory: [
      {time: 0.5, positions: [-0.125, 1, .nan], velocities: [-0.25, .nan, .nan]},
      {time: 1.5, positions: [1.125, -2, .nan], velocities: [3.75, .nan, .nan]}]}])");
  for (int step = 1; step <= 90; ++step) {
    world->step();
    const double t = std::min(world->clock().time, 1.5);
    check_near(channel(*world, "joint_setpoints"),
               {t * t * t - t * t, t < 0.5 ? 2 * t : 2.5 - 3 * t, 0}, 1e-9);
    CHECK(channel(*world, "trajectory_time_left")[0] == near(1.5 - t));
    CHECK(channel(*world, "joint_errors")[0] == near(1.125 - joint(*world, "servo").position));
  }
}

TEST_CASE("of targets, velocities and trajectories, the last wins for each joint") {
  const TempDir folder;
  const WorldPtr world = world_with(rotors(folder) + ", controllers: [joints]");
  write_trajectory(*world, {1, 1, 1, 1, none, none, none});
  run_for(*world, 0.4);
  write(*world, "joint_targets", {-0.5, none, none});
  write(*world, "joint_velocities", {none, -0.2, none});
  run_for(*world, 1);
  check_near(channel(*world, "joint_setpoints"), {-0.5, 0.3, 1}, 1e-9);

  write(*world, "joint_velocities", {1, 1, none});
  run_for(*world, 0.1);
  write_trajectory(*world, {0.2, 0, none, none, none, none, none});
  run_for(*world, 0.1);
  check_near(channel(*world, "joint_setpoints"), {-0.2, 0.5, 1}, 1e-9);

  set(*world, "{controllers: [{name: joints, target: [0.7, .nan, 0]}]}");
  run_for(*world, 1);
  check_near(channel(*world, "joint_setpoints"), {0.7, 0.8, 0}, 1e-9);
  // Other edits don't bring that target back.
  write(*world, "joint_targets", {0.1, none, none});
  world->step();
  set(*world, "{controllers.0.velocity_timeout: 1}");
  world->step();
  CHECK(channel(*world, "joint_setpoints")[0] == 0.1);
}

TEST_CASE("several joints controllers share a robot, each with its own channels") {
  const TempDir folder;
  const WorldPtr world = world_with(
      rotors(folder) + ", controllers: [joints, {name: joints, joints: [spinner], prefix: fan_}]");
  CHECK(controlled(*world) == "servo lever");
  write(*world, "fan_joint_targets", {1});
  run_for(*world, 1);
  CHECK(joint(*world, "spinner").position == near(1, 1e-4));
}

TEST_CASE("mistakes in joints name the file and the thing") {
  const TempDir folder;
  const std::string model = rotors(folder);
  const auto refusal = [&](const std::string& list) {
    return refusal_of(model + ", controllers: [" + list + "]");
  };
  for (const auto& [list, thing] : std::initializer_list<std::pair<std::string, std::string>>{
           {"{name: joints, joints: [servo, elbow]}", "no joint 'elbow'"},
           {"{name: joints, joints: [lever, motor]}", "listed twice"},
           {"{name: joints, target: [1, 2]}", "2 numbers for the 3 joints"},
           {"{name: joints, trajectory: [{time: 1, positions: [1]}]}",
            "'trajectory.0.positions' has 1 numbers"},
           {"{name: joints, joints: [lever]}, {name: joints, joints: [lever], prefix: b}",
            "'motor'"}})
    CHECK_THAT(refusal(list), has("w.yaml:3") && has("rotors.xml") && has(thing));
  CHECK_THAT(refusal("{name: joints, kp: [1, 2]}"),
             has("w.yaml:3") && has("one number or a list of 3"));
  CHECK_THAT(refusal("joints, {name: joints, joints: [lever]}"), has("its own 'prefix'"));
  CHECK_THAT(refusal("{name: joints, joints: [lever], trajectory: [{time: 1, positions: [1]}, "
                     "{time: 1, positions: [2]}]}"),
             has("point 1 must come later"));
  CHECK_THAT(error_of("robot: {kinematics: diff, controllers: [joints]}"), has("needs 3D physics"));

  const WorldPtr world = world_with(model + ", controllers: [joints]");
  CHECK_THROWS_WITH(write(*world, "joint_targets", {1}), has("takes 3 numbers"));
  write_trajectory(*world, {-1, 0, 0, 0});
  CHECK_THROWS_WITH(world->step(), has("joint_trajectory of 'r', point 0 needs a finite time"));
}

}  // namespace
}  // namespace test::rig
