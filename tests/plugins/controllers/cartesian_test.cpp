#include <paddock/rotation.hpp>

#include "rig.hpp"

namespace test::rig {
namespace {

const std::string panda_home = ", home: [0, -0.3, 0, -2.2, 0, 1.9, 0.785]";
const std::string ur5e_home = ", home: [0.5, -1.2, 1, -1.4, -1.57, 0.3]";

std::string ur5e_with_robotiq() {
  return roqsim("ur5e") + ur5e_home + ", attach: [{" + roqsim("robotiq_2f85") +
         ", site: attachment_site}]";
}

/// A ball of 1 kg, with a radius of 0.05 m, on slides along x and z. It starts at (0, 0, 0.3).
std::string probe(const TempDir& folder) {
  return "model_file: " + folder.write("probe.xml", R"(<mujoco>
<worldbody><body name="stand"><geom size="0.02" pos="-1 0 0.02"/>
  <body name="carriage" pos="0 0 0.3"><joint name="x" type="slide" axis="1 0 0"/>
    <inertial pos="0 0 0" mass="1" diaginertia="0.1 0.1 0.1"/>
    <body name="ball"><joint name="z" type="slide" axis="0 0 1"/>
      <geom size="0.05" mass="1"/></body></body>
</body></worldbody>
<actuator><position joint="x" kp="5000" kv="200"/><position joint="z" kp="5000" kv="200"/></actuator>
</mujoco>)");
}

/// Its face is at x = 0.25.
const std::string near_wall =
    "obstacle: {shape: {name: rectangle, length: 0.1, width: 1}, height: 1, state: [0.3, 0, 0]}";

Numbers numbers_of(const Pose3& pose) {
  const std::array<double, 7> numbers = to_numbers(pose);
  return {numbers.begin(), numbers.end()};
}

TEST_CASE("cartesian brings the tools of real arms to a pose") {
  if (!has_shared()) return;
  const std::string all = ", controllers: [joints, gripper, {name: cartesian, site: tool_site}]";
  const std::vector<std::pair<std::string, std::string>> arms{
      {roqsim("panda") + panda_home + ", controllers: [joints, gripper, cartesian]", "link7"},
      {roqsim("panda") + panda_home +
           ", manifest: false, controllers: [{name: cartesian, site: hand}]",
       "hand"},
      {panda_urdf + panda_home +
           ", controllers: [{name: cartesian, site: panda_hand}, gripper, joints]",
       "panda_hand"},
      {ur5e_with_robotiq() + all, "tool_site"},
      {roqsim("ur5e") + ", rail: {}, home: [0, 0.5, -1.2, 1, -1.4, -1.57, 0.3], controllers: "
                        "[{name: cartesian, site: tool_site}]",
       "tool_site"},
      {roqsim("frankie") + ", controllers: [{name: cartesian, site: hand}]", "hand"}};
  for (const auto& [robot, tool] : arms) {
    CAPTURE(robot);
    const WorldPtr world = world_with(robot);
    Pose3 goal = frame(*world, tool);
    goal.position = goal.position + Vec3{0.05, 0.08, -0.06};
    goal.rotation = from_rpy(0.2, -0.1, 0.4) * goal.rotation;
    write(*world, "cartesian_target", numbers_of(goal));
    run_for(*world, 4);
    const Pose3 reached = frame(*world, tool);
    const double distance = length3(reached.position - goal.position);
    const double angle = length3(rotation_vector(reached.rotation * goal.rotation.inverse()));
    CHECK(distance < 1e-3);
    CHECK(angle < 2e-3);
    check_near(channel(*world, "cartesian_error"), {distance, angle}, 1e-12);
    CHECK(channel(*world, "tool_pose") == numbers_of(reached));
  }
}

TEST_CASE("the tool goes straight at its top speed, and then closes in exponentially") {
  const TempDir folder;
  const WorldPtr world =
      world_with(probe(folder) + ", controllers: [{name: cartesian, target: [0.3, 0, 0.7]}]",
                 "gravity: [0, 0, 0]");
  CHECK(channel(*world, "cartesian_error")[0] == near(0.5));
  run_for(*world, 2);
  const Vec3 velocity{joint(*world, "x").velocity, 0, joint(*world, "z").velocity};
  check_near({velocity.x, velocity.z}, {0.06, 0.08}, 1e-4);

  // The servos lag by kv / kp = 0.04 s and half a period, so the pole solves s (1 - lag s) = 2.
  run_for(*world, 3.5);
  const double earlier = channel(*world, "cartesian_error")[0];
  run_for(*world, 1);
  constexpr double lag = 0.045;
  const double pole = (1 - std::sqrt(1 - 8 * lag)) / (2 * lag);
  CHECK(std::log(earlier / channel(*world, "cartesian_error")[0]) == near(pole, 0.02));
}

TEST_CASE("cartesian and joints hand the arm to each other, in either order") {
  const TempDir folder;
  for (const char* list : {"[joints, cartesian]", "[cartesian, joints]"}) {
    CAPTURE(list);
    const WorldPtr world = world_with(probe(folder) + ", controllers: " + list);
    write_trajectory(*world, {10, -1, 1, none, none});
    run_for(*world, 1);
    write(*world, "cartesian_target", {0, none, 0.4, none, none, none, none});
    run_for(*world, 4);
    check_near(channel(*world, "tool_pose"), {0, 0, 0.4}, 1e-3);
    CHECK(channel(*world, "trajectory_time_left")[0] == 0);

    write(*world, "cartesian_target", {1, 0, 1, 1, 0, 0, 0});
    run_for(*world, 0.5);
    const double height = channel(*world, "joint_setpoints")[1];
    write(*world, "joint_targets", {-0.2, none});
    run_for(*world, 1);
    check_near(channel(*world, "joint_setpoints"), {-0.2, height}, 0);
  }
}

TEST_CASE("admittance approaches at force over damping, and presses a wall with that force") {
  const TempDir folder;
  const WorldPtr world = world_with(
      probe(folder) + ", controllers: [joints, {name: cartesian, wrench: [6, 0, 0, 0, 0, 0]}]", "",
      near_wall);
  run_for(*world, 2);
  CHECK(joint(*world, "x").velocity == near(6.0 / 80, 1e-4));
  CHECK(joint(*world, "z").velocity == near(0, 1e-4));
  run_for(*world, 3);
  CHECK(joint(*world, "x").position == near(0.2, 1e-3));
  CHECK(joint(*world, "x").effort == near(6, 0.01));
  CHECK(channel(*world, "tool_wrench")[0] == near(6, 0.01));

  write(*world, "wrench_target", {20, none, none, none, none, none});
  run_for(*world, 2);
  CHECK(joint(*world, "x").effort == near(20, 0.01));
  write(*world, "cartesian_target", {0.1, 0, 0.3, none, none, none, none});
  run_for(*world, 4);
  check_near(channel(*world, "tool_pose"), {0.1, 0, 0.3}, 1e-3);
}

TEST_CASE("an admittance with stiffness is a spring, which the tool's weight can load") {
  const TempDir folder;
  const WorldPtr world = world_with(probe(folder) + R"(, controllers: [{name: cartesian,
      wrench: [10, 0, 0, 0, 0, 0], stiffness: [200, 0, 400, 0, 0, 0], subtract_weight: false}])");
  run_for(*world, 5);
  check_near(channel(*world, "tool_pose"), {10.0 / 200, 0, 0.3 - 9.81 / 400}, 1e-5);
}

