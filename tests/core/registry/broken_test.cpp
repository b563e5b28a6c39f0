// Libraries and plugins with something wrong: each message names the library and the fix.
#include <fmt/core.h>

#include <map>
#include <paddock/text.hpp>

#include "plugins/controllers/onnx_file.hpp"
#include "plugins/controllers/small_bases.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

namespace test {
namespace {

std::string fixture(const std::string& name) { return build_dir / "tests" / name / (name + ".so"); }

Outcome run_world(const TempDir& folder, const std::string& text) {
  return sim({"run", folder.write("w.yaml", text), "--steps", "2", "--plugin-path", folder.path()});
}

TEST_CASE("a library that can't be loaded says why, and stops only worlds that use it") {
  const std::string sound = read(fixture("needy"));
  const auto with_abi = [&](char version) {
    std::string bytes = sound;
    bytes.at(bytes.find(std::string("\2\0\0\0Paddock", 11))) = version;
    return bytes;
  };
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {with_abi(1),
            "built for Paddock 1.0 (plugin ABI 1), and this Paddock has ABI 2; rebuild it"},
           {with_abi(99), "built for another Paddock (plugin ABI 99)"},
           {sound.substr(0, sound.size() / 2), "truncated; copy or build it again"},
           {sound.substr(0, 100), "truncated; copy or build it again"},
           {std::string(500, 'x'), "not a 64-bit ELF library; rebuild it"},
           {sound, "it needs libout_of_reach.so, which was not found; install that"},
           {read(fixture("unlinked")),
            "it uses acme::calibrate(double), which nothing defines; link it"}}) {
    const TempDir folder;
    const std::string library = folder.write("acme.so", bytes);
    for (const Outcome& outcome :
         {run_world(folder, "plugins: [caller]"), sim({"plugin", "check", library})}) {
      CHECK(outcome.status == 2);
      CHECK_THAT(outcome.err, has(library) && has(cause));
    }
    CHECK(run_world(folder, "robot: {kinematics: diff}").status == 0);
    CHECK_THAT(sim({"plugin", "list", "--plugin-path", folder.path()}).err, has(cause));
  }
}

TEST_CASE("two plugins of one name, or none, are errors that say where was looked") {
  const TempDir folder;
  const std::string one = folder.write("one.so", read(fixture("flawed")));
  CHECK_THAT(run_world(folder, "plugins: [throwr]").err,
             has("w.yaml:1:11") && has("did you mean 'thrower'?") &&
                 has("searched: " + folder.path().string()));
  const std::string two = folder.write("two.so", read(one));
  CHECK_THAT(run_world(folder, "plugins: [thrower]").err,
             has(one) && has(two) && has("remove or rename one"));
  CHECK(run_world(folder, "robot: {kinematics: diff}").status == 0);
}

TEST_CASE("a plugin that throws is named, with its hook and its library") {
  const TempDir folder;
  const std::string library = folder.write("acme.so", read(fixture("flawed")));
  std::vector<std::pair<std::string, std::string>> cases{
      {"move", "robot: {kinematics: %}"},
      {"decide", "robot: {kinematics: diff, behavior: %}"},
      {"sense", "robot: {sensors: [%]}"},
      {"generate", "world: {obstacle_map: %}"},
      {"resolve", "world: {collision_mode: %}"},
      {"draw", "world: {renderers: [%]}"},
      {"render", "world: {renderers: [%]}"}};
  for (const char* hook :
       {"build", "reset", "pre_step", "limit", "post_step", "judge", "save", "shutdown"})
    cases.emplace_back(hook, "plugins: [%]");
  for (auto& [hook, text] : cases) {
    const Outcome outcome = run_world(
        folder, text.replace(text.find('%'), 1, fmt::format("{{name: thrower, hook: {}}}", hook)));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("w.yaml:1:") &&
                                has("'thrower' failed in " + hook + ": on purpose") &&
                                has(library + "; fix it"));
  }
  CHECK_THAT(sim({"acme", "throw", "--plugin-path", library}).err,
             has("sim acme throw: error: threw something") && has(library));
}

TEST_CASE("plugin check finds each kind of mistake") {
  const Outcome outcome = sim({"plugin", "check", fixture("flawed"), "--timeout", "10"});
  CHECK(outcome.status == 1);
  for (const char* finding :
       {"sensor/global: failed: two runs with one seed differ",
        "sensor/member: failed: a clone's results differ",
        "sensor/stale: failed: some state of the last run remains",
        "sensor/chunks: failed: it gives different results on several threads",
        "sensor/blank: failed: all its readings are NaN", "a point of the path is not finite",
        "sensor/crash: failed: it crashed", "sensor/hang: failed: it hangs",
        "its summary must be one line", "both of the hooks save and load",
        "its default, 7, is not from 0 to 1", "\"my gain\": its name", "system/thrower: ok"}) {
    CHECK_THAT(outcome.out, has(finding));
  }
}

