#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

constexpr std::array all_planners{
    "astar", "jps", "rrt", "rrt_star", "informed_rrt_star", "prm", "hybrid_astar", "costmap"};

double length_of(const std::vector<Pose>& path) {
  double sum = 0;
  for (std::size_t k = 1; k < path.size(); ++k)
    sum += length(path[k].position() - path[k - 1].position());
  return sum;
}

void check_published_lengths(const char* planner) {
  if (!has_shared()) return;
  const fs::path folder = shared_dir / "corpus/movingai";
  for (const fs::path& scenarios : files_under(folder, ".scen")) {
    std::istringstream lines(read(scenarios).substr(std::string_view("version 1").size()));
    std::vector<double> published;
    std::string map;
    int bucket = 0;
    while (lines >> bucket >> map) {
      std::array<double, 7> row{};  // the map's size, the start, the goal and the length
      for (double& number : row) lines >> number;
      published.push_back(row.back());
    }
    const Json lengths = sim_json({"plan", "scenarios", folder / fs::path(map).filename(),
                                   scenarios, "--planner", planner})["lengths"];
    REQUIRE(!published.empty());
    REQUIRE(lengths.size() == published.size());
    for (std::size_t k = 0; k < published.size(); ++k)
      REQUIRE(lengths[k].get<double>() == near(published[k], 1e-3));
  }
}

TEST_CASE("astar gives every published Moving AI length", "[slow]") {
  check_published_lengths("astar");
}
TEST_CASE("jps gives every published Moving AI length") { check_published_lengths("jps"); }

TEST_CASE("every path runs from start to goal, and is free by the engine's own test") {
  constexpr std::array maps{"perlin, resolution: 0.1, fill: 0.2, complexity: 0.04",
                            "rooms, room: 3, door: 1.3", "maze, corridor: 2"};
  constexpr std::array shapes{"{name: circle, radius: 0.3}",
                              "{name: rectangle, length: 0.6, width: 0.3}"};
  std::map<std::string, int> found;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const WorldPtr world = load(
        fmt::format("world: {{width: 12, height: 12, obstacle_map: {{name: {}}}}}\n"
                    "robot: {{kinematics: diff, shape: {}, distribution: {{name: random, "
                    "non_overlapping: true}}}}\n"
                    "obstacle: {{number: 4, shape: {{radius: 0.3}}, distribution: {{name: random, "
                    "non_overlapping: true}}}}",
                    maps[seed % 3], shapes[seed % 2]),
        {.seed = seed});
    const Bodies& bodies = world->bodies();
    const Shape& shape = world->geometry().shape(0);
    const Pose goal{bodies.goal_x[0], bodies.goal_y[0], bodies.goal_theta[0]};
    for (const char* name : all_planners) {
      CAPTURE(name, seed);
      const auto plan = [&] {
        return world->planner(name).plan(shape, bodies.pose(0), goal, {0}, seed);
      };
      const std::vector<Pose> path = plan();
      if (path.empty()) continue;
      ++found[name];
      CHECK(length_of(plan()) == length_of(path));
      CHECK(path.front().position() == bodies.position(0));
      CHECK(length(path.back().position() - goal.position()) < 1e-6);
      for (std::size_t k = 1; k < path.size(); ++k)
        REQUIRE(world->geometry().sweep(shape, path[k - 1], path[k], {0}).object == nobody);
    }
  }
  for (const char* name : all_planners) CHECK(found[name] >= 9);
}

TEST_CASE("a grid path doesn't depend on what was planned before, and jps's is as short as A*'s") {
  const std::string text =
      "world: {width: 12, height: 12, obstacle_map: {name: rooms, room: 3, door: 1}}\n"
      "obstacle: {number: 6, shape: {radius: 0.15}, distribution: {name: random}}";
  const WorldPtr used = load(text, {.on_warning = discard});
  const Planner &jps = used->planner("jps"), &astar = used->planner("astar");
  Random random(3);
  int found = 0;
  for (int k = 0; k < 120; ++k) {
    // The later ones are of one size, so that its jumps come to be measured.
    const Vec2 origin;
    const Part disc{.points = {&origin, 1}, .radius = k < 40 ? random.uniform(0.05, 0.55) : 0.2};
    const auto plan =
        [&, start = Pose{random.uniform(0, 12), random.uniform(0, 12)},
         goal = Pose{random.uniform(0, 12), random.uniform(0, 12)}](const Planner& planner) {
          return planner.plan({{&disc, 1}, {}, disc.radius}, start, goal);
        };
    CAPTURE(k);
    const std::vector<Pose> path = plan(jps);
    CHECK(length_of(path) == near(length_of(plan(astar)), 1e-6));
    CHECK(length_of(path) == length_of(plan(load(text, {.on_warning = discard})->planner("jps"))));
    for (std::size_t j = 1; j < path.size(); ++j)
      REQUIRE(
          used->geometry().sweep({{&disc, 1}, {}, disc.radius}, path[j - 1], path[j], {}).object ==
          nobody);
    found += path.empty() ? 0 : 1;
  }
  CHECK(found >= 40);
}

