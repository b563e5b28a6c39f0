// Shapes of many edges and scenes of many sizes, which take the indexes that small ones skip.
#include <set>

#include "support/oracle.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// A star, an open line or a compound of discs and triangles, with about 100 edges.
Body detailed_body(Random& random, Vec2 center) {
  Body body{.pose = {center.x, center.y, random.uniform(-3, 3)}};
  const double size = random.uniform(0.2, 2);
  if (const std::uint64_t form = random.bits() % 3; form < 2) {
    body.blobs = {{.points = random_star(random, 100, size), .open = form == 1}};
    return body;
  }
  for (int k = 0; k < 50; ++k) {
    const Vec2 at{random.uniform(-size, size), random.uniform(-size, size)};
    if (k % 2 == 0) body.blobs.push_back({{at}, random.uniform(0.01, 0.15) * size});
    else body.blobs.push_back({{at, at + Vec2{0.2 * size, 0}, at + Vec2{0, 0.2 * size}}});
  }
  return body;
}

WorldPtr load_pair(const Body& moving, const Body& fixed) {
  return load(
      fmt::format("obstacle: [{{{}, kinematics: omni}}, {{{}}}]", moving.yaml(), fixed.yaml()));
}

TEST_CASE("the clearance of detailed shapes matches brute force, with padding too") {
  int touching = 0, apart = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Vec2 center{random.uniform(0, 3), 0};
    const Body a = seed % 3 == 0 ? random_body(random, center, 0.1, 0.05)
                                 : detailed_body(random, center),
               b = detailed_body(random, {});
    const WorldPtr world = load_pair(a, b);
    const Geometry& geometry = world->geometry();
    const double expected = distance(a.in_world(), b.in_world());
    ++(expected == 0 ? touching : apart);
    for (const Index i : {0U, 1U}) {
      Shape shape = geometry.shape(i);
      const Pose pose = world->bodies().pose(i);
      REQUIRE(geometry.clearance(shape, pose, 9, {.ignore = i}).distance == near(expected));
      std::vector<Part> padded(shape.parts.begin(), shape.parts.end());
      for (Part& part : padded) part.radius += 0.1;
      shape = {padded, shape.center, shape.radius + 0.1};
      REQUIRE(geometry.clearance(shape, pose, 9, {.ignore = i}).distance ==
              near(std::max(expected - 0.1, 0.0)));
    }
  }
  CHECK(std::min(touching, apart) > 30);
}

TEST_CASE("a sweep of detailed shapes finds the first touch that sampling finds") {
  int hits = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Body a = detailed_body(random, {-7, 0});
    const Body b = detailed_body(random, {0, random.uniform(-3, 3)});
    const WorldPtr world = load_pair(a, b);
    const Pose from = a.pose, to{7, 0, from.theta + random.uniform(-3, 3)};
    const Hit hit = world->geometry().sweep(world->geometry().shape(0), from, to, {.ignore = 0});
    const auto gap_at = [&](double t) {
      a.pose = {std::lerp(from.x, to.x, t), 0, std::lerp(from.theta, to.theta, t)};
      return distance(a.in_world(), b.in_world());
    };
    for (int k = 0; k < 40; ++k) REQUIRE(gap_at(hit.fraction * k / 40) > 0);
    if (hit.object == nobody) continue;
    ++hits;
    CHECK(gap_at(hit.fraction) < 1e-6);
  }
  CHECK(hits > 8);
}

TEST_CASE("the walls of a detailed shape are those in reach, in its order") {
  Random random(1);
  const Body line{{{.points = random_star(random, 300, 2), .open = true}}, {3, 4, 1}};
  const WorldPtr world = load("obstacle: {" + line.yaml() + "}");
  const std::vector<Vec2> points = line.in_world()[0].points;
  std::size_t total = 0;
  for (int trial = 0; trial < 50; ++trial) {
    const Vec2 point{random.uniform(1, 5), random.uniform(2, 6)};
    std::vector<Vec2> found, expected;
    world->geometry().walls(point, 0.5, {}, [&](const Wall& wall) { found.push_back(wall.a); });
    for (std::size_t k = 1; k < points.size(); ++k) {
      if (distance({{{point}, 0.5}}, {{{points[k - 1], points[k]}, 0, true}}) == 0)
        expected.push_back(points[k - 1]);
    }
    REQUIRE(
        std::ranges::equal(found, expected, [](Vec2 a, Vec2 b) { return length(a - b) < 1e-9; }));
    total += found.size();
  }
  CHECK(total > 200);
}

TEST_CASE("rays from inside a detailed compound match brute force") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    Body body{.blobs = {{{Vec2{}}, 0.3}}, .pose = {5, 5, 0}};
    for (int k = 0; k < 20; ++k) {
      const Vec2 at{random.uniform(-1, 1), random.uniform(-1, 1)};
      body.blobs.push_back({random_star(random, 6, 0.5)});
      for (Vec2& point : body.blobs.back().points) point = point + at;
    }
    const WorldPtr world = load(
        "robot: {name: r, state: [5, 5, 0], sensors: [{number: 31, angle_range: 6}]}\nobstacle: {" +
        body.yaml() + "}");
    const std::vector<double> ranges = reading(*world, "r");
    for (std::size_t k = 0; k < ranges.size(); ++k)
      REQUIRE(ranges[k] == near(trace(body.in_world(), {5, 5}, -3 + 0.2 * double(k)), 1e-5));
  }
}

