// Worlds made of several files.
#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

const char* const base = R"(world: {name: base, width: 20, step_time: 0.2}
robot:
  - {name: a, kinematics: diff, behavior: {name: dash, loop: true}, goal: [5, 1], shape: {radius: 0.3},
     sensors: [{name: lidar2d, number: 5}, {name: lidar2d, number: 7}]}
  - {name: b, kinematics: {name: acker, wheelbase: 2}, behavior: dash, state: [1, 6, 0]}
obstacle: [{state: [9, 9, 0]}, {name: door, state: [5, 4, 0]}]
plugins: [{name: scenario, until: 3}]
)";

std::string hash_of(std::vector<std::string> words) {
  words.insert(words.begin(), {"run", "--steps", "20", "--strict"});
  return sim_json(words)["hash"];
}

TEST_CASE("extends gives the world that one would write out by hand") {
  const TempDir folder;
  fs::create_directories(folder / "parts");
  folder.write("parts/base.yaml", base);
  folder.write("parts/dot.pgm", "P2 4 1 255 255 255 255 0\n");
  folder.write("parts/mapped.yaml", "{extends: base.yaml, world: {obstacle_map: dot.pgm}}");
  folder.write("parts/quick.yaml",
               "{extends: base.yaml, world: {name: quick, step_time: 0.05}, robot: null}");
  const std::string top = folder.write("top.yaml", R"(extends: [parts/mapped.yaml, parts/quick.yaml]
robot:
  - {name: b, kinematics: {name: omni}, behavior: {angle_tolerance: 0.3}}
  - {name: a, behavior: {loop: null}, sensors: [lidar2d, {name: lidar2d, range_max: 30}]}
obstacle: [{name: door, enabled: false}, {state: [3, 9, 0]}]
plugins: [{name: scenario, id: second}]
)");
  const std::string by_hand = folder.write("hand.yaml", R"(
world: {width: 20, step_time: 0.05, obstacle_map: parts/dot.pgm}
robot:
  - {name: a, kinematics: diff, behavior: dash, goal: [5, 1], shape: {radius: 0.3},
     sensors: [{name: lidar2d, number: 5}, {name: lidar2d, number: 7, range_max: 30}]}
  - {name: b, kinematics: omni, behavior: {name: dash, angle_tolerance: 0.3}, state: [1, 6, 0]}
obstacle: [{state: [9, 9, 0]}, {state: [3, 9, 0]}]
plugins: [{name: scenario, until: 3}, {name: scenario, id: second}]
)");
  CHECK(hash_of({top}) == hash_of({by_hand}));
  CHECK(hash_of({top, "--set", "obstacle.door.enabled=true"}) != hash_of({top}));

  const TempDir elsewhere;
  const std::string shown =
      succeeds(sim({"world", "show", top, "--set", "robot.a.vel_max=[2, 1]"}));
  CHECK_THAT(shown, !has("extends") && !has("door"));
  CHECK(hash_of({elsewhere.write("shown.yaml", shown)}) ==
        hash_of({by_hand, "--set", "robot.0.vel_max=[2, 1]"}));
}

TEST_CASE("errors point into the file that holds the value") {
  const TempDir folder;
  const auto error = [&](const std::string& text) {
    const Outcome outcome = sim({"world", "check", folder.write("top.yaml", text), "--strict"});
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  folder.write("base.yaml", base);
  folder.write("bad.yaml", "world:\n  width: wide\n");
  folder.write("loop.yaml", "\nextends: top.yaml");
  CHECK_THAT(error("extends: bad.yaml\nworld: {height: -1}"),
             has("bad.yaml:2:10") && has("top.yaml:2:17"));
  CHECK_THAT(error("extends: loop.yaml"),
             has("loop.yaml:2:10") && has("in a cycle") && has("top.yaml -> "));
  CHECK_THAT(error("extends: top.yaml"), has("in a cycle"));
  CHECK_THAT(error("extends: [base.yaml, gone.yaml]"), has("top.yaml:1:22") && has("cannot find"));
  CHECK_THAT(error("extends: {a: b}"), has("takes a file name"));
  CHECK_THAT(error("extends: base.yaml\nobstacle: [{name: dor, enabled: false}]"),
             has("top.yaml:2:12") && has("disables nothing"));
  CHECK_THAT(error("robot: {enabled: maybe}"), has("'enabled' takes true or false"));
  CHECK_THAT(error("plugins: [scenario, scenario]"),
             has("top.yaml:1:21") && has("give each an 'id'"));
}

std::vector<std::string> real_worlds() {
  std::vector<std::string> worlds;
  for (const fs::path& folder : {source_dir / "worlds", shared_dir / "corpus/worlds"}) {
    for (const fs::path& world : files_under(folder, ".yaml")) {
      if (sim({"world", "check", world}).status == 0) worlds.push_back(world);
    }
  }
  REQUIRE(worlds.size() > 50);
  return worlds;
}

TEST_CASE("every real world, once shown, runs to the same hash") {
  if (!has_shared()) return;
  const auto host = make_host();
  for (const std::string& path : real_worlds()) {
    CAPTURE(path);
    const WorldPtr world = host->load({.path = path, .headless = true, .on_warning = discard});
    const WorldPtr shown =
        host->load({.text = world->resolved(), .headless = true, .on_warning = discard});
    world->step(10);
    shown->step(10);
    CHECK(world->hash() == shown->hash());
    CHECK_NOTHROW(shown->restore(world->save()));
  }
}

TEST_CASE("another validator finds sound worlds to fit the schema, and slips not to", "[slow]") {
  if (!has_shared()) return;
  const TempDir folder;
  const std::string schema = folder.write("schema.json", succeeds(sim({"world", "schema"})));
  std::vector<std::string> words{"/usr/bin/python3", source_dir / "tests/support/validate.py",
                                 schema};
  for (const std::string& world : real_worlds()) {
    if (const Outcome outcome = sim({"world", "check", world}); outcome.err.empty())
      words.push_back(world);
  }
  REQUIRE(words.size() > 20);
  CHECK(succeeds(run(words)).empty());

  for (const char* slip :
       {"world: {width: -1}", "robot: {kinematics: dif}",
        "robot: [{sensors: [{name: lidar2d, rang_max: 3}]}]", "robot: {shape: {radius: big}}",
        "plugins: [{name: scenario, triggers: [{when: {tim: 1}}]}]"}) {
    CHECK_THAT(succeeds(run({words[0], words[1], schema, folder.write("slip.yaml", slip)})),
               has("slip.yaml"));
  }
}

}  // namespace
}  // namespace test
