// Best-first search over a lattice. A* and jump point search differ only in a node's successors.
#pragma once

#include <functional>
#include <utility>

#include "lattice.hpp"

namespace planning {

class Search {
 public:
  static constexpr double diagonal = 1.4142135623730951;

  /// This thread's, whose memory lasts from one query to the next.
  static Search& begin(const Lattice& lattice, int start, int goal) {
    thread_local Search search;
    search.nodes_.resize(std::max(search.nodes_.size(), lattice.free.size()));
    if (++search.round_ == 0) search.nodes_.assign(search.nodes_.size(), {}), search.round_ = 1;
    search.open_.clear();

    search.goal_x = goal % lattice.width;
    search.goal_y = goal / lattice.width;
    search.reach(start, start % lattice.width, start / lattice.width, -1, 0);
    return search;
  }

  /// Offers a way to the node at (x, y).
  void reach(int node, int x, int y, int parent, double cost) {
    Node& own = nodes_[static_cast<std::size_t>(node)];
    if (own.round == round_ && own.cost <= cost + 1e-9) return;
    own = {cost, parent, round_};
    const int dx = std::abs(x - goal_x), dy = std::abs(y - goal_y);
    // A hair too long, so that of equal nodes the one nearer the goal goes first.
    open_.push_back({cost + (std::max(dx, dy) + (diagonal - 1) * std::min(dx, dy)) * (1 + 1e-9),
                     static_cast<float>(cost), node});
    std::push_heap(open_.begin(), open_.end(), std::greater());
  }

  /// The next to expand, or -1.
  int next() {
    while (!open_.empty()) {
      std::pop_heap(open_.begin(), open_.end(), std::greater());
      const Open top = open_.back();
      open_.pop_back();
      if (top.cost <= static_cast<float>(cost(top.node))) return top.node;
    }
    return -1;
  }

  double cost(int node) const { return nodes_[static_cast<std::size_t>(node)].cost; }
  int parent(int node) const { return nodes_[static_cast<std::size_t>(node)].parent; }

  int goal_x = 0, goal_y = 0;

 private:
  struct Node {
    double cost = 0;
    int parent = -1;
    std::uint32_t round = 0;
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

/// The nearest free node that an end of the path has a clear way to, or -1.
inline int node_for_end(const Space& space, const Lattice& lattice, bool is_start) {
  const Vec2 end = is_start ? space.start : space.goal;
  const int nearest = lattice.node_at(end),
            reach = 2 + static_cast<int>(std::min(2 * space.radius / lattice.cell, 40.0));
  if (lattice.is_free(nearest) && lattice.position(nearest) == end) return nearest;
  std::vector<std::pair<double, int>> near;
  for (int y = std::max(nearest / lattice.width - reach, 0);
       y <= std::min(nearest / lattice.width + reach, lattice.height - 1); ++y) {
    for (int x = std::max(nearest % lattice.width - reach, 0);
         x <= std::min(nearest % lattice.width + reach, lattice.width - 1); ++x) {
      if (const int node = y * lattice.width + x; lattice.is_free(node))
        near.emplace_back(length(lattice.position(node) - end), node);
    }
  }
  std::ranges::sort(near);
  for (const auto& [distance, node] : near) {
    if (is_start ? space.is_clear(end, lattice.position(node))
                 : space.is_clear(lattice.position(node), end))
      return node;
  }
  return -1;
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

/// `expand(search, node)` offers the node's successors.
template <class Expand>
void plan_on_lattice(const Space& space, const Lattice& lattice, const Expand& expand) {
  const int start = node_for_end(space, lattice, true), goal = node_for_end(space, lattice, false);
  if (start < 0 || goal < 0) return;
  Search& search = Search::begin(lattice, start, goal);
  for (int node = search.next(); node != goal; node = search.next()) {
    if (node < 0) return;
    if (space.query.show && node != start)
      space.query.show(lattice.position(search.parent(node)), lattice.position(node));
    expand(search, node);
  }
  std::vector<Vec2> path{space.goal};
  Vec2 last_way;
  for (int node = goal, target = goal; node >= 0;) {
    if (node == target) target = search.parent(node);
    const int next = target < 0 ? -1 : bend_between(lattice, target, node);
    const Vec2 at = lattice.position(std::exchange(node, next)),
               way = next < 0 ? Vec2{} : lattice.position(next) - at;
    const bool goes_straight =
        dot(way, last_way) > 0 && std::abs(cross(way, last_way)) < 1e-3 * dot(way, last_way);
    if (!goes_straight && at != path.back()) path.push_back(at);
    last_way = way;
  }
  if (path.back() != space.start || path.size() == 1) path.push_back(space.start);
  std::ranges::reverse(path);
  space.deliver(path);
}

}  // namespace planning
