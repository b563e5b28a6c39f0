#include "../../../plugins/physics/mujoco_library/spec.hpp"
#include "support/process.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

std::string crate(double mass) {
  return fmt::format(
      "{{name: box, shape: {{name: rectangle, length: 0.8, width: 0.8}}, mass: {}, state: [3, 5, "
      "0]}}",
      mass);
}
const std::string back_wall = "{shape: {name: rectangle, length: 0.4, width: 9}, state: [8, 5, 0]}";

/// A disc at x = 1 is commanded (1, 0).
WorldPtr push(const std::string& mode, const std::string& obstacles, int steps,
              const std::string& keys = "") {
  WorldPtr world = load(fmt::format(
      "world: {{collision_mode: {}, {}}}\nobstacle: [{}]\nrobot: {{name: r, kinematics: diff, "
      "shape: {{radius: 0.3}}, state: [1, 5, 0], sensors: [contact2d, lidar2d]}}",
      mode, keys, obstacles));
  for (int k = 0; k < steps; ++k) {
    drive(*world, "r", {1, 0});
    world->step();
  }
  return world;
}

TEST_CASE("under MuJoCo, launches, slides and impacts follow their closed forms") {
  constexpr double grip = 0.5 * 9.81;
  CHECK(pose_of(*push("mujoco", "", 10), "r").x == near(2 - 1 / (2 * grip), 2e-3));
  const auto after = [](const std::string& obstacles) { return push("mujoco", obstacles, 20); };
  CHECK(pose_of(*after("{name: box, shape: {name: rectangle}, mass: 1, state: [3, 2, 0], velocity: "
                       "[1, 0, 0]}"),
                "box")
            .x == near(3 + 1 / (2 * grip), 5e-3));
  const auto discs = after(
      "{number: 2, name: [a, b], shape: {radius: 0.3}, friction: 0, mass: [1, 3], "
      "state: [[1, 2, 0], [2, 2, 0]], velocity: [[1, 0, 0], [0, 0, 0]]}");
  const auto speed = [&](const char* name) { return discs->bodies().vx[index_of(*discs, name)]; };
  CHECK(speed("b") == near(0.25, 0.01));
  CHECK(speed("a") + 3 * speed("b") == near(1, 1e-3));
}

TEST_CASE("MuJoCo and contact agree on where pushed things come to rest") {
  for (const auto& [obstacles, box_x] :
       {std::pair(crate(0.5) + ", " + back_wall, 7.4), {crate(1.5), 3.0}}) {
    for (const char* mode : {"contact", "mujoco"}) {
      CAPTURE(mode, obstacles);
      const WorldPtr world = push(mode, obstacles, 90);
      CHECK(pose_of(*world, "box").x == near(box_x, 0.05));
      CHECK(pose_of(*world, "r").x == near(pose_of(*world, "box").x - 0.7, 1e-3));
      CHECK(reading(*world, "r", "forces")[0] == near(4.905, 0.01));
      CHECK(reading(*world, "r", "normals")[0] == near(-1, 1e-3));
      CHECK(reading(*world, "r", "ranges", 1)[50] == near(0.3, 1e-3));
      CHECK(world->robot_counts().collided == 0);
    }
  }
}

TEST_CASE("under MuJoCo, every kind of shape and map stops a robot where its outline is") {
  const TempDir folder;
  const std::string map = folder.write("m.pgm", "P2 2 1 255 255 0\n");
  for (const auto& [obstacle, keys] : std::vector<std::pair<std::string, std::string>>{
           {"{shape: {radius: 1}, state: [6, 5, 0]}", ""},
           {"{shape: {name: linestring, vertices: [[5, 0], [5, 9]]}, state: [0, 0, 0]}", ""},
           {"{shape: {name: polygon, vertices: [[3, 3], [6, 3], [7, 7], [3, 7], [3, 6], [5, 6], "
            "[5, 4], [3, 4]]}, state: [0, 0, 0]}",
            ""},
           {"", "obstacle_map: " + map}}) {
    CAPTURE(obstacle);
    CHECK(pose_of(*push("mujoco", obstacle, 45, keys), "r").x == near(4.7, 5e-3));
  }
}

TEST_CASE("under MuJoCo, a clone, a restored state and a reset go on alike, through edits") {
  const auto host = make_host();
  const std::string path = source_dir / "worlds/mujoco.yaml";
  const WorldPtr world = host->load({.path = path}), restored = host->load({.path = path});
  world->step(22);
  const std::uint64_t early = world->hash();
  world->post(
      {.kind = Request::Kind::spawn,
       .text = "obstacle: {number: 12, mass: 0.1, shape: {name: rectangle}, state: [7, 9, 0]}"});
  world->post({Request::Kind::remove, world->bodies().id[0]});
  world->step(2);
  const WorldPtr clone = world->clone();
  restored->restore(world->save());
  for (Simulation* run : {world.get(), clone.get(), restored.get()}) run->step(10);
  CHECK((clone->hash() == world->hash() && restored->hash() == world->hash()));
  world->reset({.episode = 0});
  world->step(22);
  CHECK(world->hash() == early);
}

TEST_CASE("an object's own MJCF takes the place of its shape, and a bad one is refused") {
  const TempDir folder;
  const auto can_after = [&](const std::string& file) {
    const WorldPtr world = load(read(source_dir / "worlds/mujoco.yaml"),
                                {.path = (source_dir / "worlds/mujoco.yaml").string(),
                                 .set = std::array<std::string_view, 1>{file}});
    world->step(40);
    return pose_of(*world, "can").x;
  };
  CHECK(can_after("robot.sweeper.model_file=") == near(3, 1e-3));
  CHECK(can_after("robot.sweeper.model_file=boom.xml") > 3.1);
  CHECK_THAT(
      error_of("world: {collision_mode: mujoco}\nrobot: {model_file: " +
               folder.write("bad.xml", "<mujoco>\n<worldbody><gem/></worldbody></mujoco>") + "}"),
      has("w.yaml:1:") && has("bad.xml") && has("line 2"));
}

TEST_CASE("an exported world loads in MuJoCo, with each body in its place") {
  const TempDir folder;
  for (const char* name : {"mujoco", "warehouse", "drawing", "vacuum"}) {
    const std::string path = source_dir / "worlds" / fmt::format("{}.yaml", name),
                      file = folder / "scene.xml";
    succeeds(sim({"world", "export", path, "-o", file}));
    const mujoco::ModelPtr model = mujoco::compile(*mujoco::parse_mjcf(read(file), file), file);
    const WorldPtr world = make_host()->load({.path = path, .headless = true});
    for (Index i = 0; i < world->bodies().size; ++i) {
      const int body = mujoco::mj().mj_name2id(
          model.get(), mjOBJ_BODY,
          fmt::format("{}_{}", world->bodies().id[i], world->object(i).name).c_str());
      REQUIRE(body > 0);
      CHECK(model->body_pos[3 * body] == near(world->bodies().x[i]));
    }
  }
}

}  // namespace
}  // namespace test
