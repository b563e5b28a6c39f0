// Features that were built apart work together.
#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const std::string rover = source_dir / "worlds/models/rover.xml";

/// Two 3D robots swap places round a pillar.
const std::string rovers_in_traffic = R"(world: {width: 10, height: 8, collision_mode: mujoco3d}
robot:
  - {number: 2, model_file: )" + rover +
                                      R"(, state: [[2, 4, 0], [8, 4, 3.14]], goal: [[8, 4], [2, 4]],
     group_behavior: traffic}
obstacle: {shape: {radius: 0.5}, state: [5, 4, 0]}
)";

const std::string sensed_maps = R"(world: {width: 10, height: 8}
robot:
  - {number: 2, kinematics: diff, shape: {radius: 0.25}, state: [[2, 2, 0], [8, 6, 3.14]],
     goal: [[8, 2], [2, 6]], sensors: [{name: lidar2d, number: 90, angle_range: 6.2}],
     behavior: {name: navigate, map: sensed}}
obstacle: {shape: {name: rectangle, length: 0.4, width: 5}, state: [5, 4, 0]}
)";

const std::string rover_with_sensed_map =
    R"(world: {width: 10, height: 8, collision_mode: mujoco3d}
robot:
  - {model_file: )" +
    rover + R"(, state: [2, 4, 0], goal: [8, 4], behavior: {name: navigate, map: sensed},
     sensors: [{name: lidar2d, number: 90, angle_range: 6.2}]}
obstacle: {shape: {name: rectangle, length: 0.4, width: 2}, state: [5, 4, 0]}
)";

std::string each_world() { return GENERATE(rovers_in_traffic, sensed_maps, rover_with_sensed_map); }

TEST_CASE("3D robots, traffic and sensed maps reach their goals across a save and a restore") {
  const std::string text = each_world();
  CAPTURE(text);
  const WorldPtr world = load(text), resumed = load(text);
  world->step(40);
  resumed->restore(world->save());
  while (!world->done() && world->clock().time < 90) {
    world->step();
    resumed->step();
  }
  CHECK(world->status() == "Arrived");
  CHECK(world->robot_counts().collided == 0);
  CHECK(resumed->hash() == world->hash());
}

TEST_CASE(
    "they run alike under every renderer, the bridge and a bag, and their recording replays") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", each_world());
  const auto hash_with = [&](std::vector<std::string> words, bool has_terminal = false) {
    CAPTURE(words);
    words.insert(words.begin(),
                 {sim_path, "run", world, "--steps", "12", "--set", "gui.speed=inf"});
    if (words.back() == "window") words.insert(words.begin(), {"xvfb-run", "-a"});
    const std::string said =
        succeeds(run(words, {.folder = folder.path(),
                             .environment = {"WAYLAND_DISPLAY", "LSAN_OPTIONS=detect_leaks=0"},
                             .terminal = has_terminal}));
    return said.substr(said.rfind("hash "), std::string_view("hash 0123456789abcdef").size());
  };
  const std::string plain = hash_with({});
  CHECK(hash_with({"--render", "window"}) == plain);
  CHECK(hash_with({"--render", "terminal"}, true) == plain);
  CHECK(hash_with({"-o", "a.svg"}) == plain);
  CHECK(hash_with({"--set",
                   "plugins=[{name: ros2, domain: 77, network: loopback}, "
                   "{name: mcap, file: a.mcap}]"}) == plain);
  CHECK(hash_with({"--render", "web", "--record", "r.jsonl"}) == plain);
  CHECK_THAT(succeeds(sim({"batch", "replay", folder / "r.jsonl"})), has(plain));
}

}  // namespace
}  // namespace test
