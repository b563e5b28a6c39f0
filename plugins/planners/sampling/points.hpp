// A k-d tree that grows one point at a time. Random points keep it balanced enough.
#pragma once

#include "../space.hpp"

namespace planning {

class Points {
 public:
  Vec2 operator[](std::size_t k) const { return nodes_[k].point; }
  std::size_t size() const { return nodes_.size(); }

  std::size_t add(Vec2 point) {
    bool by_x = true;
    for (std::uint32_t at = 0; !nodes_.empty();) {
      by_x = !nodes_[at].by_x;
      std::uint32_t& child = nodes_[at].children[nodes_[at].offset_of(point) < 0 ? 0 : 1];
      if (child != 0) {
        at = child;
        continue;
      }
      child = static_cast<std::uint32_t>(nodes_.size());
      break;
    }
    nodes_.push_back({point, {}, by_x});
    return nodes_.size() - 1;
  }

  /// Calls `visit(k, squared distance)` for each point within the root of `square`, which the
  /// visitor may lower as it goes.
  template <class Visitor>
  void near(Vec2 point, const double& square, const Visitor& visit) {
    for (stack_.assign(1, {0, 0}); !stack_.empty();) {
      auto [at, bound] = stack_.back();
      stack_.pop_back();
      if (bound > square) continue;
      do {
        const Node& node = nodes_[at];
        if (const double own = dot(node.point - point, node.point - point); own <= square)
          visit(at, own);
        const double offset = node.offset_of(point);
        if (const std::uint32_t far = node.children[offset < 0 ? 1 : 0]; far != 0)
          stack_.emplace_back(far, offset * offset);
        at = node.children[offset < 0 ? 0 : 1];
      } while (at != 0);
    }
  }

  std::size_t nearest(Vec2 point) {
    std::size_t best = 0;
    double least = infinity;
    near(point, least, [&](std::size_t k, double square) { best = k, least = square; });
    return best;
  }

 private:
  struct Node {
    Vec2 point;
    std::array<std::uint32_t, 2> children;
    bool by_x;

    double offset_of(Vec2 other) const { return by_x ? other.x - point.x : other.y - point.y; }
  };

  std::vector<Node> nodes_;
  std::vector<std::pair<std::uint32_t, double>> stack_;
};

inline Vec2 random_point(Box box, Random& random) {
  return {random.uniform(box.low.x, box.high.x), random.uniform(box.low.y, box.high.y)};
}

inline constexpr const char* shorten_help = "Pull the path taut afterwards";

}  // namespace planning
