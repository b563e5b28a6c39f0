#include "support/extremes.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

constexpr double tolerance = 1e-4;  // m

struct Lidar {
  Pose pose;
  int beams = 360;
  double fan = 2 * pi, range = 10;

  double angle(std::size_t k) const {
    return pose.theta + (beams == 1 ? 0 : fan * (static_cast<double>(k) / (beams - 1) - 0.5));
  }
  std::string yaml() const {
    return fmt::format(
        "robot: {{unobstructed: true, state: [{}, {}, {}], sensors: [{{number: {}, angle_range: "
        "{}, "
        "range_max: {}}}]}}\n",
        pose.x, pose.y, pose.theta, beams, fan, range);
  }
};

/// Floats can't tell on which side of a corner a ray passes if it comes within a few millionths of
/// a radian. So a range must lie among those of the exact ray and of its closest neighbours.
void check_scan(const std::string& yaml, const Lidar& lidar,
                const std::function<double(double)>& exact) {
  const WorldPtr world = load(lidar.yaml() + yaml);
  std::vector<std::pair<double, double>> bounds;
  for (std::size_t k = 0; k < static_cast<std::size_t>(lidar.beams); ++k) {
    const auto at = [&](double turn) {
      return std::min(exact(lidar.angle(k) + turn), lidar.range);
    };
    bounds.emplace_back(std::minmax({at(-3e-6), at(0), at(3e-6)}));
  }
  std::vector<double> first;
  for_each_target([&] {
    world->reset();
    const std::vector<double> ranges = reading(*world, "robot_0");
    REQUIRE(ranges.size() == bounds.size());
    for (std::size_t k = 0; k < bounds.size(); ++k) {
      if (ranges[k] >= bounds[k].first - tolerance && ranges[k] <= bounds[k].second + tolerance)
        continue;
      FAIL("beam " << k << " reads " << ranges[k] << ", not " << bounds[k].first << " to "
                   << bounds[k].second << "\n"
                   << lidar.yaml());
    }
    if (first.empty()) first = ranges;
    CHECK((ranges == first));
  });
}

void check_bodies(const std::vector<Body>& bodies, const Lidar& lidar) {
  std::string yaml = "obstacle:\n";
  std::vector<std::vector<Blob>> placed;
  for (const Body& body : bodies) {
    // Every other one goes into the index of moving things.
    yaml += fmt::format("  - {{{}{}}}\n", body.yaml(),
                        placed.size() % 2 == 1 ? ", kinematics: omni" : "");
    placed.push_back(body.in_world());
  }
  check_scan(yaml, lidar, [&](double angle) {
    double nearest = infinity;
    for (const std::vector<Blob>& blobs : placed)
      nearest = std::min(nearest, trace(blobs, lidar.pose.position(), angle));
    return nearest;
  });
}

Lidar random_lidar(Random& random, Vec2 center, int beams) {
  return {
      {center.x + random.uniform(-2, 2), center.y + random.uniform(-2, 2), random.uniform(-pi, pi)},
      beams,
      random.bits() % 2 == 0 ? 2 * pi : random.uniform(0, 2 * pi),
      random.uniform(2, 20)};
}

TEST_CASE("rays match brute force among random shapes") {
  const Vec2 center = GENERATE(Vec2{}, Vec2{1e5, -1e5});
  const int beams = GENERATE(1, 2, 7, 16, 17, 100, 360, 1081, 4096);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CAPTURE(center.x, beams, seed);
    Random random(derive_key(seed, static_cast<std::uint64_t>(beams)));
    std::vector<Body> bodies(beams > 1000 ? 12 : seed % 4 == 0 ? 300 : 30);
    for (Body& body : bodies)
      body = random_body(random, center, 12, random.bits() % 20 == 0 ? 9 : 1);
    check_bodies(bodies, random_lidar(random, center, beams));
  }
}

TEST_CASE("a sensor inside a shape sees the way out") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Vec2 center{seed % 2 == 0 ? 0 : 1e5, 0};
    check_bodies({random_body(random, center, 1, 6), random_body(random, center, 1, 6)},
                 random_lidar(random, center, 90));
  }
}

