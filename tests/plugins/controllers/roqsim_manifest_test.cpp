#include "small_bases.hpp"

namespace test::rig {
namespace {

Numbers limits(const World& world, Table<const double> table, std::size_t size) {
  Numbers numbers;
  for (std::size_t k = 0; k < size; ++k) numbers.push_back(table[k][index_of(world, "r")]);
  return numbers;
}

TEST_CASE("roqsim's manifests give arms their controllers") {
  if (!has_shared()) return;
  const WorldPtr bare = world_with(roqsim("ur5e"));
  CHECK(channel(*bare, "joint_targets").size() == 6);
  CHECK(channel(*bare, "gripper_target").empty());
  CHECK(channel(*world_with(roqsim("robotiq_2f85")), "gripper_ends") == Numbers{0, 0.8});

  const WorldPtr stack = world_with(
      fmt::format("{}, attach: [{{{}, pos: [0, 0, 0.3]}}, {{{}, site: attachment_site}}]",
                  roqsim("husky_a200"), roqsim("ur5e"), roqsim("robotiq_2f85")));
  CHECK(controlled(*stack) == controlled(*bare));
  CHECK(channel(*stack, "gripper_ends") == Numbers{0, 0.8});
}

TEST_CASE("Frankie's manifest gives its rest pose and limits, and its hand opens") {
  if (!has_shared()) return;
  const WorldPtr world = world_with(roqsim("frankie"));
  check_near(channel(*world, "joint_setpoints"), {0, -0.3, 0, -2.2, 0, 2, pi / 4}, 1e-12);
  CHECK(limits(*world, world->bodies().vel_min, 2) == Numbers{-0.5, -1});
  CHECK(limits(*world, world->bodies().vel_max, 2) == Numbers{0.5, 1});
  CHECK(channel(*world, "gripper_ends") == Numbers{0.04, 0});
  run_for(*world, 1);
  CHECK(length3(frame(*world, "left_finger").position - frame(*world, "right_finger").position) ==
        near(0.08, 1e-3));
}

TEST_CASE("a bare diff_drive in a manifest has roqsim's defaults, which a world can override") {
  const TempDir folder;
  const std::string model = cart(folder);
  folder.write("cart.manifest.yaml",
               "plugins:\n- diff_drive: {}\n- teleporter: {}\n- teleporter:\n");
  CHECK_THAT(warnings_of(world_text(model)),
             has("cart.manifest.yaml:3") && has("skips them: \"teleporter\"\n"));
  const WorldPtr world = world_with(model);
  run_for(*world, 0.1, {5, 5});
  CHECK(body(*world).control(0) == near((0.31 - 1.9 * 0.233 / 2) / 0.03575));
  CHECK(body(*world).control(1) == near(-0.9 * 0.1 / 0.03575));

  const WorldPtr changed =
      world_with(model + ", controllers: [{name: diff_drive, wheel_radius: 0.1}]");
  run_for(*changed, 0.1, {5, 5});
  CHECK(body(*changed).control(0) == near((0.31 - 1.9 * 0.233 / 2) / 0.1));
}

TEST_CASE("a manifest's omni_drive brings its kinematics and its ramps") {
  const TempDir folder;
  const std::string model = mecanum(folder, Push::free_joint);
  folder.write("mecanum.manifest.yaml", "plugins: [{omni_drive: {max_lateral_vel: 0.2}, name: a}]");
  const WorldPtr world = world_with(model);
  CHECK(limits(*world, world->bodies().vel_max, 3) == Numbers{1, 0.2, 2.09});
  run_for(*world, 0.5, {5, 5, 0});
  check_near({body(*world).control(0), body(*world).control(1)}, {0.5, 0.2}, 1e-6);
}

TEST_CASE("a mistake in a manifest is shown at its line there") {
  const TempDir folder;
  const std::string model = cart(folder);
  const auto refusal = [&](const std::string& plugin) {
    folder.write("cart.manifest.yaml", "plugins:\n- " + plugin);
    return refusal_of(model);
  };
  CHECK_THAT(refusal("diff_drive:\n    wheel_radius: -1"), has("cart.manifest.yaml:3"));
  CHECK_THAT(refusal("diff_drive:\n    left_joint: c"),
             has("cart.manifest.yaml:3") && has("no joint 'c'"));
  CHECK_THAT(refusal("diff_drive:\n    max_linear_vel: fast"),
             has("cart.manifest.yaml:3") && has("must be a number"));
  CHECK_THAT(refusal("arm_controller:\n    rest: [1]"),
             has("cart.manifest.yaml:3") && has("'rest'"));
  CHECK_THAT(refusal("diff_drive: 3"), has("cart.manifest.yaml:2") && has("must be a mapping"));
  CHECK_THAT(refusal("diff_drive: {max_linear_vel: 0,4}"),
             has("cart.manifest.yaml:2") && has("decimal point"));
  CHECK_THAT(refusal("cartesian_admittance: {law: force}"),
             has("cart.manifest.yaml:2") && has("admittance or position"));

  folder.write("walk/p.yaml", "HumanoidRobotCfg: {control: {decimation: '10'}}");
  CHECK_THAT(refusal("oli_locomotion: {config_path: walk\\p.yaml}"),
             has("walk/p.yaml:1") && has("'decimation' takes a number, not \"10\""));
}

TEST_CASE("a manifest may end in .yml, and its misspelt and misplaced keys get warnings") {
  const TempDir folder;
  const std::string model = cart(folder);
  folder.write("cart.manifest.yml",
               "plugins:\n- diff_drive: {test_cmds: [1, 0], odom_topic: o}\nhome: [0, 0]\n");
  CHECK_THAT(warnings_of(world_text(model)), has("cart.manifest.yml:2") &&
                                                 has("did you mean 'test_cmd'") &&
                                                 has("\"home\"") && !has("odom_topic"));
}

}  // namespace
}  // namespace test::rig
