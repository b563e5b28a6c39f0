#include <paddock/output_file.hpp>

#include "bench/timing.hpp"
#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "common/json.hpp"
#include "common/options.hpp"
#include "map/maps.hpp"
#include "plan/cell_graph.hpp"
#include "plan/fleet_film.hpp"
#include "plan/scenario_file.hpp"

namespace paddock::tools {
namespace {

struct AgentsResult {
  std::string failure;                    // empty if it is solved
  std::vector<std::vector<Place>> paths;  // each robot's place in each step
  std::optional<std::int64_t> lower_bound;
  std::int64_t sum_of_costs = 0, makespan = 0;
  double ms = 0;
};

/// The places of the robots' starts or goals. `failure` is set if one is blocked or shared.
std::vector<Place> places_of(const CellGraph& graph, std::span<const Problem> problems,
                             Pose Problem::*end, std::string& failure) {
  const std::string_view name = end == &Problem::start ? "start" : "goal";
  std::vector<const Problem*> owners(graph.positions.size());
  std::vector<Place> places;
  for (const Problem& problem : problems) {
    const Vec2 position = (problem.*end).position();
    const std::optional<Place> place = graph.place_at(position);
    if (place && owners[*place] == nullptr) {
      owners[*place] = &problem;
      places.push_back(*place);
      continue;
    }
    const std::string cell = fmt::format("({})", fmt::join(graph.cell_of(position), ", "));
    failure = place ? fmt::format("the robots of lines {} and {} have the same {}, {}",
                                  owners[*place]->line, problem.line, name, cell)
                    : fmt::format("the {} of line {}, {}, is blocked", name, problem.line, cell);
    break;
  }
  return places;
}

/// So that no planner's mistake is reported as a plan.
void refuse_collisions(const CellGraph& graph, std::span<const std::vector<Place>> paths,
                       std::size_t makespan) {
  struct Visit {
    std::size_t step = 0, robot = 0;
    Place from = 0;
  };
  std::vector<Visit> latest(graph.positions.size());
  for (std::size_t step = 1; step <= makespan; ++step) {
    for (std::size_t robot = 0; robot < paths.size(); ++robot) {
      const std::vector<Place>& path = paths[robot];
      const Place from = path[std::min(step, path.size()) - 1];
      const Place to = path[std::min(step, path.size() - 1)];
      const bool meets = latest[to].step == step;
      if (meets || (latest[from].step == step && latest[from].from == to)) {
        throw Error(fmt::format("error: in the planner's plan, robots {} and {} collide in step {}",
                                latest[meets ? to : from].robot, robot, step));
      }
      latest[to] = {step, robot, from};
    }
  }
}

std::string as_json(const CellGraph& graph, const AgentsResult& result) {
  const bool is_solved = result.failure.empty();
  std::string text =
      json_line({{"solved", is_solved},
                 {"failure", result.failure},
                 {"soc", is_solved ? Json(result.sum_of_costs) : Json()},
                 {"makespan", is_solved ? Json(result.makespan) : Json()},
                 {"lower_bound", result.lower_bound ? Json(*result.lower_bound) : Json()},
                 {"ms", result.ms}});
  // As a tree of JSON, a million cells would take longer than their planning.
  text.resize(text.rfind('}'));
  text += R"(,"paths":[)";
  for (const std::vector<Place>& path : result.paths) {
    text += &path == result.paths.data() ? "[" : ",[";
    for (const Place place : path)
      fmt::format_to(std::back_inserter(text), "[{}],",
                     fmt::join(graph.cell_of(graph.positions[place]), ","));
    text.back() = ']';
  }
  return text + "]}\n";
}

struct PlanAgents {
  std::string map, scenario, planner_name = "lacam", output;
  std::optional<int> agents;
  double seconds = 0;
  std::int64_t iterations = 0, seed = 0;
  int threads = 0;
  bool json = false;

