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
    plan_on_lattice(space, *lattice, [&](Search& search, int node) {
      const int x = node % lattice->width, y = node / lattice->width;
      const double cost = search.cost(node);
      for (std::size_t move = 0; move < 8; ++move) {
        if (lattice->can_move(node, move))
          search.reach(node + lattice->offset(move), x + move_x[move], y + move_y[move], node,
                       cost + (move < 4 ? 1 : Search::diagonal));
      }
    });
  }
};

/// Whether a straight move into `node` has just passed a corner on this side, round which a
/// shortest path may bend.
bool opens(const Lattice& lattice, int node, std::size_t move, std::size_t side) {
  return lattice.is_free(node + lattice.offset(side)) &&
         !lattice.is_free(node + lattice.offset(side) - lattice.offset(move));
}

/// For each node and move, the steps to the next node where something can happen, or minus those
/// that can be made before a wall.
void measure_jumps(Lattice& lattice) {
  const auto count = static_cast<int>(lattice.free.size());
  lattice.jumps.assign(lattice.free.size(), {});
  for (std::size_t move = 0; move < 8; ++move) {
    const int offset = lattice.offset(move);
    for (int k = 0; k < count; ++k) {
      const int node = offset > 0 ? count - 1 - k : k;
      if (!lattice.is_free(node) || !lattice.can_move(node, move)) continue;
      const int next = node + offset;
      const std::array<std::int16_t, 8>& beyond = lattice.jumps[static_cast<std::size_t>(next)];
      const bool stops = move < 4 ? opens(lattice, next, move, (move + 1) % 4) ||
                                        opens(lattice, next, move, (move + 3) % 4)
                                  : beyond[move - 4] > 0 || beyond[(move - 3) % 4] > 0;
      lattice.jumps[static_cast<std::size_t>(node)][move] =
          static_cast<std::int16_t>(stops ? 1 : beyond[move] + (beyond[move] > 0 ? 1 : -1));
    }
  }
}

/// Jump point search (Harabor and Grastien), with the jumps measured beforehand. The nodes on a
/// diagonal are passed through, and never queued.
struct Jps {
  GridKeys keys;
  Lattices lattices;

  static constexpr std::array params{include<&Jps::keys>()};

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    const std::shared_ptr<const Lattice> lattice =
        lattices.get(query, space.radius, keys.resolution, measure_jumps);
    plan_on_lattice(space, *lattice,
                    [&](Search& search, int node) { expand(search, *lattice, node); });
  }

  static void expand(Search& search, const Lattice& lattice, int node) {
    const int parent = search.parent(node), x = node % lattice.width, y = node / lattice.width;
    const auto jump = [&](int from, std::size_t move) -> int {
      return lattice.jumps[static_cast<std::size_t>(from)][move];
    };
    const auto straight = [&](int at_x, int at_y, double cost, std::size_t move) {
      const int from = at_y * lattice.width + at_x, dx = search.goal_x - at_x,
                dy = search.goal_y - at_y, to_goal = dx * move_x[move] + dy * move_y[move];
      const bool meets_goal = dx * move_y[move] == dy * move_x[move] && to_goal >= 0 &&
                              to_goal <= std::abs(jump(from, move));
      if (!meets_goal && jump(from, move) <= 0) return;
      const int steps = meets_goal ? to_goal : jump(from, move);
      search.reach(from + steps * lattice.offset(move), at_x + steps * move_x[move],
                   at_y + steps * move_y[move], node, cost + steps);
    };
    const auto diagonal = [&](std::size_t move) {
      const int to_goal =
          std::min((search.goal_x - x) * move_x[move], (search.goal_y - y) * move_y[move]);
      for (int done = 0;;) {
        const int ahead = jump(node + done * lattice.offset(move), move);
        if (to_goal > done && to_goal - done <= std::abs(ahead)) done = to_goal;
        else if (ahead > 0) done += ahead;
        else return;
        for (const std::size_t side : {move - 4, (move - 3) % 4})
          straight(x + done * move_x[move], y + done * move_y[move],
                   search.cost(node) + done * Search::diagonal, side);
      }
    };
    if (parent < 0) {
      for (std::size_t move = 0; move < 4; ++move) straight(x, y, 0, move), diagonal(move + 4);
      return;
    }
    // It came by a diagonal and then straight on, so its last move is along the longer axis.
    const int dx = x - parent % lattice.width, dy = y - parent / lattice.width;
    const std::size_t move = std::abs(dx) > std::abs(dy) ? (dx > 0 ? 0 : 2) : dy > 0 ? 1 : 3;
    straight(x, y, search.cost(node), move);
    for (const auto& [side, between] :
         {std::pair((move + 1) % 4, move + 4), {(move + 3) % 4, (move + 3) % 4 + 4}}) {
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