/// Tries every pair of edges. The coordinates are small whole numbers, so it is exact.
bool is_simple(const std::vector<Vec2>& points) {
  const std::size_t count = points.size();
  const auto lies_on = [](Vec2 point, Vec2 a, Vec2 b) {
    return cross(b - a, point - a) == 0 && dot(point - a, point - b) <= 0;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 a = points[i], b = points[(i + 1) % count];
    for (std::size_t k = 0; k < count; ++k) {
      const Vec2 c = points[k], d = points[(k + 1) % count];
      if (k != i && k != (i + 1) % count && lies_on(c, a, b)) return false;
      if (cross(b - a, c - a) * cross(b - a, d - a) < 0 &&
          cross(d - c, a - c) * cross(d - c, b - c) < 0)
        return false;
    }
  }
  return true;
}

TEST_CASE("a polygon is found unsound exactly when two of its edges meet") {
  Random random(2);
  const auto host = make_host();
  int simple = 0, unsound = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    // On a coarse grid, edges are often upright, in line, or just touching.
    std::vector<Vec2> points = random_star(random, 4 + random.bits() % 14, 7);
    points[0] = {random.uniform(-5, 5), random.uniform(-5, 5)};
    for (Vec2& point : points) point = {std::round(point.x), std::round(point.y)};
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() < 4 || points.front() == points.back()) continue;
    const std::string text = "obstacle: {" + Body{{{points}}}.yaml() + "}";
    CAPTURE(text);
    bool warned = false;
    load(*host, text, {.on_warning = [&](std::string_view) { warned = true; }});
    REQUIRE(warned == !is_simple(points));
    ++(warned ? unsound : simple);
  }
  CHECK(std::min(simple, unsound) > 500);
}

TEST_CASE("neighbours match brute force among bodies of very different sizes") {
  std::string text = "world: {width: 300, height: 300}\nrobot:\n";
  for (const auto& [number, radius] : {std::pair(30, 40.0), {1100, 0.02}, {1100, 1.0}}) {
    text += fmt::format(
        "  - {{number: {}, kinematics: diff, shape: {{radius: {}}}, distribution: "
        "{{name: random}}}}\n",
        number, radius);
  }
  const WorldPtr world = load(text);
  const Bodies& bodies = world->bodies();
  for (Index i = 0; i < bodies.size; i += 11) {
    std::multiset<Index> found, expected;
    world->geometry().neighbors(bodies.position(i), 9, {}, [&](Index k) { found.insert(k); });
    for (Index k = 0; k < bodies.size; ++k) {
      if (length(bodies.position(k) - bodies.position(i)) <= 9 + bodies.radius[k])
        expected.insert(k);
    }
    REQUIRE(found == expected);
  }
}

TEST_CASE("non-overlapping bodies of very different sizes are all apart") {
  std::string text = "world: {width: 40, height: 40}\nobstacle:\n";
  for (const auto& [number, radius] : {std::pair(150, 0.05), {3, 4.0}, {300, 0.4}}) {
    text += fmt::format(
        "  - {{number: {}, shape: {{radius: {}}}, distribution: {{name: random, "
        "min_distance: 0, non_overlapping: true}}}}\n",
        number, radius);
  }
  const WorldPtr world = load(text);
  const Bodies& bodies = world->bodies();
  int overlaps = 0;
  for (Index i = 0; i < bodies.size; ++i) {
    for (Index k = 0; k < i; ++k) {
      if (length(bodies.position(k) - bodies.position(i)) <= bodies.radius[i] + bodies.radius[k])
        ++overlaps;
    }
  }
  CHECK(overlaps == 0);
}

TEST_CASE("a very fast body among slow ones stops at the first that it meets") {
  std::string states;
  for (int k = 0; k < 40; ++k) states += fmt::format("[{}, 0, 1.5707963], ", 10 + k);
  const WorldPtr world = load(
      "robot:\n  - {number: 40, kinematics: diff, shape: {radius: 0.2}, vel_min: [0.001, 0], "
      "state: [" +
      states +
      "]}\n  - {name: fast, kinematics: diff, shape: {radius: 0.2}, state: [0, 0, 0], vel_min: "
      "[9000, 0], vel_max: [9000, 0]}");
  world->step();
  CHECK(pose_of(*world, "fast").x == near(9.6, 1e-6));
  CHECK(world->robot_counts().collided == 2);
}

TEST_CASE("a crowd that starts on one spot gets a warning") {
  const std::string crowd = "\nrobot: {number: 100, kinematics: diff";
  CHECK_THAT(warnings_of(crowd + "}"),
             has("w.yaml:2:") && has("100 objects") && has("same position"));
  CHECK_THAT(warnings_of(crowd + ", state: [[0, 0], [5, 6]]}"), has("99 objects") && has("(5, 6)"));
  CHECK_THAT(error_of(crowd + "}", {.strict = true}), has("same position"));
  CHECK(warnings_of(crowd + ", unobstructed: true}").empty());
  CHECK(warnings_of("world: {collision_mode: {name: fleet, policy: none}}" + crowd + "}").empty());
}

}  // namespace
}  // namespace test
