// Props, belts, doors, people and faults under `mujoco3d`, and its state.
#include <future>

#include "plugins/physics/worlds_3d.hpp"
#include "support/json.hpp"
#include "support/process.hpp"

namespace test::in_3d {
namespace {

const std::string cube = "shape: {name: rectangle, length: 0.1, width: 0.1}, height: 0.1, mass: 1";
const std::string table =
    "shape: {name: rectangle, length: 4, width: 1}, height: 0.7, state: [2, 1, 0]";

std::string with_rover(const std::string& obstacles, const std::string& keys = "") {
  return head + "robot: {name: r, model_file: " + rover + ", state: [1, 1, 0], " + keys +
         "}\nobstacle: [" + obstacles + "]";
}

TEST_CASE("a cube falls, lands on a table, and slides as far as its friction says") {
  const WorldPtr world =
      load(head + "obstacle:\n- {name: c, z: 2, friction: 0.2, " + cube + "}\n- {" + table + "}");
  world->step(4);
  // Each sub-step of semi-implicit Euler moves at its final speed.
  CHECK(place(*world, "c").z == near(2.05 - 9.81 * 0.4 * 0.402 / 2));
  world->step(20);
  check_near(place(*world, "c"), {1, 1, 0.75}, 1e-3);
  CHECK(world->collisions().empty());
  CHECK(!has_flag(*world, "c", flag::ever_collided));
  const std::span<const Touch> touches = world->service<Physics3d>()->touches();
  REQUIRE(touches.size() == 1);
  CHECK(touches[0].force == near(9.81, 1e-3));
  CHECK(touches[0].normal.z == near(-1));

  world->post({Request::Kind::set_last_command, id(*world, "c"), std::array{2.0, 0.0, 0.0}});
  world->step(20);
  CHECK(pose_of(*world, "c").x == near(1 + 2 * 2 / (2 * 0.2 * 9.81), 0.02));
}

TEST_CASE("a box slides down a ramp only if that is steeper than its friction") {
  for (const double friction : {0.2, 0.5}) {
    const WorldPtr world = load(fmt::format(
        "{}obstacle:\n- {{name: c, z: 1.2, rpy: [0, 0.3, 0], state: [2, 1, 0], friction: {}, {}}}\n"
        "- {{shape: {{name: rectangle, length: 6, width: 1}}, height: 0.1, z: 1, rpy: [0, 0.3, 0], "
        "state: [2, 1, 0]}}",
        head, friction, cube));
    world->step(5);
    const double before = length3(body(*world, "c").twist(0).linear);
    world->step(5);
    const double gained = std::max(9.81 * (std::sin(0.3) - friction * std::cos(0.3)), 0.0) * 0.5;
    CHECK(length3(body(*world, "c").twist(0).linear) - before == near(gained, 0.03));
  }
}

TEST_CASE("a belt carries its load at a speed that can be changed") {
  const WorldPtr world = load(head + "obstacle:\n- {name: c, z: 0.7, state: [2, 1, 0], " + cube +
                              "}\n- {name: belt, conveyor: {}, " + table + ", state: [2, 1, 0.5]}");
  const auto check_speed = [&](double speed) {
    world->step(10);
    const Index c = index_of(*world, "c");
    CHECK(world->bodies().vx[c] == near(speed * std::cos(0.5), 1e-3));
    CHECK(world->bodies().vy[c] == near(speed * std::sin(0.5), 1e-3));
  };
  check_speed(0.1);
  world->write(id(*world, "belt"), "belt_speed", std::array{-0.3});
  check_speed(-0.3);
  world->reset();
  check_speed(0.1);
}

TEST_CASE("a door swings to its target, in 2D too, and a robot can push it") {
  for (const auto& [keys, sign] :
       {std::pair("", 1), {"hinge_side: right", -1}, {"swing: pull", -1}}) {
    const WorldPtr world =
        load(fmt::format("{}obstacle: {{name: d, door: {{{}}}, state: [3, 3, 0.2]}}", head, keys));
    world->write(id(*world, "d"), "door_open", std::array{0.5});
    world->step(80);
    CHECK(pose_of(*world, "d").theta == near(0.2 + sign * pi / 3, 0.01));
    CHECK(pose_of(*world, "d").position() == Vec2{3, 3});
  }
  const WorldPtr world = load(with_rover("{name: d, door: {kp: 0}, state: [2, 1.6, 0]}"));
  CHECK(!world->geometry().is_free(point_shape, {2, 1}));
  drive_for(*world, "r", {0.5, 0}, 60);
  CHECK(pose_of(*world, "r").x > 3);
  CHECK(world->geometry().is_free(point_shape, {2, 1}));
  CHECK(!has_flag(*world, "r", flag::ever_collided));
}

TEST_CASE("shapes and maps stop a robot where they stand, which is a collision") {
  const TempDir folder;
  folder.write("map.pgm", "P2 5 1 255 255 255 0 255 255");
  for (const std::string& text :
       {with_rover("{shape: {name: rectangle, length: 2, width: 2}, state: [5, 1, 0]}"),
        with_rover("{shape: {name: polygon, vertices: [[4, -1], [6, 0], [5, 1], [6, 2], [4, 3]]}, "
                   "state: [0, 0, 0]}"),
        with_rover("{shape: {radius: 1}, state: [5, 1, 0]}"),
        with_rover("") + "\nworld: {collision_mode: mujoco3d, obstacle_map: " + folder / "map.pgm" +
            "}"}) {
    CAPTURE(text);
    const WorldPtr world = load(text, {.on_warning = discard});
    drive_for(*world, "r", {0.5, 0}, 20);
    CHECK(world->bodies().vx[0] == near(0.5, 0.01));
    CHECK(!has_flag(*world, "r", flag::ever_collided));
    drive_for(*world, "r", {0.5, 0}, 50);
    CHECK(pose_of(*world, "r").x == near(3.75, 0.02));
    CHECK(has_flag(*world, "r", flag::collided));
    CHECK(world->bodies().last_command[0][0] == 0.5);
    drive_for(*world, "r", {-0.4, 0}, 20);
    CHECK(!has_flag(*world, "r", flag::collided));
  }
  const WorldPtr under =
      load(with_rover("{shape: {radius: 1}, z: 0.5, state: [3, 1, 0]}, {shape: {radius: 1}, "
                      "unobstructed: true, state: [3, 1, 0]}"));
  drive_for(*under, "r", {0.8, 0}, 60);
  CHECK(pose_of(*under, "r").x > 5);
  CHECK(!has_flag(*under, "r", flag::ever_collided));
}

TEST_CASE("2D robots go as they do in 2D, push props, and stop at walls") {
  const std::string objects = R"(robot:
  - {name: a, kinematics: diff, shape: {radius: 0.2}, state: [1, 1, 0.3], goal: [8, 3], behavior: dash}
  - {name: b, kinematics: omni, shape: {radius: 0.2}, state: [1, 6, 0], goal: [9, 6], behavior: dash}
obstacle:
  - {shape: {radius: 0.5}, state: [6, 6, 0]}
)";
  const WorldPtr flat = load(objects);
  const WorldPtr world = load(head + objects + "  - {name: c, state: [2, 6, 0], " + cube + "}");
  flat->step(20);
  world->step(20);
  CHECK(pose_of(*world, "c").x == near(pose_of(*world, "b").x + 0.25, 0.1));
  world->post({Request::Kind::remove, id(*world, "c")});
  flat->step(80);
  world->step(80);
  for (const char* name : {"a", "b"}) {
    CHECK(pose_of(*world, name).position() == pose_of(*flat, name).position());
    CHECK(world->bodies().flags[index_of(*world, name)] ==
          flat->bodies().flags[index_of(*flat, name)]);
  }
  CHECK(has_flag(*world, "b", flag::crashed));
}

TEST_CASE("a person's stride follows the distance, and robots touch the figure") {
  for (const double speed : {0.6, 1.2}) {
    const WorldPtr world = load(
        head +
        "obstacle: {name: p, person: true, kinematics: omni, vel_max: [2, 2], state: [1, 1, 0]}");
    int crossings = 0;
    double last_lead = 0;
    while (pose_of(*world, "p").y < 15 - 0.3) {
      drive_for(*world, "p", {0, speed}, 1);
      const Multibody& person = body(*world, "p");
      const Vec3 left = frame(person, "left_ankle").position,
                 right = frame(person, "right_ankle").position;
      CHECK(std::min(left.z, right.z) == near(0.06, 0.001));
      const double lead =
          frame(person, "left_wrist").position.y - frame(person, "right_wrist").position.y;
      if (pose_of(*world, "p").y > 2 && (lead < 0) != (last_lead < 0)) ++crossings;
      last_lead = lead;
    }
    CHECK(crossings == 18);  // steps of 0.7 m, from 1.4 m to 13.3 m
    CHECK(body(*world, "p").frames().size() == 18);
    CHECK(yaw_of(body(*world, "p").pose(0).rotation) == near(pi / 2));
  }
  const WorldPtr world = load(with_rover("{name: p, person: true, state: [3, 1, 0]}"));
  drive_for(*world, "r", {0.5, 0}, 60);
  CHECK(pose_of(*world, "r").x == near(3 - 0.25 - 0.056, 0.02));  // at the shins
  CHECK(has_flag(*world, "p", flag::collided));
}

TEST_CASE("robots whose own masks would let them pass through things don't") {
  if (!has_shared()) return;
  // The G1 collides only in listed pairs. Here it lies on a shelf, with its feet over the edge.
  const WorldPtr world =
      load(head + "robot: {name: g, z: 1, rpy: [0, -1.5708, 0], state: [5, 5, 0], model_file: " +
           corpus("g1/g1_mjx_feetonly.xml") +
           "}\nobstacle: {shape: {name: rectangle, length: 1, width: 2}, height: 1, state: [4.9, "
           "5, 0]}");
  world->step(10);
  CHECK(place(*world, "g").z > 1);
}

TEST_CASE("a base that tips over raises one event, and a teleport stands it up") {
  const WorldPtr world = load(with_rover(
      "{shape: {name: rectangle, length: 2, width: 2}, height: 1, state: [1, 1, 0]}", "z: 1"));
  int events = 0;
  for (int k = 0; k < 60 && events == 0; ++k) {
    drive_for(*world, "r", {0.3, 0}, 1);
    events += static_cast<int>(std::ranges::count(world->events(), "tipped", &Event::kind));
  }
  CHECK(events == 1);
  CHECK(body(*world, "r").pose(0).rotation.turn({0, 0, 1}).z < 0.5);
  world->set_pose(id(*world, "r"), {0.5, 0.5, 2});
  world->refresh();
  check_near(place(*world, "r"), {0.5, 0.5, 1.08}, 1e-6);
  world->step(10);
  CHECK(pose_of(*world, "r").theta == near(2, 0.05));
  CHECK(body(*world, "r").pose(0).rotation.turn({0, 0, 1}).z > 0.99);
}

TEST_CASE("faults change friction, forces, masses and contacts until a reset") {
  const WorldPtr world =
      load(with_rover("{name: wall, shape: {radius: 0.5}, state: [3, 1, 0], faults: [{name: gone, "
                      "collides: false}]}",
                      "faults: [{name: ice, friction: 0}, {name: weak, part: left_wheel, "
                      "force_limit: 0}, {name: load, part: chassis, mass: 100}]"));
  const auto after = [&](const std::string& name, const std::string& keys) {
    world->reset();
    if (!keys.empty()) set(*world, name, keys);
    drive_for(*world, "r", {0.5, 0}, 60);
    return pose_of(*world, "r");
  };
  CHECK(after("r", "{faults.0.active: true}").x == near(1, 0.05));
  CHECK(std::abs(after("r", "{faults.1.active: true}").y - 1) > 0.05);
  CHECK(body(*world, "r").joint(0).effort == 0);
  after("r", "{faults.2.active: true}");
  CHECK(body(*world, "r").weight(0).force.z == near(-9.81 * 101.6, 1e-6));
  CHECK(after("wall", "{faults.0.active: true}").x > 3.5);
  CHECK(after("r", "").x == near(2.25, 0.02));
}

const std::string busy_world = with_rover(
    "{name: c, z: 0.7, state: [1, 4, 0], " + cube + "}, {name: belt, conveyor: {}, " + table +
        ", state: [2, 4, 0]},"
        "{name: d, door: {kp: 1}, state: [2, 1.6, 0]}, {name: p, person: true, state: [3.5, 3, 0], "
        "goal: [3.5, -3], behavior: dash},"
        "{name: post, shape: {radius: 0.2}, state: [7, 7, 0]}",
    "goal: [8, 1], behavior: dash, sensors: [{name: imu, site: imu}, joint_states, "
    "contact_monitor], faults: [{name: load, mass: 30}]");

TEST_CASE("a restored run and a clone go on with the same bits, whatever has been edited") {
  const std::vector<std::function<void(Simulation&)>> edits{
      [](Simulation&) {},
      [](Simulation& w) { w.write(id(w, "belt"), "belt_speed", std::array{0.4}); },
      [](Simulation& w) { set(w, "r", "{faults.0.active: true}"); },
      [](Simulation& w) {
        w.post(
            {Request::Kind::spawn, nobody, {}, "obstacle: {z: 1, state: [3, 1, 0], " + cube + "}"});
      },
      [](Simulation& w) {
        w.set_pose(id(w, "post"), {3.2, 1, 0});
      },
      [](Simulation& w) {
        w.post({Request::Kind::set,
                nobody,
                {},
                "{world.collision_mode: {name: mujoco3d, floor_friction: 2}}"});
      },
      [](Simulation& w) {
        w.set_pose(id(w, "c"), {2, 4, 1});
      },
      [](Simulation& w) {
        w.post({Request::Kind::remove, id(w, "d")});
      }};
  const WorldPtr world = load(busy_world);
  for (std::size_t k = 0; k < edits.size(); ++k) {
    CAPTURE(k);
    const Vec3 before = place(*world, "r");
    edits[k](*world);
    if (k % 2 == 0) world->apply_posted();
    else world->step();
    CHECK(length3(place(*world, "r") - before) < 0.1);  // an edit keeps the others' state
    const WorldPtr clone = world->clone(), restored = load(busy_world);
    restored->restore(world->save());
    CHECK(restored->hash() == world->hash());
    for (Simulation* each : {world.get(), clone.get(), restored.get()}) each->step(5);
    CHECK(clone->hash() == world->hash());
    CHECK(restored->hash() == world->hash());
  }
  const WorldPtr fresh = load(busy_world);
  world->reset({.episode = 0});
  world->step(30);
  fresh->step(30);
  CHECK(world->hash() == fresh->hash());
}

TEST_CASE("copies of a 3D world load and step on threads of their own", "[threads]") {
  const auto host = host_with();
  const auto run_one = [&] {
    const WorldPtr world = host->load({.text = busy_world})->clone();
    world->step(20);
    return world->hash();
  };
  std::array<std::future<std::uint64_t>, 3> runs;
  for (auto& each : runs) each = std::async(std::launch::async, run_one);
  const std::uint64_t alone = run_one();
  for (auto& each : runs) CHECK(each.get() == alone);
}

TEST_CASE("an exported 3D world has the joints and the mass of its objects") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", with_rover("{state: [3, 3, 0], " + cube + "}"));
  succeeds(sim({"world", "export", world, "-o", folder / "scene.xml"}));
  const auto info =
      nlohmann::json::parse(succeeds(sim({"model", "info", folder / "scene.xml", "--json"})));
  CHECK(info["nq"] == 7 + 2 + 7);
  CHECK(info["nu"] == 2);
  CHECK(info["mass"].get<double>() == near(20.82 + 1, 1e-4));
}

TEST_CASE("a run is bit for bit what mj_step makes of the same controls") {
  const TempDir folder;
  const auto result = nlohmann::json::parse(succeeds(
      sim({"bench", "mujoco", folder.write("w.yaml", busy_world), "--steps", "25", "--json"})));
  CHECK(result["deviation"] == 0);
}

}  // namespace
}  // namespace test::in_3d
