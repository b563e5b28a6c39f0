// The multi-robot planners as plugins.
#include <paddock/sdk.hpp>

#include "anytime.hpp"
#include "cbs.hpp"
#include "query.hpp"

namespace mapf {
namespace {

/// Thrown by a solver that has no plan.
struct NoPlan {
  std::string reason;
};

struct Task {
  const Problem& problem;
  const Distances& distances;
  Budget& budget;
  std::uint64_t seed;

  void check_deadline() const {
    if (budget.is_past_deadline()) throw NoPlan{"none was found in the time given"};
  }
};

template <class Solver>
void answer(const FleetQuery& query, const Solver& solve) try {
  if (query.robots.empty()) return;
  Budget budget(query.iterations, query.seconds);
  const GraphQuery graph(query);
  if (!graph.objection().empty()) throw NoPlan{graph.objection()};

  const Problem& problem = graph.problem();
  Distances distances(problem);
  query.world.parallel_for(distances.batch_count(), 1, [&](std::size_t first, std::size_t end) {
    distances.measure(first, end);
  });
  for (Robot robot = 0; robot < problem.robot_count(); ++robot) {
    if (distances.from_start(robot) == Distances::unreachable)
      throw NoPlan{"robot " + std::to_string(robot) + " has no way to its goal"};
  }
  if (query.roadmap != nullptr && query.roadmap->tell_lower_bound && query.reservations.empty())
    query.roadmap->tell_lower_bound(distances.lower_bound());
  graph.deliver(solve(Task{problem, distances, budget, query.seed}));
} catch (const NoPlan& failure) {
  if (query.explain) query.explain(failure.reason);
}

constexpr std::int64_t default_max_moves = 200'000'000;

void find_first_plan(const Task& task, Lacam& search, std::int64_t max_moves) {
  while (!search.expand()) {
    if (search.is_exhausted()) throw NoPlan{"the robots can't get past each other"};
    if (search.moves_tried() >= max_moves) throw NoPlan{"none was found within 'max_moves'"};
    task.check_deadline();
  }
}

struct LacamPlanner {
  std::int64_t max_moves = default_max_moves;

  static constexpr std::array params{
      param<&LacamPlanner::max_moves>(
          "max_moves",
          "Maximum number of robot moves that the complete search tries; each takes up to 8 bytes")
          .between(1, 1e12)};

  void plan_fleet(const FleetQuery& query) const {
    answer(query, [&](const Task& task) {
      Lacam search(task.problem, task.distances,
                   order_by_distance(task.problem, task.distances, true), task.seed);
      find_first_plan(task, search, max_moves);
      return improve(task.problem, task.distances, search, max_moves, task.budget, task.seed);
    });
  }
};

struct PibtPlanner {
  std::optional<int> max_steps;

  static constexpr std::array params{
      param<&PibtPlanner::max_steps>("max_steps",
                                     "Number of steps before the planner gives up; by default 1000 "
                                     "plus ten times the longest trip")
          .between(1, 1e7)};

  void plan_fleet(const FleetQuery& query) const {
    answer(query, [&](const Task& task) { return solve(task); });
  }

  Plan solve(const Task& task) const {
    const Problem& problem = task.problem;
    Pibt pibt(problem, task.distances, task.seed);
    std::vector<Robot> order = order_by_distance(problem, task.distances, true), next_order = order;
    const Step limit =
        problem.horizon + max_steps.value_or(1000 + 10 * task.distances.from_start(order[0]));
    std::vector<Place> now(problem.starts.begin(), problem.starts.end()), next = now;
    Plan plan;
    for (const Place start : now) plan.push_back({start});

    for (Step step = 1; step <= problem.horizon || !std::ranges::equal(now, problem.goals);
         ++step) {
      task.check_deadline();
      std::ranges::fill(next, no_place);
      if (step > limit || !pibt.advance(now, order, step, next))
        throw NoPlan{"pibt is stuck after " + std::to_string(step - 1) + " steps; try lacam"};
      for (Robot robot = 0; robot < now.size(); ++robot) {
        if (next[robot] == now[robot]) continue;
        plan[robot].resize(static_cast<std::size_t>(step), now[robot]);
        plan[robot].push_back(next[robot]);
      }
      reorder(problem, next, order, next_order);
      order.swap(next_order);
      now.swap(next);
    }
    return plan;
  }
};

struct CbsPlanner {
  double w = 1;
  std::int64_t max_states = 30'000'000;

  static constexpr std::array params{
      param<&CbsPlanner::w>(
          "w", "Suboptimality bound: the sum of costs is at most this many times the optimum")
          .between(1, 100),
      param<&CbsPlanner::max_states>(
          "max_states",
          "Maximum number of states that all the robots' searches may expand together")
          .between(1, 1e12)};

  void plan_fleet(const FleetQuery& query) const {
    answer(query, [&](const Task& task) {
      refuse_if_impossible(task);
      Cbs search(task.problem, task.distances, w);
      while (!search.expand()) {
        if (search.is_exhausted()) throw NoPlan{"the robots can't get past each other"};
        if (search.work() >= max_states)
          throw NoPlan{"none was found within 'max_states'; try a larger 'w', or lacam"};
        task.check_deadline();
      }
      return search.plan();
    });
  }

  /// Where there is no plan, CBS would go on for ever. A short complete search often shows that.
  static void refuse_if_impossible(const Task& task) {
    constexpr std::int64_t most_moves = 2'000'000;
    Lacam search(task.problem, task.distances,
                 order_by_distance(task.problem, task.distances, true), task.seed);
    while (search.moves_tried() < most_moves && !search.expand()) {
      if (search.is_exhausted()) throw NoPlan{"the robots can't get past each other"};
    }
  }
};

}  // namespace
}  // namespace mapf

PADDOCK_EXPORT(paddock::planner<mapf::LacamPlanner>(
                   "lacam",
                   "Plans for thousands of robots, and improves the plan if given more time"),
               paddock::planner<mapf::PibtPlanner>(
                   "pibt", "Plans for many robots one step at a time, but may get stuck"),
               paddock::planner<mapf::CbsPlanner>(
                   "cbs",
                   "Conflict-based search: optimal or bounded-suboptimal plans for a small team"))
