#include "program.hpp"

#include <algorithm>

namespace crowd {
namespace {

constexpr double parallel = 1e-5;  // the sine of an angle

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
    const Vec2 foot = plane.offset * plane.normal, along{plane.normal.y, -plane.normal.x};
    double high = std::sqrt(speed * speed - plane.offset * plane.offset), low = -high;
    for (const HalfPlane& earlier : planes.first(k)) {
      const double gain = dot(earlier.normal, along), lack = earlier.violation(foot);
      if (gain > parallel) low = std::max(low, lack / gain);
      else if (gain < -parallel) high = std::min(high, lack / gain);
      else if (lack > 0) return k;
    }
    if (low > high) return k;
    best = foot + (furthest ? (dot(aim, along) > 0 ? high : low)
                            : std::clamp(dot(aim, along), low, high)) *
                      along;
  }
  return planes.size();
}

}  // namespace

Vec2 solve(std::span<const HalfPlane> planes, std::size_t firm, double speed, Vec2 wanted) {
  Vec2 best;
  double worst = 0;
  for (std::size_t k = optimize(planes, speed, wanted, false, best); k < planes.size(); ++k) {
    const HalfPlane& plane = planes[k];
    if (plane.violation(best) <= worst) continue;
    // This one is now the worst broken: ease it as far as no earlier one is broken worse.
    thread_local std::vector<HalfPlane> bounds;
    bounds.assign(planes.begin(), planes.begin() + static_cast<std::ptrdiff_t>(firm));
    for (std::size_t j = firm; j < k; ++j) {
      const Vec2 difference = planes[j].normal - plane.normal;
      if (const double size = length(difference); size > parallel)
        bounds.push_back({1 / size * difference, (planes[j].offset - plane.offset) / size});
    }
    if (Vec2 eased; optimize(bounds, speed, plane.normal, true, eased) == bounds.size())
      best = eased;
    worst = plane.violation(best);
  }
  return best;
}

}  // namespace crowd
