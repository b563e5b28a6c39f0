// The nodes of a grid search, at the middles of square cells, with a border of one node all round.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace planning {

using namespace paddock;

struct Nodes {
  Vec2 position(int node) const {
    const int row = node / width;
    return origin + cell * Vec2{static_cast<double>(node % width), static_cast<double>(row)};
  }

  /// The nearest, which may be on the border.
  int node_at(Vec2 point) const {
    const double row = std::clamp(std::round((point.y - origin.y) / cell), 0.0, height - 1.0),
                 column = std::clamp(std::round((point.x - origin.x) / cell), 0.0, width - 1.0);
    return static_cast<int>(row) * width + static_cast<int>(column);
  }

  /// Calls `visit(node, squared distance)` for each node within `distance` of a wall's segment.
  template <class Visitor>
  void near(const Wall& wall, double distance, const Visitor& visit) const {
    const Vec2 way = wall.b - wall.a;
    const int bottom = node_at({0, std::min(wall.a.y, wall.b.y) - distance}) / width;
    const int top = node_at({0, std::max(wall.a.y, wall.b.y) + distance}) / width;
    for (int row = bottom; row <= top; ++row) {
      // Only the stretch of the wall that is near this row matters to it.
      const double y = origin.y + row * cell;
      const auto share_at = [&](double level) {
        return std::clamp((level - wall.a.y) / way.y, 0.0, 1.0);
      };
      const double from = way.y != 0 ? share_at(y - distance) : 0;
      const double to = way.y != 0 ? share_at(y + distance) : 1;
      const auto [left, right] = std::minmax({wall.a.x + way.x * from, wall.a.x + way.x * to});
      const int last = node_at({right + distance, y});
      for (int node = node_at({left - distance, y}); node <= last; ++node) {
        const Vec2 at{origin.x + (node - row * width) * cell, y};
        const Vec2 gap = wall.nearest_to(at) - at;
        if (dot(gap, gap) <= distance * distance)
          visit(static_cast<std::size_t>(node), dot(gap, gap));
      }
    }
  }

  double cell = 0;  // m
  Vec2 origin;
  int width = 0, height = 0;
};

}  // namespace planning
