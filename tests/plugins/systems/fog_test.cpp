#include "support/worlds.hpp"

namespace test {
namespace {

double explored(const World& world) { return Channel<double>(world.channel("explored"))[0][0]; }

TEST_CASE("the explored share is the area that was seen") {
  const std::string fog = "world: {fog_map: true, fog_map_resolution: 0.02}\n";
  const std::string wall =
      "\nobstacle: {shape: {name: linestring, vertices: [[6.5, 0], [6.5, 10]]}, state: [0, 0]}";
  const double disc = pi * 9, segment = 9 * (pi / 3 - std::sin(2 * pi / 3) / 2);
  for (const auto& [robot, area] :
       {std::pair("sensors: [{number: 3000, angle_range: 6.2832, range_max: 3}]", disc - segment),
        {"fov: 1, fov_radius: 3", 4.5}}) {
    const WorldPtr world = load(fog + "robot: {state: [5, 5], " + robot + "}" + wall);
    CHECK(explored(*world) == 0);
    world->step(2);
    // A lidar also lifts the cells that its edge cuts: 18 m of edge, half a cell deep.
    CHECK(100 * explored(*world) == near(area + 0.1, 0.2));
    CHECK(explored(*world->clone()) == explored(*world));
    world->metrics([&](std::string_view name, double value) {
      CHECK((name == "explored" && value == explored(*world)));
    });
    world->reset();
    CHECK(explored(*world) == 0);
  }
}

TEST_CASE("a lidar lifts just the cells under points half a cell apart along its beams") {
  constexpr std::size_t columns = 100, rows = 67;
  const double left = GENERATE(0.0, -1e6);
  const WorldPtr world = load(fmt::format(R"(
world: {{width: 10, height: 6.66, offset: [{}, 0], fog_map: true}}
robot: {{unobstructed: true, sensors: [{{number: 9, angle_range: 6.283185307179586, range_max: 7}}]}}
obstacle: {{number: 4, distribution: {{name: random}}, shape: {{radius: 0.5}}}})",
                                          left));
  const Vec2 cell{0.1, 6.66 / rows};
  Random random(5);
  std::vector<std::uint8_t> expected(columns * rows);
  for (int scan = 0; scan < 300; ++scan) {
    // A third stand on the corner of a cell, and look along its sides. Some stand outside.
    Pose pose{left + random.uniform(-3, 13), random.uniform(-3, 10), random.uniform(-pi, pi)};
    if (scan % 3 == 0) pose = {std::round(pose.x), std::round(pose.y / cell.y) * cell.y, 0};
    if (scan % 20 == 0) {
      world->reset();
      std::ranges::fill(expected, 0);
    }
    world->set_pose(ObjectId{0}, pose);
    world->step(2);
    const std::vector<double> ranges = reading(*world, "robot_0"),
                              angles = reading(*world, "robot_0", "angles");
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      const auto lift = [&](double distance) {
        const Vec2 point = pose.position() + distance * direction(pose.theta + angles[k]);
        const double x = (point.x - left) / cell.x, y = point.y / cell.y;
        if (x >= 0 && y >= 0 && x < columns && y < rows)
          expected[static_cast<std::size_t>(y) * columns + static_cast<std::size_t>(x)] = 1;
      };
      for (int n = 0; n * (cell.y / 2) < ranges[k]; ++n) lift(n * (cell.y / 2));
      lift(ranges[k]);
    }
    CAPTURE(left, scan);
    REQUIRE(
        std::ranges::equal(Channel<std::uint8_t>(world->channel("explored_cells"))[0], expected));
  }
}

}  // namespace
}  // namespace test