  static constexpr std::array params{
      param<&PlanAgents::map>("map", "A Moving AI .map file").positional().required(),
      param<&PlanAgents::scenario>("scen", "The map's .scen file, with starts and goals")
          .positional()
          .required(),
      param<&PlanAgents::agents>("agents",
                                 "Plan for the first N robots of the .scen file; by default all")
          .in("N")
          .at_least(1),
      param<&PlanAgents::planner_name>("planner",
                                       "The planner, as a name or as in '{name: cbs, w: 1.2}'")
          .in("NAME"),
      param<&PlanAgents::seconds>("time",
                                  "Improve the first plan until this many seconds have passed")
          .in("S")
          .at_least(0),
      param<&PlanAgents::iterations>(
          "iterations",
          "Improve the first plan for N iterations, with the same result on any machine")
          .in("N")
          .between(0, most_steps),
      param<&PlanAgents::seed>("seed", "Random seed for the planner")
          .in("S")
          .between(0, largest_seed),
      param<&PlanAgents::threads>("threads", "Threads to plan with; 0 for one on each core")
          .in("N")
          .between(0, most_threads),
      param<&PlanAgents::output>(
          "output", "Write a film (.gif, .mp4) or a picture of the paths (.png, .svg, .pdf)")
          .in("FILE")
          .short_option('o'),
      param<&PlanAgents::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const {
    const auto world =
        MapOptions{.threads = threads, .may_be_empty = true}.read_with(host, "movingai", map);
    const Grid grid = unit_grid_of(*world);
    std::vector<Problem> problems = read_scenarios(scenario, grid);
    if (agents && static_cast<std::size_t>(*agents) > problems.size()) {
      throw Error(fmt::format("{}: error: --agents asks for {} robots, and the file has {}",
                              scenario, *agents, problems.size()));
    }
    if (agents) problems.resize(static_cast<std::size_t>(*agents));
    if (!output.empty()) {
      refuse_overwrite(output, scenario);
      check_film_file(output);
    }
    const Planner& planner = world->planner(planner_name);

    std::optional<CellGraph> graph;
    AgentsResult result;
    result.ms = milliseconds([&] { solve(graph.emplace(grid), problems, planner, result); });
    if (result.failure.empty() && !output.empty())
      draw_fleet_plan(*world, graph->positions, result.paths, output);
    world->shutdown();

    if (json) fmt::print("{}", as_json(*graph, result));
    if (!result.failure.empty()) {
      fmt::print(json ? stderr : stdout, "no plan: {}\n", printable(result.failure));
      return exit_status::check_failed;
    }
    if (!json) {
      fmt::print("{} robots in {:.1f} ms: sum of costs {} (at least {}), makespan {}\n",
                 problems.size(), result.ms, result.sum_of_costs, *result.lower_bound,
                 result.makespan);
    }
    return exit_status::success;
  }

  void solve(CellGraph& graph, std::span<const Problem> problems, const Planner& planner,
             AgentsResult& result) const {
    const std::vector<Place> starts = places_of(graph, problems, &Problem::start, result.failure);
    if (!result.failure.empty()) return;
    const std::vector<Place> goals = places_of(graph, problems, &Problem::goal, result.failure);
    if (!result.failure.empty()) return;

    std::vector<FleetProblem::Robot> robots;
    for (const Problem& problem : problems)
      robots.push_back(
          {.start = problem.start, .goal = {problem.goal.x, problem.goal.y, std::nan("")}});
    const auto note_bound = [&](std::int64_t moves) { result.lower_bound = moves; };
    const RoadmapProblem roadmap{graph.positions, graph.neighbors,           starts,
                                 goals,           /*allows_rotations=*/true, note_bound};
    std::string reason = "the planner has found none";
    const auto explain = [&](std::string_view text) { reason = text; };
    const std::vector<std::vector<TimedPose>> timed =
        planner.plan_fleet({.robots = robots,
                            .seed = static_cast<std::uint64_t>(seed),
                            .iterations = static_cast<std::uint64_t>(iterations),
                            .seconds = seconds,
                            .roadmap = &roadmap,
                            .explain = explain});
    if (timed.front().empty()) result.failure = reason;
    else take_plan(graph, roadmap, timed, result);
    if (!result.lower_bound) find_lower_bound(graph, roadmap, problems, result);
  }

  static void find_lower_bound(CellGraph& graph, const RoadmapProblem& roadmap,
                               std::span<const Problem> problems, AgentsResult& result) {
    std::int64_t sum = 0;
    for (std::size_t k = 0; k < problems.size(); ++k) {
      const std::optional<int> moves = graph.distance(roadmap.starts[k], roadmap.goals[k]);
      if (!moves) {
        result.failure =
            fmt::format("the robot of line {} has no way to its goal", problems[k].line);
        return;
      }
      sum += *moves;
    }
    result.lower_bound = sum;
  }

  static void take_plan(const CellGraph& graph, const RoadmapProblem& roadmap,
                        std::span<const std::vector<TimedPose>> timed, AgentsResult& result) {
    std::vector<std::vector<Place>>& paths = result.paths;
    for (std::size_t robot = 0; robot < timed.size(); ++robot) {
      paths.push_back(roadmap.places_along(timed[robot], robot, 0));
      const auto cost = static_cast<std::int64_t>(paths.back().size()) - 1;
      result.sum_of_costs += cost;
      result.makespan = std::max(result.makespan, cost);
    }
    refuse_collisions(graph, paths, static_cast<std::size_t>(result.makespan));
  }
};

}  // namespace

constexpr Descriptor plan_agents_tool =
    tool<PlanAgents>("plan agents", "Plan for many robots at once on a Moving AI map");

}  // namespace paddock::tools
