#include <paddock/footprint.hpp>
#include <paddock/roadmap.hpp>
#include <queue>
#include <set>

#include "support/fleets.hpp"
#include "support/json.hpp"
#include "support/process.hpp"

namespace test {
namespace {

using Places = std::vector<Place>;

struct Puzzle {
  std::vector<Vec2> positions;
  std::vector<Neighbors> neighbors;
  Places starts, goals;
  bool allows_rotations = true;

  Puzzle(const MapRows& rows, std::size_t robots, Random& random) : positions(free_cells(rows)) {
    for (Place place = 0; place < positions.size(); ++place) {
      neighbors.push_back({place, place, place, place});
      std::size_t degree = 0;
      for (Place other = 0; other < positions.size(); ++other) {
        if (length(positions[other] - positions[place]) != 1) continue;
        neighbors.back()[degree] = other;
        ++degree;
      }
    }
    for (Places* ends : {&starts, &goals}) {
      for (const Vec2 cell : sample_of(positions, robots, random))
        ends->push_back(static_cast<Place>(std::ranges::find(positions, cell) - positions.begin()));
    }
  }

  bool is_legal(const Places& before, const Places& after) const {
    if (std::set(after.begin(), after.end()).size() < after.size()) return false;
    for (std::size_t first = 0; first < after.size(); ++first) {
      if (length(positions[after[first]] - positions[before[first]]) > 1) return false;
      if (after[first] == before[first]) continue;
      std::size_t robot = first;
      for (std::size_t cycle = 1; robot < after.size() && (cycle <= 2 || !allows_rotations);
           ++cycle) {
        robot = static_cast<std::size_t>(std::ranges::find(before, after[robot]) - before.begin());
        if (robot == first) return false;
      }
    }
    return true;
  }

  /// The plan's sum of costs, once it is checked; or -1 if there is none.
  int solve(const Planner& planner, std::uint64_t iterations = 0) const {
    std::vector<FleetProblem::Robot> robots;
    for (std::size_t k = 0; k < starts.size(); ++k) {
      const Vec2 start = positions[starts[k]], goal = positions[goals[k]];
      robots.push_back({.start = {start.x, start.y}, .goal = {goal.x, goal.y}});
    }
    const RoadmapProblem roadmap{positions, neighbors, starts, goals, allows_rotations};
    const auto timed =
        planner.plan_fleet({.robots = robots, .iterations = iterations, .roadmap = &roadmap});
    if (timed[0].empty()) return -1;
    std::vector<Places> paths;
    std::size_t cost = 0, longest = 0;
    for (std::size_t k = 0; k < timed.size(); ++k) {
      paths.push_back(roadmap.places_along(timed[k], k, 0));
      cost += paths[k].size() - 1;
      longest = std::max(longest, paths[k].size());
    }
    Places before = starts, after = starts;
    for (std::size_t step = 1; step < longest; ++step) {
      for (std::size_t k = 0; k < paths.size(); ++k)
        after[k] = paths[k][std::min(step, paths[k].size() - 1)];
      if (!is_legal(before, after)) FAIL("step " << step << " breaks the rules");
      before = after;
    }
    return static_cast<int>(cost);
  }