TEST_CASE("a UR5e presses its Robotiq on a table with the wanted force") {
  if (!has_shared()) return;
  const WorldPtr world = world_with(
      ur5e_with_robotiq() +
          ", controllers: [{name: cartesian, site: pinch, wrench: [0, 0, -10, 0, 0, 0]}]",
      "", "obstacle: {shape: {radius: 0.2}, height: 0.35, state: [-0.5, -0.42, 0]}");
  CHECK(body(*world).joints().size() == 14);
  CHECK(body(*world).actuators().size() == 7);
  const Vec3 flange = frame(*world, "attachment_site").position;
  check_near({flange.x, flange.y, flange.z}, {-0.49855, -0.42434, 0.53949}, 1e-5);
  run_for(*world, 3);
  for (int step = 0; step < 25; ++step) {
    world->step();
    check_near(channel(*world, "tool_wrench"), {0, 0, -10}, 0.2);
    CHECK_FALSE(world->service<Physics3d>()->touches().empty());
  }
}

TEST_CASE("mistakes in cartesian name the file and the thing") {
  if (!has_shared()) return;
  const TempDir folder;
  const std::string model = probe(folder);
  const auto refusal = [&](const std::string& keys) {
    return refusal_of(model + ", controllers: [{name: cartesian, " + keys + "}]");
  };
  CHECK_THAT(refusal("site: tip"), has("w.yaml:3") && has("probe.xml has no site or link 'tip'"));
  CHECK_THAT(refusal("site: stand"), has("no driven joint") && has("probe.xml"));
  CHECK_THAT(refusal("site: carriage, joints: [z]"), has("'z'") && has("doesn't move 'carriage'"));
  CHECK_THAT(refusal("target: [1, 2]"), has("'target' has 2 numbers"));
  CHECK_THAT(refusal("target: [1, 2, 3, 0, 0, 0, 0]"), has("quaternion"));
  CHECK_THAT(refusal_of(roqsim("oli") + ", manifest: false, controllers: [cartesian]"),
             has("oli.xml has more than one limb; name the tool in 'site'"));
}

}  // namespace
}  // namespace test::rig
