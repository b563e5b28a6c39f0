// roqsim's world files, run as they are.
#include "../physics/worlds_3d.hpp"
#include "support/json.hpp"
#include "support/vision.hpp"

namespace test {
namespace {

using namespace in_3d;

const std::string roqsim_worlds = corpus("roqsim/worlds");

WorldPtr load_roqsim(const std::string& text) {
  static const std::string setting = "world.model_path+=" + corpus("roqsim/models");
  static const std::array<std::string_view, 1> settings{setting};
  return load(text, {.set = settings});
}

TEST_CASE("roqsim's worlds end where they do in roqsim") {
  if (!has_shared()) return;
  const auto [name, end, turn, path] = GENERATE(table<std::string, Vec2, double, double>({
      {"turtlebot_ros2", {-0.24, 0.66}, 3.86, 1.5},
      {"jackal_ros2", {-0.40, 2.37}, 3.64, 5},
      {"husky_ros2", {0.90, 3.44}, 2.49, 5},
      {"frankie_demo", {1.80, 1.40}, 1.33, 2.5},
  }));
  CAPTURE(name);
  const WorldPtr world =
      host_with()->load({.path = roqsim_worlds + "/" + name + ".yaml", .on_warning = discard});
  double turned = 0;
  while (world->clock().time < 10 - 1e-9) {
    const double before = pose_of(*world, "robot").theta;
    world->step();
    turned += wrap_angle(pose_of(*world, "robot").theta - before);
  }
  const Pose pose = pose_of(*world, "robot");
  CAPTURE(pose.x, pose.y);
  CHECK(length(Vec2{pose.x, pose.y} - end) < 0.05 * path);
  CHECK(turned == near(turn, 0.05 * turn));
}

TEST_CASE("roqsim's Oli walks as far as it does in roqsim", "[slow]") {
  if (!has_shared()) return;
  const WorldPtr world =
      host_with()->load({.path = roqsim_worlds + "/oli_demo.yaml", .on_warning = discard});
  while (world->clock().time < 10 - 1e-9) world->step();
  CHECK(pose_of(*world, "robot").x == near(2.59, 0.05 * 2.59));
}

TEST_CASE("roqsim's walkers keep to their patrols") {
  if (!has_shared()) return;
  const WorldPtr world =
      host_with()->load({.path = roqsim_worlds + "/walker_patrol.yaml", .on_warning = discard});
  for (const Vec2 corner : {Vec2{2, -2}, {2, 2}, {-2, 2}, {-2, -2}, {2, -2}}) {
    const double start = world->clock().time;
    while (length(world->bodies().position(index_of(*world, "pedestrian")) - corner) > 0.3 &&
           world->clock().time < start + 20)
      world->step();
    // A side of 4 m at 1.2 m/s, after a wait of at most 4 s.
    CHECK(world->clock().time - start == near(5.3, 2.6));
  }
}

TEST_CASE("each of roqsim's worlds runs, and its import is the same world") {
  if (!has_shared()) return;
  const TempDir folder;
  const std::vector<fs::path> files = files_under(roqsim_worlds, ".yaml");
  REQUIRE(files.size() >= 7);
  const auto hash_of = [](const std::string& file) {
    return sim_json({"run", file, "--steps", "3", "--strict"})["hash"];
  };
  for (const fs::path& file : files) {
    CAPTURE(file);
    succeeds(sim({"world", "import", file, "-o", folder / "w.yaml"}));
    CHECK_THAT(read(folder / "w.yaml"), has("mujoco3d") && !has("spawn_robot"));
    CHECK(hash_of(folder / "w.yaml") == hash_of(file));
  }
}

TEST_CASE("roqsim's lidar begins at angle_min, and its manifest's camera sees the room") {
  if (!has_shared()) return;
  const WorldPtr world = load_roqsim(R"(plugins:
  - spawn_robot: {model: turtlebot4, pos: [1, 2]}
  - lidar: {rays: 4, angle_min: 0, angle_max: 6.283185307}
)");
  const Pose3 mount = frame(body(*world, "robot"), "lidar");
  const std::vector<double> ranges = reading(*world, "robot");
  REQUIRE(ranges.size() == 4);
  for (std::size_t k = 0; k < 4; ++k) {
    const Vec2 way = direction(yaw_of(mount.rotation) + static_cast<double>(k) * pi / 2);
    CHECK(ranges[k] == near(5 - dot(way, {mount.position.x, mount.position.y}), 0.002));
  }
  const double depth = reading(*world, "robot", "depth", 1)[115 * 320 + 160];
  CHECK(depth == near(5 - sensor_pose(*world, "robot", 1).position.x, 0.01));
}

TEST_CASE("roqsim's props stand where it puts them") {
  if (!has_shared()) return;
  const WorldPtr world = load_roqsim(R"(plugins:
  - box: {name: crate, pos: [1, 1], size: [0.4, 0.6, 0.8]}
  - box: {name: dropped, pos: [2, 1, 1], size: [0.2, 0.2, 0.2], free: true}
  - cylinder: {name: pillar, pos: [-2, 1], radius: 0.2, height: 1.5}
  - moving_box: {name: cart, pos: [0, -3], size: [0.4, 0.4, 0.4], speed: 0.5, waypoints: [[3, -3]]}
  - conveyor: {name: belt, pos: [0, 3, 0]}
  - door: {name: gate, pos: [-3, -1, 0], open: 0}
  - spawn_model: {model: industrial_table, name: table, pos: [3, -1, 0]}
)");
  const double package_start = place(*world, "package").x;
  world->step(20);
  check_near(place(*world, "crate"), {1, 1, 0.4}, 1e-9);
  check_near(place(*world, "dropped"), {2, 1, 0.1}, 0.002);
  check_near(place(*world, "pillar"), {-2, 1, 0.75}, 1e-9);
  CHECK(place(*world, "cart").x == near(1, 0.06));
  CHECK(place(*world, "package").x == near(package_start - 0.2, 0.02));
  CHECK(pose_of(*world, "gate").x == near(-3.45));
  CHECK(pose_of(*world, "table").x == near(3));
}

TEST_CASE("roqsim's arm gets its gripper, its home and its target", "[slow]") {
  if (!has_shared()) return;
  const WorldPtr world = load_roqsim(R"(plugins:
  - spawn_arm: {model: ur5e, pos: [0, 0, 0.5], end_effector: {model: robotiq_2f85}}
  - arm_controller: {test_target: [0.5, -1.2, 1, -1.4, -1.57, 0.3]}
  - spawn_sensor: {model: d435, name: eye, pos: [2, 0, 1], rpy: [0, 0, 3.14159]}
)");
  CHECK(body(*world, "arm").joints().size() == 14);
  while (world->clock().time < 3) world->step();
  check_near(frame(body(*world, "arm"), "attachment_site").position, {-0.49855, -0.42434, 1.03949},
             0.02);
  CHECK(reading(*world, "eye", "color").size() == 640 * 480 * 3);
}

TEST_CASE("a roqsim world extends another, and finds models on --model-path") {
  const TempDir folder, models;
  fs::create_directory(models.path() / "crate");
  models.write("crate/crate.xml",
               "<mujoco><worldbody><body name='crate'><geom type='box' size='.1 .1 .1' pos='0 0 "
               ".1'/></body></worldbody></mujoco>");
  folder.write("base.yaml", R"(sim: {timestep: 0.005}
plugins:
  - box: {name: kept, pos: [1, 1], size: [1, 1, 1]}
  - box: {name: gone, pos: [3, 3], size: [1, 1, 1]}
)");
  const std::string file = folder.write("w.yaml",
                                        "extends: base.yaml\ndisable: [gone]\nplugins:\n  - "
                                        "spawn_model: {model: crate, pos: [0, -2, 0]}\n");
  CHECK_THAT(sim({"run", file}).err,
             has("w.yaml:4") && has("crate/crate.xml") && has("--model-path"));
  succeeds(sim({"run", file, "--steps", "1", "--model-path", models.path()}));
  succeeds(
      sim({"world", "import", file, "-o", folder / "own.yaml", "--model-path", models.path()}));
  CHECK_THAT(read(folder / "own.yaml"),
             has("kept") && has("crate.xml") && has("0.005") && !has("gone"));
}

TEST_CASE("what Paddock can't run of a roqsim world is named, with its line") {
  const std::string first = "sim: {}\nplugins:\n";
  CHECK_THAT(error_of(first + "  - my_package.plugins:Dancer: {}"),
             has("w.yaml:3") && has("Python"));
  CHECK_THAT(error_of(first + "  - plugins/dancer.py: {}"), has("w.yaml:3") && has("Python"));
  CHECK_THAT(error_of(first + "  - teleporter: {}"), has("w.yaml:3") && has("teleporter"));
  CHECK_THAT(error_of(first + "  - diff_drive: {robot: ghost}"), has("w.yaml:3") && has("ghost"));
  CHECK_THAT(error_of(first + "  - box: {pos: [1, 1]}"), has("w.yaml:3") && has("'size'"));
  CHECK_THAT(warnings_of(first + "  - box: {pos: [1, 1], size: [1, 1, 1], yow: 1}"),
             has("w.yaml:3") && has("did you mean 'yaw'"));
}

/// Its one plugin is on line 3.
std::string roqsim_world(const std::string& plugin) { return "sim: {}\nplugins:\n- " + plugin; }

TEST_CASE("a slip in a roqsim world is an error that names its cause") {
  const auto [plugin, cause] = GENERATE(table<std::string, std::string>({
      {"door: {width: 1,2}", "decimal point"},
      {"door: {width: '1.2'}", "remove the quotes"},
      {"boxes: {instances: [{pos: [2, 2], size: [1, 1, 1], yaw: 1,5}]}", "decimal point"},
      {"door: {hinge_side: rigth}", "takes left or right"},
      {"{door: , width: 1}", "indent it further"},
  }));
  CAPTURE(plugin);
  CHECK_THAT(error_of(roqsim_world(plugin)), has("w.yaml:3") && has(cause));
}

TEST_CASE("what a roqsim world may not mean as it is read gets a warning") {
  const auto [plugin, cause] = GENERATE(table<std::string, std::string>({
      {"box: {pos: [2,5, 2], size: [1, 1, 1]}", "decimal commas"},
      {"walker: {waypoints: [[2,5, 2]]}", "decimal commas"},
      {"boxes: {instances: [{pos: [2, 2], size: [1, 1, 1], yow: 1}]}", "did you mean 'yaw'"},
      {"moving_box: {pos: [2, 2], size: [1, 1, 1], speed: 1, random_walk: {bonds: [0, 0, 4, 4]}}",
       "did you mean 'bounds'"},
      {"{name: crate, box: {pos: [2, 2], size: [1, 1, 1]}}", "to name the object"},
  }));
  CAPTURE(plugin);
  CHECK_THAT(warnings_of(roqsim_world(plugin)), has("w.yaml:3") && has(cause));
}

TEST_CASE("a slip in the mount or the rail of roqsim's arm gets a warning") {
  const auto [keys, cause] = GENERATE(table<std::string, std::string>({
      {"mount: {robot: base, boddy: chassis, body: chassis}", "did you mean 'body'"},
      {"rail: {axis: [1, 0, 0], range: [0, 1], hom: 0.5}", "did you mean 'home'"},
  }));
  const std::string models = source_dir / "worlds/models";
  const std::string arm = "spawn_arm: {model: " + models + "/arm.xml, " + keys + "}",
                    base = "spawn_robot: {name: base, model: " + models + "/rover.xml}";
  CHECK_THAT(warnings_of(roqsim_world(base + "\n- " + arm)), has("w.yaml:4") && has(cause));
}

TEST_CASE("roqsim's lists need no spaces, and its choices may have capitals") {
  CHECK(warnings_of(roqsim_world("box: {pos: [2,3], size: [1,1,1]}")).empty());
  const WorldPtr world = load(roqsim_world("door: {hinge_side: Right}"));
  CHECK(pose_of(*world, "door").x == near(0.45));
}

}  // namespace
}  // namespace test