  /// Dijkstra's search over all robots' places, and over which of them have stopped for good.
  int least_cost() const {
    using State = std::pair<Places, unsigned>;
    std::set<State> seen;
    std::priority_queue<std::pair<int, State>> open;
    for (open.push({0, {starts, 0}}); !open.empty();) {
      const auto [gain, state] = open.top();
      open.pop();
      if (!seen.insert(state).second) continue;
      const auto& [now, stopped] = state;
      const int moving = static_cast<int>(now.size()) - std::popcount(stopped);
      if (moving == 0) return -gain;
      std::vector<Places> successors{now};
      for (std::size_t k = 0; k < now.size(); ++k) {
        if ((stopped >> k & 1) != 0) continue;
        if (now[k] == goals[k]) open.push({gain, {now, stopped | 1U << k}});
        for (std::size_t j = 0, count = successors.size(); j < count; ++j) {
          for (const Place next : neighbors[now[k]]) {
            if (next == now[k]) continue;
            successors.push_back(successors[j]);
            successors.back()[k] = next;
          }
        }
      }
      for (const Places& next : successors) {
        if (!seen.contains({next, stopped}) && is_legal(now, next))
          open.push({gain - moving, {next, stopped}});
      }
    }
    return -1;
  }
};

TEST_CASE("on small puzzles, lacam and cbs agree with a search of all states") {
  const WorldPtr world = load("{}");
  const Planner &lacam = world->planner("lacam"), &cbs = world->planner("cbs"),
                &ecbs = world->planner("{name: cbs, w: 1.3}"), &pibt = world->planner("pibt");
  const std::vector<std::pair<MapRows, std::size_t>> kinds{
      {{"@.@@", "...."}, 2}, {{"....."}, 2},        {{"...", ".@.", "..."}, 3}, {{"..", ".."}, 4},
      {{"...", "..."}, 3},   {{"..@.", "...."}, 3}, {{"..@..", "..@.."}, 2}};
  Random random(1);
  int impossible = 0, improved = 0;
  for (std::size_t trial = 0; trial < 84; ++trial) {
    const auto& [rows, robots] = kinds[trial % kinds.size()];
    Puzzle puzzle(rows, robots, random);
    puzzle.allows_rotations = trial % 3 > 0;
    CAPTURE(trial, rows, puzzle.starts, puzzle.goals);
    const int least = puzzle.least_cost(), first = puzzle.solve(lacam);
    CHECK(puzzle.solve(cbs) == least);
    CHECK((first < 0) == (least < 0));
    if (least < 0) {
      ++impossible;
      CHECK(puzzle.solve(pibt) == -1);
      continue;
    }
    CHECK(puzzle.solve(ecbs) <= 1.3 * least);
    const int later = puzzle.solve(lacam, 300);
    CHECK(least <= later);
    CHECK(later <=
          std::min(first, least + 2));  // its complete search counts waits at a goal as free
    if (later < first) ++improved;
  }
  CHECK(impossible > 10);
  CHECK(improved > 5);
}

TEST_CASE("a crowd's plan gets cheaper with more iterations, and keeps the rules", "[threads]") {
  MapRows rows(16, std::string(16, '.'));
  for (std::size_t k = 0; k < 16; ++k) {
    if (k % 7 != 3) rows[8][k] = rows[k][8] = '@';
  }
  Random random(2);
  Puzzle puzzle(rows, 50, random);
  puzzle.allows_rotations = GENERATE(true, false);
  const WorldPtr world = load("{}");
  const Planner& lacam = world->planner("lacam");
  const int first = puzzle.solve(lacam), later = puzzle.solve(lacam, 1500);
  CHECK(later > 0);
  CHECK(later < 0.8 * first);
  CHECK(puzzle.solve(load("{}", {.threads = 2})->planner("lacam"), 1500) == later);

  puzzle.starts.resize(20);
  puzzle.goals.resize(20);
  const int bounded = puzzle.solve(world->planner("{name: cbs, w: 1.2}"));
  CHECK(bounded > 0);
  CHECK(bounded <= 1.2 * puzzle.solve(lacam, 500));
  CHECK(puzzle.solve(world->planner("pibt")) > 0);
}

Vec2 position_at(std::span<const TimedPose> path, double time) {
  const auto next = std::ranges::upper_bound(path, time, {}, &TimedPose::time);
  if (next == path.begin()) return next->pose.position();
  const TimedPose& last = *(next - 1);
  if (next == path.end()) return last.pose.position();
  return between(last.pose, next->pose, (time - last.time) / (next->time - last.time)).position();
}

TEST_CASE("without a roadmap, fleet planners keep real robots clear of walls and of each other") {
  const std::string name = GENERATE("lacam", "{name: cbs, w: 1.5}");
  CAPTURE(name);
  const WorldPtr world = load(fmt::format("world: {{width: 12, height: 8}}\nobstacle: [{}, {}]",
                                          block({5.8, 0}, {6.2, 3}), block({5.8, 5}, {6.2, 8})));
  constexpr double radius = 0.25;
  const PaddedShape disc(point_shape, radius);
  const std::vector<FleetProblem::Robot> robots{{&disc.shape, {1.1, 1.3}, {10.7, 6.2}},
                                                {&disc.shape, {10.2, 1.9}, {1.4, 6.6}, 0, 0.5},
                                                {&disc.shape, {4.9, 4.1}, {9.1, 3.3}, 20},
                                                {&disc.shape, {2.3, 6.1}, {2.3, 6.1}}};
  // One stands in the door for a while, and then leaves it.
  const std::vector<TimedPose> passer{
      {0, {6, 4.3}}, {30, {6, 4.3}}, {32, {8, 4.3}}, {36, {8, 7.5}}};
  const std::array<FleetProblem::Reservation, 1> reservations{{{&disc.shape, passer}}};
  auto paths = world->planner(name).plan_fleet({robots, reservations, {}, 0, 50});
  double end = 0;
  for (std::size_t k = 0; k < robots.size(); ++k) {
    REQUIRE(!paths[k].empty());
    CHECK(position_at(paths[k], robots[k].start_time) == robots[k].start.position());
    CHECK(paths[k].back().pose.position() == robots[k].goal.position());
    end = std::max(end, paths[k].back().time);
  }
  paths.push_back(passer);
  constexpr double dt = 0.05;
  double least_gap = infinity, most_speed_share = 0;
  for (int step = 0; step * dt < end; ++step) {
    for (std::size_t k = 0; k < robots.size(); ++k) {
      const Vec2 own = position_at(paths[k], step * dt);
      least_gap = std::min(least_gap,
                           world->geometry().clearance(disc.shape, {own.x, own.y}, 1, {}).distance);
      most_speed_share =
          std::max(most_speed_share,
                   length(position_at(paths[k], (step + 1) * dt) - own) / dt / robots[k].speed);
      for (std::size_t other = k + 1; other < paths.size(); ++other)
        least_gap =
            std::min(least_gap, length(position_at(paths[other], step * dt) - own) - 2 * radius);
    }
  }
  CHECK(least_gap > 0);
  CHECK(most_speed_share <= 1 + 1e-9);
}

/// A map and a scenario, whose trips are each x, y, goal x and goal y.
std::vector<std::string> agents_command(const TempDir& folder, const MapRows& rows,
                                        const std::vector<std::array<int, 4>>& trips) {
  std::string lines = "version 1\n";
  for (const auto& trip : trips)
    lines += fmt::format("0\tm.map\t{}\t{}\t{}\t1\n", rows[0].size(), rows.size(),
                         fmt::join(trip, "\t"));
  return {"plan", "agents", folder.write("m.map", movingai_text(rows)),
          folder.write("m.scen", lines)};
}

Outcome sim_with(std::vector<std::string> command, const std::vector<std::string>& more) {
  command.insert(command.end(), more.begin(), more.end());
  return sim(command);
}

TEST_CASE("sim plan agents gives a plan in the scenario's coordinates, and draws it") {
  const TempDir folder;
  const auto bay =
      agents_command(folder, {"@@.@@", "....."}, {{0, 1, 4, 1}, {4, 1, 0, 1}, {1, 1, 1, 1}});
  const auto result = nlohmann::json::parse(succeeds(
      sim_with(bay, {"--agents", "2", "--planner", "cbs", "--json", "-o", folder / "plan.gif"})));
  CHECK(result["solved"] == true);
  CHECK(result["lower_bound"] == 8);
  CHECK(result["soc"] == 11);  // one steps into the bay, and the other waits a step for that
  CHECK(result["makespan"] == 6);
  CHECK(result["paths"][0].front() == nlohmann::json{0, 1});
  CHECK_THAT(result["paths"].dump(), has("[2,0]"));
  CHECK(read(folder / "plan.gif").starts_with("GIF"));
  CHECK_THAT(sim_with(bay, {"--agents", "4"}).err,
             has("m.scen: error: --agents asks for 4 robots"));

  const auto empty = agents_command(folder, {"...", "..."}, {{0, 0, 2, 1}});
  CHECK_THAT(succeeds(sim_with(empty, {"-o", folder / "plan.svg"})),
             has("sum of costs 3 (at least 3)"));
  CHECK_THAT(read(folder / "plan.svg"), has("<svg"));

  // Its distances don't fit in 16 bits.
  const std::string row(17'000, '.'), wall = std::string(16'999, '@') + '.';
  CHECK_THAT(succeeds(sim(agents_command(folder, {row, wall, row}, {{0, 0, 0, 2}}))),
             has("sum of costs 34000 (at least 34000)"));
}

TEST_CASE("sim plan agents says why there is no plan") {
  const TempDir folder;
  const auto check = [&](const std::vector<std::array<int, 4>>& trips, const std::string& reason) {
    const auto command = agents_command(folder, {"....@."}, trips);
    const Outcome plain = sim(command), json = sim_with(command, {"--json"});
    CHECK(plain.status == 1);
    CHECK_THAT(plain.out, has("no plan: " + reason));
    CHECK(json.status == 1);
    CHECK(nlohmann::json::parse(json.out)["solved"] == false);
  };
  check({{0, 0, 2, 0}, {0, 0, 3, 0}}, "the robots of lines 2 and 3 have the same start, (0, 0)");
  check({{0, 0, 2, 0}, {1, 0, 2, 0}}, "the robots of lines 2 and 3 have the same goal, (2, 0)");
  check({{0, 0, 4, 0}}, "the goal of line 2, (4, 0), is blocked");
  check({{0, 0, 5, 0}}, "the robot of line 2 has no way to its goal");
  check({{0, 0, 3, 0}, {3, 0, 0, 0}}, "the robots can't get past each other");
}

TEST_CASE("the benchmark's own check passes plans and drives on public maps") {
  if (!has_shared()) return;
  const std::vector<std::string> check{shared_dir / "bench/agents", sim_path, "maze-32-32-4",
                                       "random-32-32-20"};
  CHECK_THAT(succeeds(run(check)), has("ok: 2 of 2"));
  std::vector<std::string> drive = check;
  drive.emplace_back("--drive");
  CHECK_THAT(succeeds(run(drive)), has("ok: 2 of 2"));

  // Iterations give this plan on any machine.
  const fs::path maze = shared_dir / "corpus/mapf/maze-32-32-4";
  CHECK_THAT(succeeds(sim({"plan", "agents", maze.string() + ".map", maze.string() + ".scen",
                           "--agents", "100", "--iterations", "1000"})),
             has("sum of costs 4820 (at least 4023)"));
}

}  // namespace
}  // namespace test
