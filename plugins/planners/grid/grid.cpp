#include <numbers>

#include "astar.hpp"
#include "jumps.hpp"
#include "lattices.hpp"
#include "search.hpp"

namespace planning {
namespace {

struct GridKeys {
  std::optional<double> resolution;

  static constexpr std::array params{
      param<&GridKeys::resolution>("resolution",
                                   "Size of a cell; by default the map's, or else 0.1")
          .in("m")
          .at_least(1e-6)};
};

struct AStar {
  GridKeys keys;
  Lattices lattices;

  static constexpr std::array params{include<&AStar::keys>()};

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    const std::shared_ptr<const Lattice> lattice =
        lattices.get(query, space.radius, keys.resolution);
    const int start = node_for_end(space, *lattice, true);
    const int goal = node_for_end(space, *lattice, false);
    if (start == no_node || goal == no_node) return;
    AStarSearch& search = AStarSearch::of_this_thread();
    const auto show = [&](int node) {
      if (query.show && node != start)
        query.show(lattice->position(search.parent(node)), lattice->position(node));
    };
    if (search.run(*lattice, start, goal, show))
      space.deliver(trace_path(space, *lattice, search, goal));
  }
};

/// Jump point search (Harabor and Grastien). The nodes on a diagonal are passed through, and never
/// queued.
struct Jps {
  GridKeys keys;
  Lattices lattices;

  static constexpr std::array params{include<&Jps::keys>()};

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    const std::shared_ptr<const Lattice> lattice =
        lattices.get(query, space.radius, keys.resolution);
    // Measuring all jumps pays once the scans of a lattice have cost as much as that would.
    constexpr std::size_t scans_per_measurement = 16;
    JumpCache& cache = *lattice->jump_cache;
    if (cache.nodes_scanned < scans_per_measurement * lattice->free.size()) {
      JumpScanner scanner(*lattice);
      plan_on_lattice(space, *lattice,
                      [&](Search& search, int node) { expand(search, *lattice, node, scanner); });
      cache.nodes_scanned += scanner.nodes_scanned;
      return;
    }
    std::call_once(cache.measured, [&] { cache.table = measure_jumps(*lattice); });
    const auto look_up = [&](int from, std::size_t move) -> int {
      return cache.table[static_cast<std::size_t>(from)][move];
    };
    plan_on_lattice(space, *lattice,
                    [&](Search& search, int node) { expand(search, *lattice, node, look_up); });
  }

  template <class Jump>
  static void expand(Search& search, const Lattice& lattice, int node, Jump& jump) {
    const int parent = search.parent(node), x = node % lattice.width, y = node / lattice.width;
    const auto straight = [&](int at_x, int at_y, double cost, std::size_t move) {
      const int from = at_y * lattice.width + at_x;
      const int dx = search.goal_x - at_x, dy = search.goal_y - at_y;
      const int to_goal = dx * move_x[move] + dy * move_y[move];
      const int ahead = jump(from, move);
      const bool meets_goal =
          dx * move_y[move] == dy * move_x[move] && to_goal >= 0 && to_goal <= std::abs(ahead);
      if (!meets_goal && ahead <= 0) return;
      const int steps = meets_goal ? to_goal : ahead;
      search.reach(from + steps * lattice.offset(move), at_x + steps * move_x[move],
                   at_y + steps * move_y[move], node, cost + steps);
    };
    const auto diagonal = [&](std::size_t move) {
      // The steps to the goal's row or column, where it must stop to look.
      const int to_goal =
          std::min((search.goal_x - x) * move_x[move], (search.goal_y - y) * move_y[move]);
      int done = 0;
      for (;;) {
        const int ahead = jump(node + done * lattice.offset(move), move);
        if (to_goal > done && to_goal - done <= std::abs(ahead)) done = to_goal;
        else if (ahead > 0) done += ahead;
        else return;
        for (const std::size_t side : components_of(move))
          straight(x + done * move_x[move], y + done * move_y[move],
                   search.cost(node) + done * std::numbers::sqrt2, side);
      }
    };
    if (parent == no_node) {
      for (std::size_t move = 0; move < straight_moves; ++move) {
        straight(x, y, 0, move);
        diagonal(diagonal_left_of(move));
      }
      return;
    }
    // It came by a diagonal and then straight on, so its last move is along the longer axis.
    const int dx = x - parent % lattice.width, dy = y - parent / lattice.width;
    const std::size_t along_x = dx > 0 ? 0 : 2, along_y = dy > 0 ? 1 : 3;
    const std::size_t move = std::abs(dx) > std::abs(dy) ? along_x : along_y;
    straight(x, y, search.cost(node), move);
    for (const auto& [side, between] : {std::pair(left_of(move), diagonal_left_of(move)),
                                        {right_of(move), diagonal_right_of(move)}}) {
      if (!opens(lattice, node, move, side)) continue;
      straight(x, y, search.cost(node), side);
      diagonal(between);
    }
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::AStar>("astar", "A* on a grid with eight neighbours"),
               paddock::planner<planning::Jps>(
                   "jps", "Jump point search: paths as short as A*'s, many times faster")
                   .also_named("default"))