TEST_CASE("rays match a walk through the cells of a map") {
  const TempDir dir;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Vec2 center{seed % 2 == 0 ? 0 : -1e5, 0};
    const Cells cells(random, 160, 0.125, center - Vec2{10, 10},
                      std::array{0.002, 0.03, 0.5}[seed % 3]);
    const Lidar lidar = random_lidar(random, center, seed % 8 == 0 ? 4096 : 360);
    check_scan(fmt::format("world: {{width: 20, height: 20, offset: [{}, {}], obstacle_map: {}}}",
                           cells.origin.x, cells.origin.y, dir.write("map.pgm", cells.pgm())),
               lidar,
               [&](double angle) { return cells.walk(lidar.pose.position(), angle, lidar.range); });
  }
}

/// Rooms with thin walls and doors, among specks, so that most edges are hidden and some nearly so.
std::string rooms_pgm(Random& random, std::size_t side) {
  std::string cells(side * side, '\xff');
  for (int wall = 0; wall < 400; ++wall) {
    const std::size_t length = wall < 60 ? random.bits() % side : 1, way = random.bits() % 3;
    std::size_t x = random.bits() % side, y = random.bits() % side;
    for (std::size_t k = 0; k < length && x < side && y < side; ++k) {
      if (random.bits() % 30 != 0) cells[y * side + x] = 0;
      x += way != 0 ? 1 : 0;
      y += way != 1 ? 1 : 0;
    }
  }
  return fmt::format("P5 {0} {0} 255\n{1}", side, cells);
}

TEST_CASE("scans in a map stay the same once its tiles list what is in sight") {
  const TempDir dir;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const double left = seed % 2 == 0 ? 0 : 1e5, height = seed % 3 == 0 ? 12 : 20;
    const std::string yaml = fmt::format(
        "world: {{width: 20, height: {}, offset: [{}, 0], obstacle_map: {}}}\n"
        "obstacle: {{number: 5, distribution: {{name: random}}}}",
        height, left, dir.write("map.pgm", rooms_pgm(random, 200)));
    // Every fourth is on the corner of a cell, and looks along the cells' sides and diagonals.
    std::vector<Viewpoint> views(300);
    for (std::size_t v = 0; v < views.size(); ++v) {
      const Vec2 place{random.uniform(-5, 205), random.uniform(-5, 205)};
      const Vec2 cell = v % 4 == 0 ? Vec2{std::round(place.x), std::round(place.y)} : place;
      views[v] = {{left + cell.x / 10, cell.y * height / 200},
                  direction(v % 4 == 0 ? 0 : random.uniform(-pi, pi))};
    }
    const auto scan = [&](Simulation& world, std::size_t rays, std::span<const Viewpoint> from) {
      std::pair<std::vector<float>, std::vector<Index>> read(from.size() * rays,
                                                             from.size() * rays);
      world.geometry().cast(world.fan(rays, 2 * pi, seed < 3 ? 30 : 6), from,
                            {read.first.data(), from.size(), rays, rays},
                            {read.second.data(), from.size(), rays, rays});
      return read;
    };
    const WorldPtr world = load(yaml);
    const auto first = scan(*world, 721, views);
    for (int repeat = 0; repeat < 150; ++repeat) scan(*world, 8, views);
    for_each_target([&] { CHECK((scan(*world, 721, views) == first)); });
  }
}

TEST_CASE("sensors that scan together read what each does alone") {
  const std::size_t rays = GENERATE(1U, 5U, 8U, 9U, 100U, 361U, 3001U);
  const std::size_t stride = rays + GENERATE(0U, 3U), count = 37;
  const double angle = GENERATE(0.5, 2 * pi);
  CAPTURE(rays, stride, angle);
  const WorldPtr world = load(R"(
world: {width: 30, height: 30}
obstacle:
  - {number: 150, distribution: {name: random}, shape: {name: circle, radius: 0.3}, kinematics: omni}
  - {number: 150, distribution: {name: random}, shape: {name: rectangle, length: 1, width: 0.3}})");
  const Fan& fan = world->fan(rays, angle, 12);
  Random random(rays);
  std::vector<Viewpoint> views(count);
  for (Viewpoint& view : views)
    view = {{random.uniform(0, 30), random.uniform(0, 30)}, direction(random.uniform(-pi, pi))};
  for_each_target([&] {
    std::vector<float> together(count * stride, -1), alone = together;
    std::vector<Index> hits(count * stride, 7), lone_hits = hits;
    world->geometry().cast(fan, views, {together.data(), count, rays, stride},
                           {hits.data(), count, rays, stride});
    for (std::size_t v = 0; v < count; ++v)
      world->geometry().cast(fan, {&views[v], 1}, {&alone[v * stride], 1, rays, rays},
                             {&lone_hits[v * stride], 1, rays, rays});
    CHECK((together == alone));
    CHECK((hits == lone_hits));
  });
}

