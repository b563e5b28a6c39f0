// A bounding volume hierarchy that the engine and the built-in physics share. It is internal, and
// may change in any release.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "paddock/geometry.hpp"

namespace paddock::detail {

/// All points within `radius` of the segment from `a` to `b`. Unlike a box, a capsule fits a long
/// thin shape at any angle.
struct Capsule {
  Vec2 a, b;
  double radius = 0;

  Vec2 middle() const { return 0.5 * (a + b); }
  /// Returns the distance to the segment, ignoring the radius.
  double axis_distance(Vec2 place) const { return length(Wall{a, b}.nearest_to(place) - place); }
};

/// The distance between two capsules, or 0 if they overlap.
inline double distance(const Capsule& e, const Capsule& f) {
  const Vec2 u = e.b - e.a, v = f.b - f.a;
  if (cross(u, f.a - e.a) * cross(u, f.b - e.a) < 0 &&
      cross(v, e.a - f.a) * cross(v, e.b - f.a) < 0)
    return 0;
  const double between_axes = std::min(
      {e.axis_distance(f.a), e.axis_distance(f.b), f.axis_distance(e.a), f.axis_distance(e.b)});
  return std::max(between_axes - e.radius - f.radius, 0.0);
}

/// Returns a tight capsule that encloses the others. `capsules` must not be empty.
inline Capsule enclose(std::span<const Capsule> capsules) {
  const auto furthest_from = [&](Vec2 from) {
    Vec2 furthest;
    for (const Capsule& capsule : capsules) {
      for (const Vec2 way : {capsule.a - from, capsule.b - from}) {
        if (dot(way, way) > dot(furthest, furthest)) furthest = way;
      }
    }
    return from + furthest;
  };
  Capsule whole;
  whole.a = furthest_from(capsules[0].a);
  whole.b = furthest_from(whole.a);
  for (const Capsule& own : capsules) {
    const double aside = std::max(whole.axis_distance(own.a), whole.axis_distance(own.b));
    whole.radius = std::max(whole.radius, aside + own.radius);
  }
  whole.radius += touch_distance;  // so that rounding never rules an item out
  return whole;
}

class CapsuleTree {
 public:
  /// `items` must not be empty.
  explicit CapsuleTree(std::span<const Capsule> items) : order_(items.size()) {
    std::iota(order_.begin(), order_.end(), 0U);
    nodes_.push_back({enclose(items), 0, static_cast<std::uint32_t>(items.size())});
    std::vector<Capsule> spare;
    for (std::size_t node = 0; node < nodes_.size(); ++node) split(node, items, spare);
  }

  /// Calls `visit(item)` for every item that costs less than `cutoff`, and perhaps for others.
  /// `visit` may lower `cutoff`. `bound(capsule)` must return a lower bound on the cost of anything
  /// in a capsule. The cheaper branch is searched first.
  template <class Bound, class Visit>
  void search(const Bound& bound, const double& cutoff, const Visit& visit) const {
    if (bound(nodes_[0].capsule) < cutoff) search(nodes_[0], bound, cutoff, visit);
  }

 private:
  static constexpr std::uint32_t leaf_size = 4;

  struct Node {
    Capsule capsule;
    std::uint32_t first, count;  // in `order_`
    std::size_t children = 0;    // the first of two, or 0 for a leaf
  };

  /// Halves a node along its axis or across it, whichever leaves less area.
  void split(std::size_t index, std::span<const Capsule> items, std::vector<Capsule>& spare) {
    const Node node = nodes_[index];
    if (node.count <= leaf_size) return;
    const std::span<std::uint32_t> own = std::span(order_).subspan(node.first, node.count);
    const std::uint32_t half = node.count / 2;
    const auto halve = [&](Vec2 way) {
      std::ranges::nth_element(own, own.begin() + half, {},
                               [&](std::uint32_t k) { return dot(items[k].middle(), way); });
      spare.clear();
      for (const std::uint32_t k : own) spare.push_back(items[k]);
      return std::array{enclose(std::span(spare).first(half)),
                        enclose(std::span(spare).subspan(half))};
    };
    const auto area = [](const std::array<Capsule, 2>& halves) {
      double sum = 0;
      for (const auto& [a, b, radius] : halves) sum += radius * (2 * length(b - a) + pi * radius);
      return sum;
    };
    const Vec2 along = node.capsule.b - node.capsule.a, across{-along.y, along.x};
    const double area_across = area(halve(across));
    std::array<Capsule, 2> halves = halve(along);
    if (area_across < area(halves)) halves = halve(across);
    nodes_[index].children = nodes_.size();
    nodes_.push_back({halves[0], node.first, half});
    nodes_.push_back({halves[1], node.first + half, node.count - half});
  }

  template <class Bound, class Visit>
  void search(const Node& node, const Bound& bound, const double& cutoff,
              const Visit& visit) const {
    if (node.children == 0) {
      for (const std::uint32_t item : std::span(order_).subspan(node.first, node.count))
        visit(item);
      return;
    }
    const std::array<double, 2> costs{bound(nodes_[node.children].capsule),
                                      bound(nodes_[node.children + 1].capsule)};
    const std::size_t cheaper = costs[1] < costs[0] ? 1 : 0;
    for (const std::size_t child : {cheaper, 1 - cheaper}) {
      if (costs[child] < cutoff) search(nodes_[node.children + child], bound, cutoff, visit);
    }
  }

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> order_;
};

}  // namespace paddock::detail
