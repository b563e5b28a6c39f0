// Scenarios in worlds with 3D physics.
#include <paddock/object_channels.hpp>
#include <paddock/physics3d.hpp>
#include <paddock/rotation.hpp>

#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const std::string pick_and_place = source_dir / "worlds/pick_and_place.yaml";

Pose3 pose3_of(const World& world, std::string_view name) {
  return world.service<Physics3d>()->body(index_of(world, name)).pose(Multibody::base);
}

std::vector<double> channel_of(const World& world, std::string_view name,
                               std::string_view channel) {
  const auto values =
      world.service<ObjectChannels>()->find(index_of(world, name), channel).values<double>();
  return {values.begin(), values.end()};
}

/// A letter for each check: p if it has passed, f if it has failed, and u.
std::string verdicts_of(const Simulation& world) {
  std::string letters;
  world.checks([&](const Check& check) { letters += "upf"[static_cast<int>(check.result)]; });
  return letters;
}

/// When the first check passes, or infinity if it doesn't within 5 s.
double time_of_passing(const std::string& text) {
  const WorldPtr world = load(text);
  while (world->clock().time < 5) {
    world->step();
    if (verdicts_of(*world).front() == 'p') return world->clock().time;
  }
  return infinity;
}

std::string in_3d(const std::string& objects, const std::string& scenario) {
  return "world: {step_time: 0.01, collision_mode: mujoco3d}\n" + objects +
         "\nplugins: [{name: scenario, " + scenario + "}]";
}

std::string with_arm(const std::string& scenario) {
  return in_3d(fmt::format("robot: {{name: arm, model_file: {}, state: [0, 0, 0]}}",
                           (source_dir / "worlds/models/arm.xml").string()),
               scenario);
}

TEST_CASE("a Panda takes a cube off a moving belt, unless its gripper has a fault") {
  if (!has_shared()) return;
  const std::string text =
      fmt::format(
          R"(world:
  step_time: 0.02
  collision_mode: {{name: mujoco3d, noslip_iterations: 10}}
robot:
  name: panda
  model_file: {}
  state: [0, 0, 0]
  home: [0, 0, 0, -1.8, 0, 1.8, 0.785, 0.04, 0.04]
  controllers: [{{name: cartesian, site: hand, gain: 4, max_speed: 0.3}}]
  faults: [{{name: oily, part: left_finger, friction: 0.001}}, {{name: oily, part: right_finger, friction: 0.001}}]
)",
          (shared_dir / "corpus/robots/roqsim/models/panda/panda.xml").string()) +
      R"(obstacle:
  - {name: belt, shape: {name: rectangle, length: 2, width: 0.2}, state: [0.3, -0.4, 0], height: 0.1, conveyor: {speed: 0.1}}
  - {name: cube, shape: {name: rectangle, length: 0.04, width: 0.04}, state: [-0.1, -0.4, 0], z: 0.1, height: 0.04, mass: 0.1}
plugins:
  - name: scenario
    until: 16
    triggers:
      - {when: {time: 99}, do: [{object: panda, fault: oily}]}
      - object: panda
        when: {time: 0}
        do: [{tool: {position: [0.25, -0.4, 0.33], rpy: [3.14159, 0, 0]}}, {gripper: open}]
        then:
          - when: {object: cube, enters: [0.2, -0.5, 0.6, -0.3]}
            do: [{tool: {relative_to: cube, position: [0, 0, 0.103], follow: true, lead: 0.25}}]
          - when: {site: hand, near: {object: cube, offset: [0, 0, 0.103], distance: 0.005}}
            do: [{gripper: closed}]
          - when: {gripper: stalled}
            do: [{tool: {relative_to: cube, position: [0, 0, 0.3]}}]
          - when: {tool_within: 0.02}
            do: [{tool: {position: [0.5, 0.2, 0.2]}}]
          - when: {tool_within: 0.01}
            do: [{tool: {position: [0.5, 0.2, 0.125]}}]
          - when: {tool_within: 0.003}
            do: [{gripper: open}]
          - when: {gripper: reached}
            do: [{tool: {position: [0.5, 0.2, 0.3]}}]
    expect:
      - eventually: {object: cube, displaced: 0.15, along: z}
      - eventually: {object: cube, near: {offset: [0.5, 0.2, 0.02], distance: 0.015}, dwell: 2}
)";
  const WorldPtr world = load(text);
  while (!world->done()) world->step();
  CHECK(verdicts_of(*world) == "pp");
  const Vec3 cube = pose3_of(*world, "cube").position;
  CHECK(length3(cube - Vec3{0.5, 0.2, 0.02}) < 0.015);
  CHECK(channel_of(*world, "panda", "tool_pose").at(2) == near(0.3, 0.002));

  const std::array<std::string_view, 1> oil{"plugins.0.triggers.0.when.time=1"};
  const WorldPtr faulty = load(text, {.set = oil});
  while (!faulty->done()) faulty->step();
  CHECK(verdicts_of(*faulty) == "ff");
  CHECK(pose3_of(*faulty, "cube").position.y == near(-0.4, 0.1));
}

