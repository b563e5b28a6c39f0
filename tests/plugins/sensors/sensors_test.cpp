// The conformance traces cover readings without noise.
#include "support/worlds.hpp"

namespace test {
namespace {

TEST_CASE("lidar noise has the stated deviation, and a miss stays a miss") {
  const std::string kind = GENERATE("lidar2d", "fmcw_lidar2d");
  const std::string robot = "robot: {state: [0, 0], sensors: [{name: " + kind +
                            ", number: 20000, noise: true, std: 0.1}]}\n";
  double squares = 0;
  for (const double range :
       reading(*load(robot + "obstacle: {state: [0, 0], shape: {radius: 5}}"), "robot_0"))
    squares += (range - 5) * (range - 5);
  CHECK(std::sqrt(squares / 20000) == near(0.1, 0.002));
  CHECK((reading(*load(robot), "robot_0") == std::vector(20000, 10.0)));
}

TEST_CASE("noisy ranges stay between range_min and range_max") {
  const std::string kind = GENERATE("lidar2d", "fmcw_lidar2d");
  const double least = GENERATE(0.0, 0.25);
  constexpr double beams = 20000, wall = 0.5, most = 1, deviation = 0.5;
  const std::vector<double> ranges = reading(
      *load(fmt::format("robot: {{state: [0, 0], sensors: [{{name: {}, number: {}, range_min: {}, "
                        "range_max: {}, noise: true, std: {}}}]}}\n"
                        "obstacle: {{state: [0, 0], shape: {{radius: {}}}}}",
                        kind, beams, least, most, deviation, wall)),
      "robot_0");
  CHECK(std::ranges::all_of(ranges, [&](double range) { return range >= least && range <= most; }));

  // The normal distribution's tails. An FMCW lidar reads both as misses.
  const auto tail = [&](double gap) { return std::erfc(gap / deviation / std::sqrt(2)) / 2; };
  const auto share_at = [&](double range) {
    return static_cast<double>(std::ranges::count(ranges, range)) / beams;
  };
  const double too_near = tail(wall - least), too_far = tail(most - wall);
  const double four_sigma = 2 / std::sqrt(beams);
  CHECK(share_at(least) == near(kind == "lidar2d" ? too_near : 0, four_sigma));
  CHECK(share_at(most) == near(kind == "lidar2d" ? too_far : too_far + too_near, four_sigma));
}

TEST_CASE("a lidar reads range_min for what is nearer") {
  const WorldPtr world = load(R"(
robot: {state: [0, 0], sensors: [{number: 3, range_min: 1.5}]}
obstacle: {number: 2, state: [[2, 0], [0, 3]]})");
  CHECK(reading(*world, "robot_0") == std::vector<double>{10, 1.5, 2});
}

TEST_CASE("a lidar says that angle_std has no effect") {
  CHECK_THAT(warnings_of("robot: {sensors: [{noise: true, angle_std: 0.2}]}"),
             has("'angle_std' is ignored"));
}

TEST_CASE("a fan of 6.2832 is a full turn") {
  const WorldPtr world = load(
      "robot: {state: [0, 0], sensors: [{number: 5, angle_range: 6.2832}]}\nobstacle: {state: [-3, "
      "0]}");
  CHECK(reading(*world, "robot_0") == std::vector<double>{2, 10, 10, 10, 2});
}

TEST_CASE("has_velocity gives the world velocity of what a beam hits") {
  const WorldPtr world = load(
      "robot: {state: [0, 0], sensors: [{number: 3, has_velocity: true}]}\nobstacle: {state: [4, "
      "0], mass: 1, velocity: [0.5, 0.25]}");
  world->step();
  CHECK(reading(*world, "robot_0", "velocity_x") == std::vector<double>{0, 0.5, 0});
  CHECK(reading(*world, "robot_0", "velocity_y") == std::vector<double>{0, 0.25, 0});
}

TEST_CASE("the field of view lists what reaches into its sector, nearest first") {
  const WorldPtr world = load(R"(
robot: {state: [0, 0], fov: 0.2, fov_radius: 5}
obstacle: {number: 5, state: [[5.9, 0], [2, 0], [6.1, 0], [4, 1.3], [4, -1.5]]})");
  CHECK(reading(*world, "robot_0", "count")[0] == 3);
  std::vector<double> seen = reading(*world, "robot_0", "seen");
  seen.resize(4);
  CHECK(seen == std::vector<double>{2, 4, 1, -1});
}

}  // namespace
}  // namespace test
