#include <paddock/controller_channels.hpp>

#include "rig.hpp"

namespace test::rig {
namespace {

GripperStatus status(const World& world, const std::string& prefix = "") {
  return static_cast<GripperStatus>(channel(world, prefix + "gripper_status").at(0));
}

/// Two pads 0.1 m apart, each on a slide with an actuator of its own. Both slides run along +y, so
/// the left one closes downward and the right one upward.
std::string tongs(const TempDir& folder, const std::string& actuator,
                  const std::string& joint = "") {
  return "model_file: " + folder.write("tongs.xml", fmt::format(R"(<mujoco>
<default><geom type="box" size="0.02 0.005 0.02" mass="0.1"/>
  <joint type="slide" axis="0 1 0" {1}/></default>
<worldbody><body name="palm"><geom pos="0.2 0 0.02"/>
  <body pos="0 0.055 0.05"><joint name="a" range="-0.04 0"/><geom/></body>
  <body pos="0 -0.055 0.05"><joint name="b" range="0 0.04"/><geom/></body>
</body></worldbody>
<actuator><{0} joint="a"/><{0} joint="b"/></actuator>
</mujoco>)",
                                                                actuator, joint));
}

const std::string tong_servos = R"(position kp="500" kv="20")";

TEST_CASE("the Panda grasps a cube and lifts it") {
  if (!has_shared()) return;
  for (const auto& [model, hand] :
       {std::pair(roqsim("panda"), "hand"), {panda_urdf, "panda_hand"}}) {
    CAPTURE(model);
    const WorldPtr world = world_with(
        fmt::format("{}, home: [0, 0.2, 0, -2.3, 0, 2.5, 0.785], controllers: [joints, {{name: "
                    "gripper, target: open}}, {{name: cartesian, site: {}, target: [0.5, 0, 0.123, "
                    "0, 1, 0, 0]}}]",
                    model, hand),
        "noslip_iterations: 10",
        "obstacle: {name: cube, shape: {name: rectangle, length: 0.04, width: 0.04}, height: 0.04, "
        "mass: 0.1, state: [0.5, 0, 0]}");
    run_for(*world, 4);
    CHECK(status(*world) == GripperStatus::reached);
    write(*world, "gripper_target", {0});
    run_for(*world, 1);
    CHECK(status(*world) == GripperStatus::stalled);
    CHECK(channel(*world, "gripper_position")[0] == near(0.02, 0.002));

    const double before = channel(*world, "pose3d", "cube")[2];
    write(*world, "cartesian_target", {none, none, 0.323, none, none, none, none});
    run_for(*world, 2 + 5);
    const double middle_of_cube = 0.02 + channel(*world, "pose3d", "cube")[2] - before;
    CHECK(middle_of_cube == near(0.21, 0.02));
    CHECK(status(*world) == GripperStatus::stalled);
  }
}

TEST_CASE("a bare gripper finds its finger and which end is open") {
  if (!has_shared()) return;
  const std::string robotiq = roqsim("ur5e") + ", home: [0, -1.5, 1, 0, 0, 0], attach: [{" +
                              roqsim("robotiq_2f85") + ", site: attachment_site}]";
  const std::vector<std::pair<std::string, Numbers>> hands{
      {roqsim("panda") + ", home: [0, 0, 0, -1.6, 0, 1.6, 0]", {0.04, 0}},
      {panda_urdf + ", home: [0, 0, 0, -1.6, 0, 1.6, 0]", {0.04, 0}},
      {example_arm, {0.04, 0}},
      {robotiq, {0, 0.8}}};
  for (const auto& [model, ends] : hands) {
    CAPTURE(model);
    const WorldPtr world = world_with(model + ", manifest: false, controllers: [gripper]");
    CHECK(channel(*world, "gripper_ends") == ends);
    const double partly = std::lerp(ends[0], ends[1], 0.4);
    write(*world, "gripper_target", {partly});
    run_for(*world, 1);
    CHECK(channel(*world, "gripper_position")[0] == near(partly, 0.005));
    CHECK(status(*world) == GripperStatus::reached);
  }
}

TEST_CASE("fingers with an actuator each move together, whatever drives them") {
  const TempDir folder;
  for (const std::string& actuator : {tong_servos, std::string("motor")}) {
    const WorldPtr world =
        world_with(tongs(folder, actuator) + ", controllers: [{name: gripper, target: -0.01}]");
    CHECK(channel(*world, "gripper_ends") == Numbers{0, -0.04});
    run_for(*world, 1);
    check_near({joint(*world, "a").position, joint(*world, "b").position}, {-0.01, 0.01}, 1e-6);
  }
}

TEST_CASE("a gripper moves, reaches, stalls or gives up") {
  const TempDir folder;
  const std::string closes = ", controllers: [{name: gripper, target: closed}]";
  const auto outcome = [](Simulation& world) {
    while (status(world) == GripperStatus::moving && world.clock().time < 10) world.step();
    return status(world);
  };

  SECTION("with nothing between its fingers") {
    const WorldPtr world = world_with(tongs(folder, tong_servos) + closes);
    CHECK(status(*world) == GripperStatus::moving);
    CHECK(outcome(*world) == GripperStatus::reached);
    CHECK(joint(*world, "a").position == near(-0.04, 0.005));
    write(*world, "gripper_target", {1});
    world->step();
    CHECK(status(*world) == GripperStatus::moving);
    CHECK(outcome(*world) == GripperStatus::reached);
    CHECK(joint(*world, "a").position == near(0, 0.005));
  }
  SECTION("on a post, also while it is told again and again") {
    const WorldPtr world =
        world_with(tongs(folder, tong_servos) + closes, "",
                   "obstacle: {name: post, shape: {radius: 0.03}, height: 0.2, state: [0, 0, 0]}");
    CHECK(outcome(*world) == GripperStatus::stalled);
    CHECK(world->clock().time == near(0.5));
    for (int step = 0; step < 25; ++step) {
      write(*world, "gripper_target", {-0.04});
      world->step();
    }
    CHECK(status(*world) == GripperStatus::stalled);
    world->post({Request::Kind::remove, world->bodies().id[index_of(*world, "post")]});
    run_for(*world, 0.5);
    CHECK(status(*world) == GripperStatus::reached);
  }
  SECTION("when 1 N moves it at 0.004 m/s") {
    const WorldPtr world = world_with(
        tongs(folder, R"(position kp="500" forcerange="-1 1")", R"(damping="250")") + closes);
    CHECK(outcome(*world) == GripperStatus::gave_up);
    CHECK(world->clock().time == near(5));
  }
}

TEST_CASE("a gripper that can't be guessed says which key to give") {
  if (!has_shared()) return;
  const TempDir folder;
  CHECK_THAT(refusal_of(roqsim("ur5e") + ", manifest: false, controllers: [gripper]"),
             has("ur5e.xml seems to have no gripper") && has("'actuator'"));
  const std::string two_hands = roqsim("panda") + bent_elbow + ", manifest: false, attach: [{" +
                                roqsim("robotiq_2f85") + ", site: link3}], controllers: ";
  CHECK_THAT(refusal_of(two_hands + "[gripper]"),
             has("2 grippers; give one of actuator8, fingers_actuator as 'actuator'"));
  CHECK(channel(*world_with(two_hands + "[{name: gripper, actuator: actuator8}, {name: gripper, "
                                        "actuator: fingers_actuator, prefix: side_}]"),
                "side_gripper_ends") == Numbers{0, 0.8});

  const std::string jaw = "model_file: " + folder.write("jaw.xml", R"(<mujoco><worldbody><body>
<geom size="0.02"/><body pos="0 0 0.1"><joint name="jaw" range="0 60"/><geom size="0.02"/></body>
</body></worldbody><actuator><position joint="jaw"/></actuator></mujoco>)");
  CHECK_THAT(refusal_of(jaw + ", controllers: [{name: gripper, target: open}]"),
             has("jaw.xml is open? Give that position as 'open'"));
  CHECK(channel(*world_with(jaw + ", controllers: [{name: gripper, open: 1}]"), "gripper_ends") ==
        Numbers{1, 0});
  CHECK_THAT(refusal_of(jaw + ", controllers: [{name: gripper, target: ajar}]"),
             has("a number, open or closed"));
}

}  // namespace
}  // namespace test::rig
