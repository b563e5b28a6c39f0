#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

TEST_CASE("the real hivebr configs import and run") {
  if (!has_shared()) return;
  const TempDir folder;
  const std::vector<fs::path> configs = files_under(shared_dir / "corpus/hivebr", ".yaml");
  REQUIRE(configs.size() >= 4);
  for (const fs::path& config : configs) {
    const Outcome outcome = sim({"world", "import", config, "-o", folder / "w.yaml"});
    succeeds(outcome);
    CHECK_THAT(outcome.err, has("'window' is ignored"));
    const Json run = sim_json({"run", folder / "w.yaml", "--steps", "2000", "--strict"});
    CHECK(run["collided"] == 0);
    if (config.stem() == "hexagonal_holonomic") CHECK(run["arrived"] == 1);
    if (config.stem() == "default") CHECK_THAT(outcome.err, has("'world.obstacles' is dropped"));
    if (config.stem() == "sumo_competition") CHECK_THAT(outcome.err, has("unknown key 'sumo'"));
  }
}

TEST_CASE("an import keeps each type's defaults, routes, images and rules") {
  const TempDir folder;
  folder.write("map.pgm", "P2 3 2 255 255 255 0 255 255 255\n");
  const std::string config = folder.write("c.yaml", R"(
world: {map_image: map.pgm, resolution: 10, recharge_places: [[3, 3]]}
obstacles: [{x: 9, y: 1}]
robot: {enable_battery: true, c_idle: 1}
robots:
  - {type: Unicycle, waypoints: [[4, 2, .nan], [4, 4]], color: [255, 0, 16]}
  - {initial_pose: [2, 8, 0], waypoints: [[9, 9]]}
  - {type: boat, initial_pose: [2, 12, 0], waypoints: [[9, 12]]}
  - {type: diff_tau, initial_pose: [2, 16, 0], waypoints: [[9, 16]]}
  - {type: omni, initial_pose: [12, 16, 0], waypoints: [[15, 16]]}
waypoints: {points: [[4, 2], [4, 4]]}
interaction: {collision_policy: ignore, comm_radius: 2}
noise: {enabled: true, sigma: 0.01}
)");
  succeeds(sim({"world", "import", config, "-o", folder / "w.yaml"}));
  const std::string text = read(folder / "w.yaml");
  CHECK_THAT(text, has("policy: none") && has("'#ff0010'") && has("robots: [robot_0]") &&
                       has("sigma_omega: 0.01"));
  const auto world = load(text);
  CHECK(world->extent().high == Vec2{30, 20});
  CHECK(world->clock().dt == 0.03);
  CHECK(world->waypoints(index_of(*world, "robot_0")).size() == 1);
  CHECK(world->object(index_of(*world, "robot_1")).kinematics == "acker");
  CHECK(world->bodies().radius[index_of(*world, "robot_2")] == near(0.35));
  CHECK(world->bodies().radius[index_of(*world, "obstacle_5")] == near(0.4));
  world->step(1000);
  CHECK(world->robot_counts().arrived == 5);
}

TEST_CASE("a bad config is refused with its lines, and nothing is written") {
  const TempDir folder;
  const std::string config =
      folder.write("c.yaml", "robot:\n  radius: wide\nwaypoints:\n  points: [[1]]\n");
  const Outcome outcome = sim({"world", "import", config, "-o", folder / "w.yaml"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has("c.yaml:2:11") && has("c.yaml:4:12"));
  CHECK_FALSE(fs::exists(folder / "w.yaml"));
  CHECK_THAT(sim({"world", "import", config, "-o", config}).err, has("would overwrite"));
}

}  // namespace
}  // namespace test
