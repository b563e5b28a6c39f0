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

}  // namespace
}  // namespace test