TEST_CASE("the example of a pick and place passes, and goes on from any saved state") {
  const WorldPtr straight = make_host()->load({.path = pick_and_place, .strict = true});
  const WorldPtr restored = make_host()->load({.path = pick_and_place});
  while (!straight->done()) {
    restored->restore(straight->save());
    straight->step(35);
    restored->step(35);
    REQUIRE(restored->hash() == straight->hash());
  }
  CHECK(verdicts_of(*straight) == "ppp");
}

TEST_CASE("the examples of a rover and of a base with an arm do their jobs") {
  const auto run_to_end = [](const char* name) {
    const std::string path = source_dir / "worlds" / name;
    WorldPtr world = make_host()->load({.path = path, .strict = true});
    while (!world->done() && world->clock().time < 60) world->step();
    return world;
  };
  const WorldPtr rover = run_to_end("rover.yaml");
  CHECK(rover->status() == "Arrived");
  CHECK(!has_flag(*rover, "rover", flag::ever_collided));
  CHECK(verdicts_of(*run_to_end("mobile_arm.yaml")) == "pp");
}

TEST_CASE("a falling body meets conditions when free fall says") {
  const auto time_of = [](const std::string& condition) {
    return time_of_passing(in_3d(
        "obstacle: {name: b, shape: {name: rectangle, length: 0.2, width: 0.2}, height: 0.2, z: 3, "
        "mass: 1}",
        "expect: [{eventually: {object: b, " + condition + "}}]"));
  };
  const auto fall = [](double metres) { return near(std::sqrt(2 * metres / 9.81) + 0.005, 0.007); };
  CHECK(time_of("displaced: 1") == fall(1));
  CHECK(time_of("displaced: -2, along: z") == fall(2));
  CHECK(time_of("displaced: 0.01, along: z") == infinity);
  CHECK(time_of("height: [1, 1.6]") == fall(1.5));
  CHECK(time_of("height: [1, 1.6], dwell: 0.5") == infinity);
  CHECK(time_of("rotated: 0.1") == infinity);
}

TEST_CASE("a teleport takes a height and a tilt, and a base that falls over has tipped") {
  const TempDir folder;
  const std::string model = folder.write("post.xml", R"(<mujoco><worldbody><body><freejoint/>
<geom type="box" size="0.05 0.05 0.5"/></body></worldbody></mujoco>)");
  const std::string post = "robot: {name: b, kinematics: diff, model_file: " + model + "}";
  const std::string lean =
      "triggers: [{when: {time: 1}, do: [{object: b, teleport: [3, 2, 0], z: 0.5, rpy: [0.4, 0, "
      "0]}]}], ";
  const WorldPtr world = load(in_3d(post, lean));
  world->step(101);
  const Pose3 pose = pose3_of(*world, "b");
  CHECK(pose.position.x == near(3, 1e-6));
  CHECK(pose.position.z == near(0.5 + 0.5 * std::cos(0.4) + 0.05 * std::sin(0.4), 0.002));
  CHECK(to_rpy(pose.rotation)[0] == near(0.4, 1e-6));

  const auto time_of = [&](const std::string& condition, const std::string& triggers) {
    return time_of_passing(in_3d(post, triggers + "expect: [{eventually: {" + condition + "}}]"));
  };
  CHECK(time_of("rotated: 0.39", lean) == near(1.01));
  CHECK(time_of("tipped: true", "") == infinity);
  CHECK(time_of("tipped: true, dwell: 1", lean) == near(2.8, 0.4));
  CHECK(time_of("tipped: false, dwell: 2", lean) == infinity);
}

