// Curves of bounded curvature.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace planning {

using namespace paddock;

struct Arc {
  double curvature, length;  // 1/m, positive to the left; m, negative in reverse
};

inline Pose after(Pose pose, Arc arc) {
  const double turn = arc.curvature * arc.length,
               chord = arc.curvature == 0 ? arc.length : 2 * std::sin(turn / 2) / arc.curvature;
  const Vec2 end = pose.position() + chord * direction(pose.theta + turn / 2);
  return {end.x, end.y, wrap_angle(pose.theta + turn)};
}

using Curve = std::array<Arc, 3>;

inline double length_of(const Curve& curve) {
  return std::abs(curve[0].length + curve[1].length + curve[2].length);
}

/// Appends Dubins's curves of a turn, a straight line and a turn. Without the goal's theta, the
/// last turn is left out. `gear` is 1, or -1 to drive them in reverse.
inline void add_curves(Pose from, Pose to, double radius, double gear, std::vector<Curve>& curves) {
  const double flip = gear < 0 ? pi : 0, first = from.theta + flip, last = to.theta + flip;
  const auto swept = [](double angle) { return wrap_angle(angle - pi + 1e-9) + pi - 1e-9; };
  for (const double a : {1.0, -1.0}) {
    for (const double b : {1.0, -1.0}) {
      const bool is_open = std::isnan(to.theta);
      if (is_open && b < 0) continue;
      const Vec2 between = to.position() +
                           (is_open ? Vec2{} : b * radius * direction(last + pi / 2)) -
                           from.position() - a * radius * direction(first + pi / 2);
      const double aside = radius * ((is_open ? 0 : b) - a),
                   square = dot(between, between) - aside * aside;
      if (square < 0) continue;
      const double straight = std::sqrt(square),
                   heading = std::atan2(between.y, between.x) - std::atan2(aside, straight);
      curves.push_back(
          {{{gear * a / radius, gear * radius * swept(a * (heading - first))},
            {0, gear * straight},
            {gear * b / radius, is_open ? 0 : gear * radius * swept(b * (last - heading))}}});
    }
  }
}

}  // namespace planning