TEST_CASE("no ray leaks through the corners of a closed wall") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Lidar lidar{{seed % 2 == 0 ? 0.3 : 1e5, 0.7, random.uniform(-pi, pi)},
                      4 + static_cast<int>(seed * seed)};
    // Every ray passes exactly through a vertex.
    Blob wall{.open = seed % 3 == 0};
    std::vector<double> radii;
    for (std::size_t k = 0; k + 1 < static_cast<std::size_t>(lidar.beams); ++k)
      wall.points.push_back(radii.emplace_back(random.uniform(4, 4 + 20.0 / lidar.beams)) *
                            direction(lidar.angle(k)));
    if (wall.open) wall.points.push_back(wall.points[0]);
    if (seed % 4 < 2) std::reverse(wall.points.begin(), wall.points.end());
    const WorldPtr world = load(lidar.yaml() + "obstacle: {" +
                                Body{{wall}, {lidar.pose.x, lidar.pose.y}}.yaml() + "}");
    for_each_target([&] {
      world->reset();
      const std::vector<double> ranges = reading(*world, "robot_0");
      REQUIRE(std::ssize(ranges) == lidar.beams);
      double worst = 0;
      for (std::size_t k = 0; k < ranges.size(); ++k)
        worst = max_or_nan({worst, std::abs(ranges[k] - radii[k % radii.size()])});
      CHECK(worst < tolerance);
    });
  }
}

TEST_CASE("no ray passes between cells that meet at a corner") {
  const TempDir dir;
  const std::string diamond = dir.write("d.pgm", "P2 3 3 1  1 0 1  0 1 0  1 0 1");
  for_each_target([&] {
    const WorldPtr world = load(Lidar{{1.5, 1.5, 0}, 9}.yaml() +
                                "world: {width: 3, height: 3, obstacle_map: " + diamond + "}");
    const std::vector<double> ranges = reading(*world, "robot_0");
    for (std::size_t k = 0; k < 9; ++k)
      CHECK(ranges[k] == near(k % 2 == 0 ? 0.5 : std::sqrt(0.5), tolerance));
  });
}

TEST_CASE("a ray along an edge hits its near end") {
  const std::string shape =
      GENERATE("linestring, vertices: [[2, 0], [5, 0]]", "linestring, vertices: [[5, 0], [2, 0]]",
               "polygon, vertices: [[2, 0], [5, 0], [5, 1], [2, 1]]",
               "polygon, vertices: [[2, 0], [5, 0], [5, -1], [2, -1]]");
  const double theta = GENERATE(0.0, pi / 2, pi / 4, 1.0, -2.5);
  const double x = GENERATE(0.0, 1e5);
  CAPTURE(shape, theta, x);
  for_each_target([&] {
    const WorldPtr world =
        load(Lidar{{x, 1, theta}, 3, 1}.yaml() +
             fmt::format("obstacle: {{shape: {{name: {}}}, state: [{}, 1, {}]}}", shape, x, theta));
    CHECK(reading(*world, "robot_0")[1] == near(2, tolerance));
  });
}

TEST_CASE("rays pass through their carrier and through unobstructed objects") {
  const WorldPtr world = load(R"(
robot: {state: [0, 0, 0], shape: {radius: 1}, sensors: [{number: 1}]}
obstacle:
  - {state: [3, 0, 0], unobstructed: true}
  - {state: [7, 0, 0]})");
  CHECK(reading(*world, "robot_0")[0] == near(6, tolerance));
}

}  // namespace
}  // namespace test
