#include "program.hpp"

#include <algorithm>

namespace crowd {
namespace {

/// Takes the half-planes one by one, and moves onto the edge of each that excludes the best so far.
/// With `furthest`, `aim` is a direction to go in, and otherwise a point to get near. Returns how
/// many it could meet.
std::size_t optimize(std::span<const HalfPlane> planes, double speed, Vec2 aim, bool furthest,
                     Vec2& best) {
  best = furthest || length(aim) > speed ? speed / length(aim) * aim : aim;
  for (std::size_t k = 0; k < planes.size(); ++k) {
    const HalfPlane& plane = planes[k];
    if (plane.violation(best) <= 0) continue;
    if (std::abs(plane.offset) > speed) return k;
    const Vec2 foot = plane.offset * plane.normal;
    const Vec2 along{plane.normal.y, -plane.normal.x};
    double high = std::sqrt(speed * speed - plane.offset * plane.offset);
    double low = -high;
    for (const HalfPlane& earlier : planes.first(k)) {
      const double slope = dot(earlier.normal, along), violation = earlier.violation(foot);
      if (slope > parallel_sine) low = std::max(low, violation / slope);
      else if (slope < -parallel_sine) high = std::min(high, violation / slope);
      else if (violation > 0) return k;
    }
    if (low > high) return k;
    const double toward_aim = dot(aim, along);
    const double end_toward_aim = toward_aim > 0 ? high : low;
    best = foot + (furthest ? end_toward_aim : std::clamp(toward_aim, low, high)) * along;
  }
  return planes.size();
}

}  // namespace

Vec2 solve(std::span<const HalfPlane> planes, std::size_t hard, double speed, Vec2 preferred) {
  Vec2 best;
  double worst = 0;
  const std::size_t satisfied = optimize(planes, speed, preferred, false, best);
  for (std::size_t k = satisfied; k < planes.size(); ++k) {
    const HalfPlane& plane = planes[k];
    if (plane.violation(best) <= worst) continue;
    // This one is now the worst broken: ease it as far as no earlier one is broken worse.
    thread_local std::vector<HalfPlane> bounds;
    bounds.assign(planes.begin(), planes.begin() + static_cast<std::ptrdiff_t>(hard));
    for (std::size_t j = hard; j < k; ++j) {
      const Vec2 difference = planes[j].normal - plane.normal;
      if (const double size = length(difference); size > parallel_sine)
        bounds.push_back({1 / size * difference, (planes[j].offset - plane.offset) / size});
    }
    Vec2 eased;
    const std::size_t bounds_met = optimize(bounds, speed, plane.normal, true, eased);
    if (bounds_met == bounds.size()) best = eased;
    worst = plane.violation(best);
  }
  return best;
}

}  // namespace crowd
