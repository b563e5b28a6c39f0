#include <set>

#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

std::string entries(const std::vector<Body>& bodies) {
  std::string yaml = "obstacle:\n";
  for (std::size_t k = 0; k < bodies.size(); ++k)
    yaml += fmt::format("  - {{{}{}}}\n", bodies[k].yaml(), k % 2 == 1 ? ", kinematics: omni" : "");
  return yaml;
}

std::set<std::uint32_t> overlapping(const World& world, std::uint32_t id) {
  const Index i = world.index_of(ObjectId{id});
  std::set<std::uint32_t> found;
  world.geometry().overlaps(world.geometry().shape(i), world.bodies().pose(i), {.ignore = i},
                            [&](Index other) {
                              if (!found.insert(to_number(world.bodies().id[other])).second)
                                FAIL("an object was visited twice");
                              return true;
                            });
  return found;
}

TEST_CASE("overlaps and collision flags match brute force") {
  std::size_t touching = 0, apart = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<Body> bodies(seed % 3 == 0 ? 20 : 130);
    std::vector<std::vector<Blob>> placed;
    for (Body& body : bodies) {
      body = random_body(random, {seed % 2 == 0 ? 0 : 1e5, 1e5}, seed % 3 == 0 ? 5 : 16,
                         random.bits() % 30 == 0 ? 8 : 1);
      placed.push_back(body.in_world());
    }
    std::vector<std::set<std::uint32_t>> expected(bodies.size());
    for (std::uint32_t a = 0; a < bodies.size(); ++a) {
      for (std::uint32_t b = 0; b < a; ++b) {
        if (distance(placed[a], placed[b]) > touch_distance) continue;
        expected[a].insert(b);
        expected[b].insert(a);
      }
    }
    for_each_target([&] {
      const WorldPtr world = load(entries(bodies));
      world->step();
      for (std::uint32_t id = 0; id < bodies.size(); ++id) {
        REQUIRE(overlapping(*world, id) == expected[id]);
        REQUIRE(world->bodies().is(world->index_of(ObjectId{id}), flag::collided) ==
                !expected[id].empty());
        ++(expected[id].empty() ? apart : touching);
      }
    });
  }
  CHECK(std::min(touching, apart) > 200);
}

TEST_CASE("overlaps with a map match brute force") {
  const TempDir dir;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Cells cells(random, 24, 0.5, {seed % 2 == 0 ? 0 : 1e5, 0}, seed < 4 ? 0.05 : 0.9);
    std::vector<Body> bodies(60);
    std::vector<bool> expected;
    for (Body& body : bodies) {
      body = random_body(random, cells.origin + Vec2{6, 6}, 7, random.uniform(0.05, 1));
      expected.push_back(distance(body.in_world(), cells.squares()) <= touch_distance);
    }
    for_each_target([&] {
      const WorldPtr world =
          load(entries(bodies) +
               fmt::format("world: {{width: 12, height: 12, offset: [{}, 0], obstacle_map: {}}}",
                           cells.origin.x, dir.write("map.pgm", cells.pgm())));
      for (std::uint32_t id = 0; id < 60; ++id)
        REQUIRE(overlapping(*world, id).contains(60) == expected[id]);
    });
  }
}

TEST_CASE("shapes that only touch collide") {
  const std::string shape = GENERATE("{radius: 1}", "{name: rectangle, length: 2}",
                                     "{name: linestring, vertices: [[-1, 0], [1, 0]]}");
  const double gap = GENERATE(0.0, 1e-6);
  const WorldPtr world =
      load(fmt::format("obstacle: {{number: 2, shape: {}, state: [[100000, 0, 0], [{}, 0, 0]]}}",
                       shape, 100002 + gap));
  world->step();
  CHECK(has_flag(*world, "obstacle_0", flag::collided) == (gap == 0));
}

TEST_CASE("a sweep finds the first touch that fine sampling finds") {
  int hits = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<Body> bodies{random_body(random, {-6, 0}, 1, 1), random_body(random, {}, 2.5, 1)};
    const WorldPtr world = load(entries(bodies));
    const Pose from = bodies[0].pose,
               to{6, random.uniform(-1, 1), from.theta + random.uniform(-3, 3)};
    const Index i = world->index_of(ObjectId{std::uint32_t{0}});
    const Hit hit = world->geometry().sweep(world->geometry().shape(i), from, to, {.ignore = i});
    REQUIRE((hit.fraction >= 0 && hit.fraction <= 1));
    const auto gap_at = [&](double t) {
      bodies[0].pose = {std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t),
                        std::lerp(from.theta, to.theta, t)};
      return distance(bodies[0].in_world(), bodies[1].in_world());
    };
    double least = infinity;
    for (int k = 0; k < 300; ++k) least = std::min(least, gap_at(hit.fraction * k / 300));
    CHECK(least > 0);
    if (hit.object == nobody) continue;
    ++hits;
    CHECK(gap_at(hit.fraction) < 1e-6);
  }
  CHECK((hits > 20 && hits < 90));
}

TEST_CASE("neighbours match brute force, in clusters and with strays") {
  Random random(1);
  std::string states;
  for (int k = 0; k < 600; ++k) {
    const double spread = k % 100 == 0 ? 1e6 : 10;
    states += fmt::format("[{}, {}], ", (k % 3) * 3000 + random.uniform(0, spread),
                          random.uniform(0, spread));
  }
  for_each_target([&] {
    const WorldPtr world = load(
        "robot: {number: 600, kinematics: diff, shape: {radius: 0.1}, state: [" + states + "]}");
    const Bodies& bodies = world->bodies();
    for (Index i = 0; i < bodies.size; i += 7) {
      const double reach = std::pow(10, random.uniform(-1, 4));
      std::multiset<Index> found, expected;
      world->geometry().neighbors(bodies.position(i), reach, {.ignore = i},
                                  [&](Index k) { found.insert(k); });
      for (Index k = 0; k < bodies.size; ++k) {
        if (k != i && length(bodies.position(k) - bodies.position(i)) <= reach + 0.1)
          expected.insert(k);
      }
      REQUIRE(found == expected);
    }
  });
}

}  // namespace
}  // namespace test
