// Best-first search over a lattice, and the path that a search has found.
#pragma once

#include <functional>
#include <numbers>

#include "lattice.hpp"

namespace planning {

inline constexpr int no_node = -1;

/// Its costs are in cells.
class Search {
 public:
  /// This thread's, whose memory lasts from one query to the next.
  static Search& begin(const Lattice& lattice, int start, int goal) {
    thread_local Search search;
    search.nodes_.resize(std::max(search.nodes_.size(), lattice.free.size()));
    ++search.round_;
    if (search.round_ == 0) {  // it has wrapped, and old nodes could pass for new
      search.nodes_.assign(search.nodes_.size(), {});
      search.round_ = 1;
    }
    search.open_.clear();

    search.goal_x = goal % lattice.width;
    search.goal_y = goal / lattice.width;
    search.reach(start, start % lattice.width, start / lattice.width, no_node, 0);
    return search;
  }

  /// Offers a way to the node at (x, y).
  void reach(int node, int x, int y, int parent, double cost) {
    constexpr double rounding = 1e-9;
    Node& own = nodes_[static_cast<std::size_t>(node)];
    if (own.round == round_ && own.cost <= cost + rounding) return;
    own = {cost, parent, round_};
    const int dx = std::abs(x - goal_x), dy = std::abs(y - goal_y);
    const double octile_distance = std::max(dx, dy) + (std::numbers::sqrt2 - 1) * std::min(dx, dy);
    // A hair too long, so that of equal nodes the one nearer the goal goes first.
    open_.push_back({cost + octile_distance * (1 + rounding), static_cast<float>(cost), node});
    std::push_heap(open_.begin(), open_.end(), std::greater());
  }

  /// The next to expand, or `no_node`.
  int next() {
    while (!open_.empty()) {
      std::pop_heap(open_.begin(), open_.end(), std::greater());
      const Open top = open_.back();
      open_.pop_back();
      if (top.cost <= static_cast<float>(cost(top.node))) return top.node;
    }
    return no_node;
  }

  double cost(int node) const { return nodes_[static_cast<std::size_t>(node)].cost; }
  int parent(int node) const { return nodes_[static_cast<std::size_t>(node)].parent; }

  int goal_x = 0, goal_y = 0;

 private:
  struct Node {
    double cost = 0;
    int parent = no_node;
    std::uint32_t round = 0;  // the search that last reached it
  };
  struct Open {
    double estimate;
    float cost;
    int node;

    bool operator>(const Open& other) const { return estimate > other.estimate; }
  };

  std::vector<Node> nodes_;
  std::vector<Open> open_;
  std::uint32_t round_ = 0;
};

/// The nearest free node that an end of the path has a clear way to, or `no_node`.
inline int node_for_end(const Space& space, const Lattice& lattice, bool is_start) {
  const Vec2 end = is_start ? space.start : space.goal;
  const int nearest = lattice.node_at(end);
  if (lattice.is_free(nearest) && lattice.position(nearest) == end) return nearest;
  // It looks as far as the robot is wide, and a little further.
  constexpr double widest = 40;  // cells, which bounds the work
  const int reach = 2 + static_cast<int>(std::min(2 * space.radius / lattice.cell, widest));
  const int column = nearest % lattice.width, row = nearest / lattice.width;
  const int left = std::max(column - reach, 0), right = std::min(column + reach, lattice.width - 1);
  const int bottom = std::max(row - reach, 0), top = std::min(row + reach, lattice.height - 1);
  std::vector<std::pair<double, int>> near;
  for (int y = bottom; y <= top; ++y) {
    for (int x = left; x <= right; ++x) {
      const int node = y * lattice.width + x;
      if (lattice.is_free(node)) near.emplace_back(length(lattice.position(node) - end), node);
    }
  }
  std::ranges::sort(near);
  for (const auto& [distance, node] : near) {
    if (is_start ? space.is_clear(end, lattice.position(node))
                 : space.is_clear(lattice.position(node), end))
      return node;
  }
  return no_node;
}

/// From a node to its successor, a path goes diagonally first and then straight. This is the node
/// before `to` at which it bends, or else `from`.
inline int bend_between(const Lattice& lattice, int from, int to) {
  const int dx = to % lattice.width - from % lattice.width,
            dy = to / lattice.width - from / lattice.width,
            steps = std::min(std::abs(dx), std::abs(dy));
  const int bend = from + (dx > 0 ? steps : -steps) + (dy > 0 ? steps : -steps) * lattice.width;
  return bend == to ? from : bend;
}

/// The corners of the way that a search has found to the node `goal`, from end to end of the space.
template <class AnySearch>
std::vector<Vec2> trace_path(const Space& space, const Lattice& lattice, const AnySearch& search,
                             int goal) {
  constexpr double least_turn = 1e-3;  // rad; less is rounding
  std::vector<Vec2> path{space.goal};
  Vec2 last_way;
  int node = goal, parent = goal;
  while (node != no_node) {
    if (node == parent) parent = search.parent(node);
    const int next = parent == no_node ? no_node : bend_between(lattice, parent, node);
    const Vec2 at = lattice.position(node);
    const Vec2 way = next == no_node ? Vec2{} : lattice.position(next) - at;
    const bool goes_straight =
        dot(way, last_way) > 0 && std::abs(cross(way, last_way)) < least_turn * dot(way, last_way);
    if (!goes_straight && at != path.back()) path.push_back(at);
    last_way = way;
    node = next;
  }
  if (path.back() != space.start || path.size() == 1) path.push_back(space.start);
  std::ranges::reverse(path);
  return path;
}

/// `expand(search, node)` offers the node's successors.
template <class Expand>
void plan_on_lattice(const Space& space, const Lattice& lattice, const Expand& expand) {
  const int start = node_for_end(space, lattice, true), goal = node_for_end(space, lattice, false);
  if (start == no_node || goal == no_node) return;
  Search& search = Search::begin(lattice, start, goal);
  for (int node = search.next(); node != goal; node = search.next()) {
    if (node == no_node) return;
    if (space.query.show && node != start)
      space.query.show(lattice.position(search.parent(node)), lattice.position(node));
    expand(search, node);
  }
  space.deliver(trace_path(space, lattice, search, goal));
}

}  // namespace planning