TEST_CASE("actions move joints by name, a tool, a gripper, a belt and a door") {
  const WorldPtr arm = load(with_arm(R"(triggers: [{object: arm, when: {time: 0},
    do: [{joints: {elbow: 1}}, {joints: {shoulder_pan: 0.5}, gripper: 0.01}],
    then: [{when: {joints_within: 0.01}, do: [{tool: {position: [0.4, 0.2, 0.4]}}]}]}],
    expect: [{eventually: {tool_within: 0.001, time: 1}},
             {eventually: {site: tool, near: {offset: [0.4, 0.2, 0.4], distance: 0.001}}}])"));
  arm->step(2);
  const std::vector<double> setpoints = channel_of(*arm, "arm", "joint_setpoints");
  CHECK(setpoints == std::vector{0.5, 0.1, 1.0, 0.0, 1.5416, 0.0});
  arm->step(500);
  CHECK(verdicts_of(*arm) == "pp");
  CHECK(channel_of(*arm, "arm", "gripper_position").at(0) == near(0.01, 1e-4));

  const WorldPtr scene = load(in_3d(R"(obstacle:
  - {name: belt, shape: {name: rectangle, length: 3, width: 1}, state: [2, 2, 0], height: 0.1, conveyor: {speed: 0}}
  - {name: box, shape: {name: rectangle, length: 0.1, width: 0.1}, state: [2, 2, 0], z: 0.1, height: 0.1, mass: 1}
  - {name: door, door: {}, state: [6, 6, 0]})",
                                    R"(triggers: [
    {when: {time: 0}, do: [{object: door, door: 0.5}], then: [
      {when: {object: door, reading: {channel: door_position, above: 0.45}}, do: [{object: belt, belt: -0.25}]},
      {when: {time: 2}, do: [{object: belt, belt: 0}]}]}])"));
  scene->step(600);
  CHECK(channel_of(*scene, "door", "door_position").at(0) == near(0.5, 0.02));
  CHECK(pose3_of(*scene, "box").position.x == near(1.5, 0.02));
}

TEST_CASE("a fault holds from 'fault' to 'clear_fault'") {
  const WorldPtr world = load(in_3d(
      "obstacle: {name: b, shape: {radius: 0.1}, height: 0.2, mass: 1, faults: [{name: ghost, "
      "collides: false}]}",
      "triggers: [{object: b, when: {time: 0.5}, do: [{fault: ghost}], then: [{when: {height: "
      "[-inf, -1]}, do: [{clear_fault: ghost, teleport: [1, 1, 0]}]}]}], expect: [{eventually: "
      "{object: b, displaced: -1, along: z}}]"));
  world->step(50);
  CHECK(verdicts_of(*world) == "u");
  world->step(150);
  CHECK(verdicts_of(*world) == "p");
  CHECK(pose3_of(*world, "b").position.z == near(0.1, 0.002));
}

TEST_CASE("what a 3D scenario asks of a robot is checked at load") {
  for (const auto& [action, message] : std::vector<std::pair<std::string, std::string>>{
           {"joints: {elbo: 1}", "did you mean \"elbow\"?"},
           {"joints: {left_finger: 0}", "has no joint \"left_finger\""},
           {"joints: [1, 2]", "takes 6 numbers"},
           {"gripper: shut", "open, closed or a position"},
           {"tool: {relative_to: cube}", "no object is named \"cube\""},
           {"belt: 1", "is not a conveyor"},
           {"door: 1", "is not a door"},
           {"write: {channel: wrench_targt, values: 1}", "did you mean 'wrench_target'?"}}) {
    CHECK_THAT(
        error_of(with_arm("triggers: [{when: {time: 1}, do: [{object: arm, " + action + "}]}]")),
        has("w.yaml:3:") && has(message));
  }
  CHECK_THAT(error_of(with_arm("expect: [{never: {site: tol, height: [0, 1]}}]")),
             has("w.yaml:3:") && has("did you mean \"tool\"?"));
}

}  // namespace
}  // namespace test
