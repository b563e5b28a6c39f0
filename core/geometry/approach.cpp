// The scene's answer to `Approaches`.
#include "base/limits.hpp"
#include "geometry/scene.hpp"

namespace paddock::core {
namespace {

/// No point of the body goes further than this, in m.
double travel_of(const Sweep& path) {
  const Shape& shape = *path.start.shape;
  if (path.turn == 0) return length(path.shift);
  return length(path.shift) + std::abs(path.turn) * (length(shape.center) + shape.radius);
}

/// The least distance between two bodies on their ways, or `limit` if it is at least that. `at_end`
/// is their distance when they have arrived.
double least_gap(const Sweep& a, const Sweep& b, double at_end, double limit) {
  constexpr double resolution = 4 * touch_distance;  // m; `first_touch` can tell no finer
  const double at_start = gap(a.start, b.start, limit);
  double low = 0;
  double high = std::min({at_end, at_start, limit});
  if (high <= resolution || !first_touch(a, b, high - resolution)) return high;
  // Bisect for the least margin within which they come.
  while (high - low > resolution) {
    const double middle = (low + high) / 2;
    if (first_touch(a, b, middle)) high = middle;
    else low = middle;
  }
  return low;
}

}  // namespace

Clearance Scene::closest_approach(Index object, const Moves& moves, double limit,
                                  Filter filter) const noexcept {
  const auto sweep_of = [&](Index i, const Placed& end) -> Sweep {
    if (i >= moves.starts.size()) return {end};
    const Pose start = moves.starts[i];
    const double turn = figure(i).lever() == 0 ? 0 : wrap_angle(bodies_.theta[i] - start.theta);
    const Vec2 heading = turn == 0 ? end.heading : direction(start.theta);
    return {end.moved_to(start.position(), heading), end.position - start.position(), turn};
  };
  limit = std::min(limit, limit::travel);
  const Placed body = placed(object);
  const Sweep own = sweep_of(object, body);
  const double own_travel = travel_of(own);
  Clearance nearest;
  const auto test = [&](Index other, const Placed& near) {
    const Sweep theirs = sweep_of(other, near);
    const double reach = limit + own_travel + travel_of(theirs);
    const double at_end = gap(body, near, reach);
    if (at_end >= reach) return true;
    const double distance = least_gap(own, theirs, at_end, limit);
    keep_nearer(nearest, {other, distance}, limit);
    return true;
  };
  const Vec2 center = body.to_world(body.shape->center);
  const double reach = body.shape->radius + limit + own_travel;
  visit_fixed(center, reach, filter, test);
  visit_moving(center, reach + moves.longest, filter, test);
  return nearest;
}

}  // namespace paddock::core
