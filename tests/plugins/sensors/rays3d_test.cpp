// The 3D ray service, as cameras and lidars show it.
#include "../physics/worlds_3d.hpp"
#include "support/vision.hpp"

namespace test {
namespace {

/// Robots that wander among shapes of all kinds, some of which move, in a maze.
std::string busy_world(const std::string& sensors) {
  return R"(world: {width: 14, height: 14, obstacle_map: {name: maze, resolution: 0.1}, collision_mode: unobstructed}
robot:
  - {number: 6, distribution: {name: circle, radius: 4.937}, shape: {radius: 0.2}, kinematics: diff, behavior: dash, sensors: [)" +
         sensors + R"(]}
obstacle:
  - {number: 8, distribution: {name: random}, shape: {name: polygon, random_shape: true}}
  - {number: 8, distribution: {name: random}, shape: {name: rectangle}, kinematics: diff, behavior: dash}
  - {shape: {name: linestring, vertices: [[1, 1], [4, 3], [2, 9]]}, state: [0, 0, 0]}
)";
}

TEST_CASE("in an extruded world, a level row of 3D rays is a 2D lidar's scan") {
  const WorldPtr world =
      load(busy_world("{name: lidar2d, number: 181, angle_range: 3, range_min: 0, range_max: 30}, "
                      "{name: lidar3d, rows: 1, columns: 181, azimuth: [-1.5, 1.5], range_min: 0, "
                      "range_max: 30}"),
           {.seed = GENERATE(1U, 2U, 3U)});
  int compared = 0;
  for (int round = 0; round < 5; ++round) {
    for (const Index i : world->in_id_order()) {
      if (world->object(i).sensor_count == 0) continue;
      const std::string_view name = world->object(i).name;
      const std::vector<double> flat = reading(*world, name);
      if (std::ranges::min(flat) < 1e-3) continue;  // it is in a wall, which 3D rays leave
      std::vector<double> ranges = reading(*world, name, "range_image", 1);
      for (double& range : ranges) range = std::min(range, 30.0);
      // A round side lies within 0.5 mm, which counts for more where a ray grazes it.
      int far_off = 0;
      for (std::size_t k = 0; k < flat.size(); ++k)
        far_off += std::abs(flat[k] - ranges[k]) > 0.005;
      CAPTURE(round, name, greatest_gap(flat, ranges));
      CHECK(far_off <= 1);
      ++compared;
    }
    world->step(7);
  }
  CHECK(compared > 10);
}

TEST_CASE("rays meet what is spawned, moved or resized, and not what is removed") {
  const std::string mode = GENERATE("stop", "mujoco3d");
  const WorldPtr world = load(fmt::format(
      "world: {{collision_mode: {}}}\n"
      "robot: {{name: r, state: [0, 0, 0], sensors: {{name: lidar3d, rows: 1, columns: 1}}}}",
      mode));
  const auto range = [&] {
    world->step();
    return reading(*world, "r", "range_image")[0];
  };
  CHECK(range() == infinity);
  world->post({.kind = Request::Kind::spawn,
               .text = "obstacle: {name: box, shape: {name: rectangle, length: 1, width: 1}, "
                       "state: [3, 0, 0]}"});
  CHECK(range() == near(2.5, 1e-5));
  world->set_pose(in_3d::id(*world, "box"), {5, 0, 0});
  CHECK(range() == near(4.5, 1e-5));
  in_3d::set(*world, "box", "{height: 0.1}");
  CHECK(range() == infinity);
  in_3d::set(*world, "box", "{height: 1}");
  CHECK(range() == near(4.5, 1e-5));
  world->post({Request::Kind::remove, in_3d::id(*world, "box")});
  CHECK(range() == infinity);
}

TEST_CASE("a camera sees an unobstructed object, which a lidar passes") {
  const WorldPtr world = load(
      "robot: {name: r, state: [0, 0, 0], sensors: [{name: lidar3d, rows: 1, columns: 1}, {name: "
      "camera, width: 1, height: 1}]}\n"
      "obstacle: {shape: {radius: 1}, state: [3, 0, 0], unobstructed: true}");
  CHECK(reading(*world, "r", "range_image")[0] == infinity);
  CHECK(reading(*world, "r", "depth", 1)[0] == near(2, 5e-4));
}

TEST_CASE("depths stay exact at a map's coordinates, millions of metres from the origin") {
  const WorldPtr world = load(
      "world: {offset: [500000, 5000000]}\n"
      "robot: {name: r, state: [500001, 5000001, 0], sensors: {name: lidar3d, rows: 1, columns: "
      "4}}\n"
      "obstacle:\n"
      "  - {shape: {name: rectangle, length: 1, width: 1}, state: [500003.123, 5000001, 0]}\n"
      "  - {shape: {name: rectangle, length: 1, width: 1}, state: [500001, 5000004.456, 0], "
      "kinematics: omni}");
  CHECK(greatest_gap(reading(*world, "r", "range_image"),
                     std::array{1.623, 2.956, infinity, infinity}) < 1e-5);
}

TEST_CASE("frames are the same on any number of threads, in a clone and after a restore",
          "[threads]") {
  const std::string text = busy_world(
      "{name: camera, width: 96, height: 64, segmentation: true, shadows: true, std: 0.01, rate: "
      "4}, "
      "{name: lidar3d, columns: 90, std: 0.01, dropout: 0.1}");
  const WorldPtr world = load(text);
  world->step(4);
  const WorldPtr clone = world->clone(), restored = load(text),
                 threaded = load(text, {.threads = 3});
  restored->restore(world->save());
  threaded->step(4);
  for (int step = 0; step < 4; ++step) {
    for (Simulation* other : {clone.get(), restored.get(), threaded.get()}) {
      for (const char* channel : {"color", "depth", "segmentation"})
        CHECK((reading(*other, "robot_2", channel) == reading(*world, "robot_2", channel)));
      CHECK((points_of(*other, "robot_2", 1) == points_of(*world, "robot_2", 1)));
      other->step();
    }
    world->step();
  }
}

}  // namespace
}  // namespace test
