// Public Gazebo worlds, against reference measurements.
#include "plugins/maps/scene_files.hpp"
#include "support/rays3d.hpp"

namespace test::scene_files {
namespace {

const fs::path scenes = shared_dir / "corpus/robots/sdf";
const fs::path warehouse = scenes / "aws-warehouse/worlds/no_roof_small_warehouse.world";
constexpr std::array<Vec3, 4> compass{{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}}};

WorldPtr load_scene(const std::string& path, const std::string& keys = "",
                    const std::string& rest = "") {
  return load(scene_world(path, keys) + rest);
}

TEST_CASE("rays in public Gazebo worlds have their reference lengths, in 3D and on the grid") {
  if (!has_shared()) return;
  struct Case {
    fs::path file;
    Vec3 start;
    std::array<double, 4> ranges;
    double ground;
  };
  const fs::path turtlebot = scenes / "turtlebot3/worlds";
  const Case scene = GENERATE_COPY(
      Case{warehouse, {0, 0, 0.5}, {6.851, 8.116, 6.861, 10.321}, 0.034},
      Case{turtlebot / "turtlebot3_world.world", {-2, -0.5, 0.2}, {4.615, 2.116, 0.644, 1.116}, 0},
      Case{turtlebot / "turtlebot3_house.world", {-2, 1, 0.2}, {1.875, 4.2, 3.075, 1.1}, 0});
  CAPTURE(scene.file);
  const double height = scene.start.z - scene.ground;
  const WorldPtr world = load_scene(
      scene.file, fmt::format("resolution: 0.01, z_min: {}, z_max: {}", height, height + 0.001),
      fmt::format("robot: {{name: r, state: [{}, {}, {}], sensors: {{name: lidar2d, number: 4, "
                  "angle_range: {}, range_max: 20}}}}",
                  scene.start.x, scene.start.y, 0.75 * pi, 1.5 * pi));
  CHECK(world->geometry().scenery().ground == near(scene.ground, 0.0005));
  const std::vector<double> scan = reading(*world, "r");
  for (std::size_t k = 0; k < compass.size(); ++k) {
    CHECK(cast_ray(solids_of(*world), scene.start, compass[k]) == near(scene.ranges[k], 0.0006));
    // On the grid, a ray also ends at the cell of what passes within a cell of it.
    const Vec3 aside = 0.01 * compass[(k + 1) % compass.size()];
    const double nearest = std::min(cast_ray(solids_of(*world), scene.start + aside, compass[k]),
                                    cast_ray(solids_of(*world), scene.start - aside, compass[k]));
    CHECK(scan[k] < scene.ranges[k] + 0.0006);
    CHECK(scan[k] > nearest - 0.0101);
  }
}

TEST_CASE("in 3D, a public world's walls stop a TurtleBot where they stand") {
  if (!has_shared()) return;
  const fs::path worlds = scenes / "turtlebot3/worlds";
  // Each wall is square to the robot's way, and lies as far from its start as the reference rays
  // go.
  const auto [file, wall, heading] = GENERATE_COPY(table<fs::path, Vec2, double>({
      {warehouse, {6.851, 0}, 0},
      {worlds / "turtlebot3_world.world", {0.5, 2.55}, pi / 2},
      {worlds / "turtlebot3_house.world", {-2, 1 - 1.1}, -pi / 2},
  }));
  CAPTURE(file);
  const Vec2 start = wall - 0.5 * direction(heading), goal = wall + 5 * direction(heading);
  const fs::path robot = shared_dir / "corpus/robots/roqsim/models/turtlebot4/turtlebot4.xml";
  const WorldPtr world = load(fmt::format(
      "world: {{collision_mode: mujoco3d, obstacle_map: {{name: scene, path: '{}'}}}}\n"
      "robot: {{name: r, model_file: '{}', state: [{}, {}, {}], goal: [{}, {}], behavior: dash}}",
      file.string(), robot.string(), start.x, start.y, heading, goal.x, goal.y));
  while (world->clock().time < 4) world->step();
  constexpr double radius = 0.164;  // m, of its bumper
  const Pose end = pose_of(*world, "r");
  CHECK(dot(wall - Vec2{end.x, end.y}, direction(heading)) == near(radius, 0.01));
  CHECK(has_flag(*world, "r", flag::ever_collided));
}

TEST_CASE("a Mid-360's rays in the warehouse have their reference count and mean") {
  if (!has_shared()) return;
  const WorldPtr world = load_scene(warehouse);
  CHECK(cast_ray(solids_of(*world), {0, 0, 0.5}, {0, 0, -1}) == near(0.466, 0.0006));
  int hits = 0;
  double sum = 0;
  for (int row = 0; row < 56; ++row) {
    const double elevation = (-7 + 59.0 * row / 55) * pi / 180;
    for (int degrees = 0; degrees < 360; ++degrees) {
      const Vec2 level = std::cos(elevation) * direction(degrees * pi / 180);
      const double range =
          cast_ray(solids_of(*world), {0, 0, 0.5}, {level.x, level.y, std::sin(elevation)});
      if (std::isinf(range)) continue;
      ++hits;
      sum += range;
    }
  }
  CHECK(hits == 17'083);
  CHECK(sum / hits == near(7.0704, 0.0001));
}

TEST_CASE("the warehouse's grid agrees with the map that its makers scanned") {
  if (!has_shared()) return;
  const WorldPtr ours = load_scene(warehouse);
  const WorldPtr theirs = load(fmt::format("world: {{obstacle_map: {{name: ros, path: '{}'}}}}",
                                           (scenes / "aws-warehouse/maps/005/map.yaml").string()));
  const Grid& scanned = theirs->geometry().grid();
  double walls = 0, walls_found = 0, floor = 0, floor_found = 0;
  for (std::size_t cell = 0; cell < scanned.cells.size(); ++cell) {
    const std::size_t row = cell / scanned.columns, column = cell % scanned.columns;
    const Vec2 place = scanned.extent.low + 0.05 * Vec2{static_cast<double>(column) + 0.5,
                                                        static_cast<double>(row) + 0.5};
    if (scanned.cells[cell] == 0) {
      ++floor;
      if (!is_occupied(*ours, place)) ++floor_found;
    } else if (scanned.cells[cell] == Grid::occupied) {
      ++walls;
      bool is_near = false;  // a scanned map is blurred, and a little askew
      for (int dx = -3; dx <= 3; ++dx) {
        for (int dy = -3; dy <= 3; ++dy)
          is_near = is_near || is_occupied(*ours, place + Vec2{0.05 * dx, 0.05 * dy});
      }
      if (is_near) ++walls_found;
    }
  }
  CHECK(walls_found / walls > 0.9);
  CHECK(floor_found / floor > 0.9);
}

}  // namespace
}  // namespace test::scene_files