TEST_CASE("the RRT* family's cost falls with more samples, toward the closed form") {
  const WorldPtr world = load(
      "robot: {kinematics: diff, shape: {radius: 0.2}, state: [1, 5, 0]}\n"
      "obstacle: {shape: {radius: 1.8}, state: [5, 5, 0]}");
  const double shortest = 2 * std::sqrt(12.0) + 2 * pi / 3;  // two tangents and the arc between
  for (const char* name : {"rrt_star", "informed_rrt_star"}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      std::vector<double> costs;
      for (const int samples : {200, 1000, 6000}) {
        costs.push_back(length_of(
            world
                ->planner(fmt::format("{{name: {}, max_iter: {}, search_until_max_iter: true, "
                                      "connect_circle_dist: 20, shorten: false}}",
                                      name, samples))
                .plan(world->geometry().shape(0), {1, 5}, {9, 5}, {0}, seed)));
      }
      CAPTURE(name, seed, costs);
      CHECK((costs[0] >= costs[1] && costs[1] >= costs[2] && costs[0] > costs[2]));
      CHECK((costs[2] >= shortest && costs[2] < 1.02 * shortest));
    }
  }
}

TEST_CASE("a car's path has no turn tighter than its radius, and no sideways step") {
  const WorldPtr world = load("robot: {shape: {name: rectangle, length: 1, width: 0.5}}");
  const std::vector<Pose> path = world->planner("{name: hybrid_astar, turning_radius: 1.5}")
                                     .plan(world->geometry().shape(0), {5, 4, 0}, {5, 5, pi}, {0});
  REQUIRE(path.size() > 3);
  CHECK(std::abs(wrap_angle(path.back().theta - pi)) < 1e-6);
  for (std::size_t k = 1; k < path.size(); ++k) {
    const Vec2 step = path[k].position() - path[k - 1].position();
    const double turn = wrap_angle(path[k].theta - path[k - 1].theta);
    CHECK(2 * 1.5 * std::sin(std::abs(turn) / 2) <= length(step) + 1e-9);
    CHECK(cross(direction(path[k - 1].theta + turn / 2), step) == near(0, 1e-6));
  }
}

TEST_CASE("no path, or a blocked start or goal, is a stated failure", "[slow]") {
  const TempDir dir;
  // The gap in the wall is 0.5 m wide.
  const std::string world = dir.write("w.yaml", R"(
world: {width: 6, height: 4}
robot: {kinematics: diff, shape: {radius: 0.3}, state: [1, 1, 0], goal: [5, 1]}
obstacle:
  - {shape: {name: rectangle, length: 0.2, width: 3}, state: [3, 0.5, 0]}
  - {shape: {name: rectangle, length: 0.2, width: 3}, state: [3, 4, 0]})");
  for (const char* name : all_planners) {
    CAPTURE(name);
    const auto plan = [&](const char* option, const char* value) {
      return sim({"plan", "path", world, "--planner", name, option, value});
    };
    for (const Outcome& outcome :
         {plan("--seed", "1"), plan("--start", "3,1"), plan("--goal", "3,1")}) {
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.out, has("no path: "));
    }
    CHECK_THAT(plan("--start", "3,1").out, has("start"));
    succeeds(plan("--set", "robot.shape.radius=0.15"));
  }
  const Json table = sim_json({"plan", "compare", world, "--set", "robot.shape.radius=0.15"});
  CHECK(table["planners"].size() == all_planners.size() + 3);  // those for fleets answer too
  for (const Json& row : table["planners"]) CHECK(row["length"] > 4.5);
  CHECK(sim({"plan", "path", world, "-o", dir / "search.svg"}).status == 1);
  CHECK_THAT(read(dir / "search.svg"), has("</svg>"));
}

}  // namespace
}  // namespace test
