#include "small_bases.hpp"

namespace test::rig {
namespace {

/// In mid-motion, a clone, a restored state, a reset and more threads all go on with the same bits.
void check_repeats(const std::string& text, const std::function<void(World&)>& start,
                   const Numbers& command = {}) {
  CAPTURE(text);
  const auto begin = [&](Simulation& world) {
    start(world);
    run_for(world, 0.26, command);
  };
  const auto finish = [&](Simulation& world) {
    run_for(world, 0.6, command);
    return world.hash();
  };
  const WorldPtr world = load(text);
  begin(*world);
  const WorldPtr copy = world->clone();
  const std::string saved = world->save();
  const JointState midway = body(*world).joint(1);
  CHECK(std::abs(midway.velocity) > 1e-3);
  const std::uint64_t expected = finish(*world);

  CHECK(finish(*copy) == expected);
  const WorldPtr other = load(text, {.threads = 2});
  other->restore(saved);
  CHECK(finish(*other) == expected);
  world->restore(saved);
  CHECK(finish(*world) == expected);
  world->reset({.episode = 0});
  begin(*world);
  CHECK(finish(*world) == expected);
}

TEST_CASE("arms go on with the same bits after a clone, a restore or a reset") {
  const std::string arm = world_text(example_arm);
  check_repeats(arm, [](World& world) {
    write(world, "joint_velocities", {0.1, 0.2, none, none, none, none});
    write(world, "gripper_target", {0.01});
  });
  check_repeats(arm, [](World& world) {
    write_trajectory(world, {0.7, 1, 0.5, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0});
  });
  check_repeats(arm, [](World& world) { write(world, "wrench_target", {3, 0, -3, 0, 0, 1}); });
  check_repeats(world_text(example_arm + ", manifest: false, controllers: [{name: cartesian, rate: "
                                         "30, target: [0.5, 0.1, 0.3]}, gripper]"),
                [](World& world) { write(world, "gripper_target", {0}); });
}

TEST_CASE("wheeled bases go on with the same bits after a clone, a restore or a reset") {
  const TempDir folder;
  check_repeats(world_text(cart(folder) + ", kinematics: diff, controllers: [diff_drive]"),
                [](World& /*world*/) {}, {0.5, 0.7});
  check_repeats(
      world_text(mecanum(folder, Push::free_joint) +
                 ", kinematics: omni_angular, controllers: [{name: omni_drive, accel_limit: 1}]"),
      [](World& /*world*/) {}, {0.5, 0.3, 0.7});
}

TEST_CASE("an arm that is spawned starts at home, while the one before it goes on") {
  const std::string keys =
      example_arm +
      ", controllers: [{name: joints, trajectory: [{time: 1, positions: [1, 0.1, "
      "1.5, 0, 1.5, 0]}]}]";
  const WorldPtr world = world_with(keys);
  run_for(*world, 0.4);
  const std::string second = "robot: {name: second, state: [3, 0, 0], " + keys + "}";
  world->post({.kind = Request::Kind::spawn, .text = second});
  run_for(*world, 0.2);
  check_near(channel(*world, "joint_setpoints"), {0.6, 0.1, 1.5}, 1e-9);
  check_near(channel(*world, "joint_setpoints", "second"), {0.2, 0.1, 1.5}, 1e-9);
}

}  // namespace
}  // namespace test::rig
