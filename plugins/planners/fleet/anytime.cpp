#include "anytime.hpp"

#include "guides.hpp"
#include "lns.hpp"
#include "prioritized.hpp"

namespace mapf {
namespace {

class Improver {
 public:
  Improver(const Problem& problem, const Distances& distances, Budget& budget, std::uint64_t seed,
           Plan first)
      : best(std::move(first)),
        problem_(problem),
        distances_(distances),
        budget_(budget),
        random_(derive_key(seed, "improvement")),
        lower_bound_(distances.lower_bound()),
        best_cost_(sum_of_costs(best)) {}

  bool can_go_on(double share = 1) const {
    return best_cost_ > lower_bound_ && budget_.share_spent() < share;
  }

  /// Gives whether it has found a plan.
  bool plan_by_priority() {
    constexpr double share_for_all = 0.4, head_start = 0.02;  // of the budget
    const double began = budget_.share_spent();
    PrioritizedPlanning planning(problem_, distances_,
                                 order_by_distance(problem_, distances_, false), random_.bits());
    while (!planning.is_done()) {
      // Later robots take much longer, as their trips are longer and the map is fuller.
      const double done = planning.share_done();
      const double allowed = std::min(began + head_start + share_for_all * done * done, 1.0);
      if (planning.is_hopeless() || !can_go_on(allowed)) return false;
      planning.plan_one();
      budget_.count_iteration();
    }
    consider(planning.plan());
    return true;
  }

  /// It looks for good tolls by trying some near the best so far.
  void search_along_guides(int most_failures) {
    constexpr double last_share = 0.5;  // of the budget
    Guides guides(problem_, distances_);
    Guides::Tolls best_tolls{.opposing = 0.05, .passing = 0.005, .parked = 3}, tolls = best_tolls;
    std::vector<Robot> robots = order_by_distance(problem_, distances_, true);
    for (int failures = 0; failures < most_failures && can_go_on(last_share); ++failures) {
      shuffle(robots, random_);
      for (const Robot robot : robots) {
        if (!can_go_on(last_share)) break;
        guides.route(robot, tolls);
        budget_.count_iteration();
      }
      if (search_anew(guides)) {
        best_tolls = tolls;
        failures = -1;
      }
      tolls = {vary(best_tolls.opposing), vary(best_tolls.passing), vary(best_tolls.parked)};
    }
  }

  void mend(Lacam& search, std::int64_t most_moves) {
    // The complete search gets far only with a few robots, and has little of the time with more.
    constexpr Robot few = 12;
    const double moves_per_work = problem_.robot_count() <= few ? 4 : 0.1;
    std::optional<Lns> lns(std::in_place, problem_, distances_, best, random_.bits());
    double moves_due = 0;
    while (can_go_on()) {
      const std::int64_t work_before = lns->work();
      lns->improve_once();
      budget_.count_iteration();
      best_cost_ = lns->cost();
      moves_due += moves_per_work * static_cast<double>(lns->work() - work_before);
      while (moves_due > 0 && !search.is_exhausted() && search.moves_tried() < most_moves) {
        const std::int64_t moves_before = search.moves_tried();
        if (search.expand() && consider(search.plan()))
          lns.emplace(problem_, distances_, best, random_.bits());
        moves_due -= static_cast<double>(search.moves_tried() - moves_before);
      }
    }
    best = lns->plan();
  }

  Plan best;

 private:
  bool consider(const Plan& plan) {
    const std::int64_t cost = sum_of_costs(plan);
    if (cost >= best_cost_) return false;
    best = plan;
    best_cost_ = cost;
    return true;
  }

  /// Gives whether it has found a better plan.
  bool search_anew(Guides& guides) {
    Step makespan = 0;
    for (const Path& path : best) makespan = std::max(makespan, cost_of(path));
    Lacam search(problem_, distances_, order_by_distance(problem_, distances_, true),
                 random_.bits(), &guides);
    for (Step tries = 0; tries < 4 * makespan && !search.is_exhausted() && can_go_on(); ++tries) {
      if (search.expand()) return consider(search.plan());
      if (search.cost_so_far() >= best_cost_) break;
    }
    return false;
  }

  /// From half to twice the toll.
  double vary(double toll) {
    constexpr double highest = 20;  // moves
    const double factor = random_.uniform(1, 2);
    return std::min(draw_below(random_, 2) == 0 ? toll * factor : toll / factor, highest);
  }

  const Problem& problem_;
  const Distances& distances_;
  Budget& budget_;
  Random random_;
  std::int64_t lower_bound_, best_cost_;
};

}  // namespace

Plan improve(const Problem& problem, const Distances& distances, Lacam& search,
             std::int64_t most_moves, Budget& budget, std::uint64_t seed) {
  Improver improver(problem, distances, budget, seed, search.plan());
  if (!improver.can_go_on()) return std::move(improver.best);
  const bool has_room = improver.plan_by_priority();
  constexpr int failures_with_room = 2, failures_in_a_crowd = 40;
  improver.search_along_guides(has_room ? failures_with_room : failures_in_a_crowd);
  if (improver.can_go_on()) improver.mend(search, most_moves);
  return std::move(improver.best);
}

}  // namespace mapf
