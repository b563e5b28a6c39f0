#include <csignal>

#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

Json read_bag(const std::string& how, const std::string& file) {
  return Json::parse(succeeds(
      run({"node", source_dir / "tests/support/node/read_bag.js", how, file},
          {.environment = {"NODE_PATH=" + (source_dir / "build/node/node_modules").string()}})));
}

std::vector<Json> on(const Json& bag, const std::string& topic) {
  std::vector<Json> messages;
  for (const Json& record : bag["messages"]) {
    if (record["topic"] == topic) messages.push_back(record["message"]);
  }
  return messages;
}

Pose pose_in(const Json& place, const Json& turn) {
  return {place["x"], place["y"], 2 * std::atan2(turn["z"].get<double>(), turn["w"].get<double>())};
}

const std::string two_robots = R"(
world: {obstacle_map: {name: image, path: map.pgm}}
robot:
  - {name: a, kinematics: diff, shape: {radius: 0.2}, state: [3, 3, 0], goal: [7, 8], behavior: dash,
     sensors: [{name: lidar2d, number: 31, range_max: 4}, {name: lidar2d, number: 1, offset: [0.1, 0, 1]}]}
  - {name: b, kinematics: diff, shape: {radius: 0.2}, state: [6, 3, 2], goal: [4, 9], behavior: dash, sensors: odometry}
obstacle: {shape: {radius: 0.5}, state: [9, 9, 0]}
plugins: [{name: mcap, file: run.mcap, chunk_size: 20000}]
)";

struct Recording {
  TempDir folder;
  std::string map = folder.write(
                  "map.pgm",
                  "P2 5 5 255\n255 255 255 255 255\n255 255 255 255 255\n0 255 255 255 255\n"
                  "255 255 255 255 255\n255 255 255 255 0\n"),
              world = folder.write("w.yaml", two_robots), bag = folder / "run.mcap";
  Launch launch{.folder = folder.path()};
};

TEST_CASE("a bag reads back, with MCAP's reader and ROS 2's definitions, as the trace") {
  const Recording run;
  succeeds(sim({"run", run.world, "--steps", "40", "--trace", "trace"}, run.launch));
  const Json bag = read_bag("indexed", run.bag), stream = read_bag("stream", run.bag);
  CHECK((bag["profile"] == "ros2" && bag["chunks"] > 3 && stream["is_whole"] == true));
  CHECK(stream["messages"].size() == bag["messages"].size());
  const std::vector<Json> trace = read_trace(run.folder / "trace"), scans = on(bag, "/a/scan"),
                          odometry = on(bag, "/a/odom"), estimates = on(bag, "/b/odom"),
                          transforms = on(bag, "/tf");
  for (const auto* messages : {&scans, &odometry, &estimates, &transforms})
    REQUIRE(messages->size() == 41);
  for (std::size_t step = 0; step <= 40; ++step) {
    const Json &a = trace[step]["objects"][0], &b = trace[step]["objects"][1],
               &pose = odometry[step]["pose"]["pose"];
    CHECK(scans[step]["header"]["stamp"] ==
          Json{{"sec", step / 10}, {"nanosec", step % 10 * 100'000'000}});
    for (std::size_t k = 0; k < 31; ++k) {
      const Json& range = scans[step]["ranges"][k];  // JSON has null for infinity
      CHECK((range.is_null() ? 4 : range.get<double>()) ==
            near(a["sensors"][0]["ranges"][k], 1e-6));
    }
    CHECK(pose["position"]["y"] == a["state"][1]);
    CHECK(pose_in(pose["position"], pose["orientation"]).theta == near(a["state"][2]));
    CHECK(odometry[step]["twist"]["twist"]["linear"]["x"].get<double>() == near(a["velocity"][0]));
    CHECK(odometry[step]["twist"]["twist"]["angular"]["z"].get<double>() == near(a["velocity"][1]));
    // Odometry drifts, and the transform from the map makes up for it.
    CHECK(estimates[step]["pose"]["pose"]["position"]["x"].get<double>() ==
          near(b["sensors"][0]["pose"][0]));
    const Json &outer = transforms[step]["transforms"][2]["transform"],
               &inner = transforms[step]["transforms"][3]["transform"];
    const Pose frame = pose_in(outer["translation"], outer["rotation"]);
    CHECK(frame.x + rotate(pose_in(inner["translation"], inner["rotation"]).position(),
                           direction(frame.theta))
                        .x ==
          near(b["state"][0]));
  }
  CHECK(scans[0]["angle_increment"].get<double>() == near(pi / 30, 1e-6));
  CHECK(on(bag, "/tf_static").at(0)["transforms"][1]["child_frame_id"] == "a/laser_2");
  REQUIRE(on(bag, "/map").size() == 1);
  CHECK(on(bag, "/map")[0]["data"] ==
        Json{0, 0, 0, 0, 100, 0, 0, 0, 0, 0, 100, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100});
}

TEST_CASE("'robots' warns of a name that has no topics") {
  const TempDir folder;
  const std::string world =
      folder.write("w.yaml", "obstacle: {name: post}\nplugins: [{name: mcap, robots: [post]}]");
  CHECK_THAT(sim({"run", world, "--steps", "1"}, {.folder = folder.path()}).err,
             has("no robot is named \"post\""));
}

TEST_CASE("a bag's time goes on through a reset or a reload") {
  const TempDir folder;
  const WorldPtr world =
      load("robot: {}\nplugins: [{name: mcap, file: " + folder / "a.mcap" + "}]");
  world->step(2);
  if (GENERATE(true, false)) world->reset();
  else world->reload(1);
  world->step(1);
  world->shutdown();
  const std::vector<Json> clocks = on(read_bag("indexed", folder / "a.mcap"), "/clock");
  REQUIRE(clocks.size() == 5);
  for (std::size_t k = 0; k < 5; ++k) CHECK(clocks[k]["clock"]["nanosec"] == k * 100'000'000);
}

TEST_CASE("a killed run leaves a bag's finished chunks, and a full disk is an error") {
  const Recording run;
  Process endless({sim_path, "run", run.world, "--steps", "1000000000", "--threads", "1", "--set",
                   "plugins.mcap.every=2000"},
                  run.launch);
  await([&] { return fs::exists(run.bag) && fs::file_size(run.bag) > 10'000; }, "some chunks");
  endless.signal(SIGKILL);
  endless.finish();
  const Json bag = read_bag("stream", run.bag);
  CHECK((bag["is_whole"] == false && on(bag, "/a/scan").size() > 3));

  const Outcome full = sim({"run", run.world, "--set", "plugins.mcap.file=/dev/full"}, run.launch);
  CHECK(full.status == 2);
  CHECK_THAT(full.err, has("/dev/full: cannot write the file: No space left on device"));
  const std::string kept = read(run.bag);
  CHECK(sim({"run", run.world, "--actions", "none.csv", "--set", "robot.a.behavior=flock"},
            run.launch)
            .status == 2);
  CHECK((read(run.bag) == kept));
}

}  // namespace
}  // namespace test
