// Traces, saved states, sweeps and recordings of a 3D world.
#include "tools/batch/sweep_folder.hpp"

namespace test {
namespace {

const std::string example = source_dir / "worlds/pick_and_place.yaml";

TEST_CASE("a 3D world's trace has poses and controllers' readings, and goes on from a state") {
  const TempDir folder;
  succeeds(sim({"run", example, "--steps", "60", "--trace", folder / "whole"}));
  const std::vector<Json> steps = read_trace(folder / "whole");
  const Json &arm = steps.back()["objects"][0], &cube = steps.back()["objects"][3];
  // The belt's top is 0.1 m high and moves at 0.1 m/s, and the cube has sides of 4 cm.
  CHECK(cube["pose3d"][0] == cube["state"][0]);
  CHECK(cube["pose3d"][2].get<double>() == near(0.12, 1e-3));
  CHECK(cube["pose3d"][3].get<double>() == near(1, 1e-3));
  CHECK(cube["twist3d"][0].get<double>() == near(0.1, 1e-3));
  CHECK(cube["controllers"].empty());
  REQUIRE(arm["controllers"].size() == 3);
  const Json& gripper = arm["controllers"].back();
  REQUIRE(gripper["type"] == "gripper");
  CHECK(gripper["gripper_position"][0].get<double>() == near(0.04, 1e-3));

  const Words leg{"run", example, "--steps", "30", "--trace", folder / "legs"};
  succeeds(sim(leg + Words{"--save-state", folder / "state"}));
  succeeds(sim(leg + Words{"--load-state", folder / "state"}));
  CHECK((read(folder / "legs") == read(folder / "whole")));
}

TEST_CASE("a sweep varies a 3D world's physics, controllers and faults, and reruns a row") {
  const TempDir folder;
  const auto verdicts = [&](const std::string& name, const Words& options) {
    succeeds(sim(Words{"batch", "sweep", example, "-o", folder / name, "--workers", "2", "--set",
                       "plugins.scenario.until=10"} +
                 options));
    return sql(folder / name,
               "SELECT group_concat(verdict) FROM (SELECT * FROM runs ORDER BY run)");
  };
  CHECK(verdicts("a.db", {"--seeds", "1", "--vary", "world.collision_mode.timestep=0.002,0.004",
                          "--vary", "robot.faults.weak_grip.active=false,true"}) ==
        "1.0,0.0,1.0,0.0\n");
  CHECK(verdicts("b.db",
                 {"--seeds", "1..2", "--vary", "robot.controllers.cartesian.max_speed=0.3,0.01"}) ==
        "1.0,1.0,0.0,0.0\n");
  succeeds(sim({"batch", "rerun", folder / "b.db", "2"}));
}

TEST_CASE("a recording of a 3D world replays") {
  const TempDir folder;
  const Json ran = sim_json({"run", example, "--steps", "50", "--record", folder / "r.jsonl"});
  CHECK(sim_json({"batch", "replay", folder / "r.jsonl"})["hash"] == ran["hash"]);
}

}  // namespace
}  // namespace test