TEST_CASE("plugin check passes the built-in plugins", "[slow]") {
  const TempDir folder;
  folder.write("map.pgm", "P2 2 2 255 0 255 255 255\n");
  const std::map<std::string, std::string> maps{{"map_image", "{name: image, path: map.pgm}"},
                                                {"map_perlin", "{name: perlin, resolution: 0.5}"}};
  const auto example = [](const char* name) {
    return fmt::format("extends: {}", paddock::quote((source_dir / "worlds" / name).string()));
  };
  const auto travellers = [](const char* behavior) {
    return fmt::format(
        "robot: {{number: 6, distribution: {{name: circle}}, kinematics: diff, shape: {{radius: "
        "0.2}}, "
        "sensors: [lidar2d], behavior: {}}}",
        behavior);
  };
  const std::string network =
      onnx::model(onnx::node("Cos", {"obs"}, "action") + onnx::input("obs", {1, 2}) +
                  onnx::output("action", {1, 2}));
  const std::map<std::string, std::string> worlds{
      {"behavior_constant",
       "robot: {kinematics: diff, behavior: {name: constant, command: [1, 0]}}"},
      {"behavior_dwa", travellers("dwa")},
      {"behavior_traffic", travellers("traffic")},
      {"planner_fleet", travellers("{name: traffic, planner: lacam}")},
      {"system_dispatch",
       travellers("traffic") +
           "\nplugins: [{name: dispatch, rate: 3000}, {name: dispatch_report, file: /dev/null}]"},
      {"behavior_mppi", travellers("{name: mppi, rollouts: 200}")},
      {"behavior_navigate", travellers("[navigate, {name: navigate, map: sensed}, explore]")},
      {"sensor_particle_filter", travellers("{name: navigate, pose: particle_filter}")},
      {"system_map_saver",
       travellers("explore") + "\nplugins: [{name: map_saver, file: " + folder / "m.yaml" + "}]"},
      {"behavior_flock", example("flock.yaml")},
      {"behavior_cleaners", example("vacuum.yaml") +
                                "\nobstacle: {number: 3, kinematics: diff, unobstructed: true, "
                                "behavior: [bump, vision, explore_tiles]}"},
      {"controller_cartesian", example("pick_and_place.yaml")},
      {"controller_diff_drive", example("rover.yaml")},
      {"controller_gripper", example("pick_and_place.yaml")},
      {"controller_joints", example("pick_and_place.yaml")},
      {"controller_omni_drive",
       rig::world_text(rig::mecanum(folder, rig::Push::free_joint) +
                       ", kinematics: omni_angular, behavior: dash, controllers: [omni_drive]")},
      {"controller_policy",
       rig::world_text(rig::cart(folder) + ", controllers: [{name: policy, observe: [qd], file: " +
                       folder.write("n.onnx", network) + "}]")},
      {"sensor_proprioception",
       example("pick_and_place.yaml") +
           "\nrobot: {name: arm, sensors: [joint_states, imu, force_torque, contact_monitor, "
           "{name: detector, objects: [cube]}]}"},
      {"sensor_vision",
       "robot:\n  {number: 2, state: [[1, 1, 0], [1, 5, 0]], kinematics: diff, behavior: dash, "
       "goal: [9, 9],\n   sensors: [{name: camera, width: 16, height: 12}, {name: lidar3d, rate: "
       "1}, "
       "{name: oakd_camera, rate: 0.5}, {name: realsense_d435, width: 16, height: 12}, "
       "{name: realsense_d455, width: 16, height: 12}, {name: zivid, width: 16, height: 12}, "
       "{name: livox_mid360, rate: 0.5}, {name: seyond_robin_w1g, rate: 0.5}]}"},
      {"map_scene", example("scene.yaml")},
      {"behavior_line_pid", example("race.yaml")},
      {"sensor_line_bar", example("race.yaml")},
      {"system_floor", example("race.yaml")},
      {"system_log", "robot: {}\nplugins: [{name: log, events: /dev/null}]"},
      {"system_vacuum", example("vacuum.yaml")}};
  for (const fs::path& library : files_under(build_dir / "lib/paddock", ".so")) {
    const std::string name = library.stem();
    if (name.starts_with("renderer_") || name == "map_ros" || name == "map_mesh" ||
        name == "map_movingai" || name == "system_mpi")
      continue;  // they need files, screens or mpirun
    const std::string world = folder.write(
        "w.yaml",
        worlds.contains(name)
            ? worlds.at(name)
            : "world: {obstacle_map: " + (maps.contains(name) ? maps.at(name) : "") + "}");
    succeeds(sim({"plugin", "check", library, "--world", world, "--timeout", "400"}));  // for TSan
  }
}

TEST_CASE("plugin new refuses a bad or taken name, and overwrites nothing") {
  const TempDir folder;
  for (const char* name : {"../up", "two words", "9lives", "null", "dash", ""})
    CHECK(sim({"plugin", "new", "behavior", name, "--dir", folder.path()}).status == 2);
  CHECK(fs::is_empty(folder.path()));
  const std::string mine = folder.write("world.yaml", "mine");
  CHECK_THAT(sim({"plugin", "new", "behavior", "fresh", "--dir", folder.path()}).err,
             has("this file exists"));
  CHECK(read(mine) == "mine");
}

}  // namespace
}  // namespace test
