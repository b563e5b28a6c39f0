#include "search.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rvo/search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <paddock/simd-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace crowd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

namespace {

constexpr hn::ScalableTag<double> d;
using Doubles = hn::Vec<decltype(d)>;

HWY_INLINE Doubles splat(double value) { return hn::Set(d, value); }

struct Best {
  double cost = infinity;
  Vec2 velocity;
};

/// Takes the least of `cost(x, ys)` along one column of candidates.
template <class Cost>
HWY_INLINE void search_column(const Candidates& candidates, double x, Best& best,
                              const Cost& cost) {
  Doubles least = splat(infinity), least_y = splat(infinity);
  for (std::size_t k = 0; k < candidates.y.count; k += hn::Lanes(d)) {
    const Doubles place = hn::Iota(d, 0) + splat(static_cast<double>(k));
    const Doubles y = splat(candidates.y.low) + place * splat(candidates.y.step);
    const Doubles own = cost(y);
    const auto wins = hn::And(own < least, place < splat(static_cast<double>(candidates.y.count)));
    least = hn::IfThenElse(wins, own, least);
    least_y = hn::IfThenElse(wins, y, least_y);
  }
  const Doubles overall = hn::MinOfLanes(d, least);
  const double found = hn::GetLane(overall);
  const bool wins_tie = found == best.cost && found < infinity && x < best.velocity.x;
  if (found < best.cost || wins_tie) {
    const Doubles y = hn::MinOfLanes(d, hn::IfThenElse(least == overall, least_y, splat(infinity)));
    best = {found, {x, hn::GetLane(y)}};
  }
}

/// Visits the columns outward from the one nearest `preferred`, until `bound(dx)` rules out the
/// rest.
template <class Bound, class Visit>
HWY_INLINE void visit_columns_outward(const Candidates::Axis& axis, double preferred,
                                      const Best& best, const Bound& bound, const Visit& visit) {
  const double next_column = std::ceil((preferred - axis.low) / axis.step);
  // The columns from `below` up to `above` have been visited.
  auto above =
      static_cast<std::size_t>(std::clamp(next_column, 0.0, static_cast<double>(axis.count)));
  std::size_t below = above;
  while (below > 0 || above < axis.count) {
    const bool down = above == axis.count || (below > 0 && std::abs(axis[below - 1] - preferred) <=
                                                               std::abs(axis[above] - preferred));
    const double x = axis[down ? below - 1 : above];
    if (down) --below;
    else ++above;
    if (bound(x - preferred) > best.cost) return;
    visit(x);
  }
}

// The penalty is worked out in rates, the inverses of the times to a collision, in 1/s. These are
// IR-SIM's figures.
constexpr double rate_of_miss = 1e-6;
constexpr double rate_of_touch = 1e4;         // only for a time of exactly 0
constexpr double least_closing_speed = 1e-7;  // m/s

/// A disc or a wall, as the penalty needs it.
struct Threat {
  Vec2 way;         // for a disc, the sum of both velocities; for a wall, the unit normal toward it
  Vec2 along;       // a wall's direction
  double nearness;  // 1/m, the inverse of the gap; 0 if they touch
  double distance;  // m to a wall's line
  double from, to;  // m along that line, between which the agent would hit it
};

/// The discs come first. The list holds until this thread asks for the next.
std::span<const Threat> list_threats(const Obstacles& obstacles) {
  thread_local std::vector<Threat> threats;
  threats.clear();
  const double radius = obstacles.radius;
  for (const Neighbor& disc : obstacles.discs) {
    const double reach = radius + disc.radius + padding;
    const double room = std::sqrt(std::max(dot(disc.offset, disc.offset) - reach * reach, 0.0));
    threats.push_back({obstacles.velocity + disc.velocity, {}, room > 0 ? 1 / room : 0});
  }
  const auto add_wall = [&](Vec2 normal, double distance, Vec2 along, double from, double to) {
    const double nearness = distance > radius ? 1 / (distance - radius) : 0;
    threats.push_back({normal, along, nearness, distance, from, to});
  };
  for (const Wall& wall : obstacles.segments) {
    const Vec2 along = 1 / length(wall.b - wall.a) * (wall.b - wall.a);
    const Vec2 normal{-along.y, along.x};
    add_wall(normal, dot(wall.a, normal), along, dot(wall.a, along) - radius,
             dot(wall.b, along) + radius);
  }
  for (const Wall& wall : obstacles.outlines) {
    // With no direction, every hit falls at 0, between the ends: the wall is endless.
    if (const Vec2 point = wall.nearest_to({}); point != Vec2{})
      add_wall(1 / length(point) * point, length(point) - wall.radius, {}, -1, 1);
  }
  return threats;
}

}  // namespace

std::optional<Vec2> nearest_free(const Candidates& candidates, std::span<const Cone> cones,
                                 Vec2 preferred) {
  constexpr std::size_t cones_per_check = 8;  // asking whether all lanes are out costs a branch
  Best best;
  const auto search = [&](double x) HWY_ATTR {
    search_column(candidates, x, best, [&](Doubles y) HWY_ATTR {
      const Doubles dy = y - splat(preferred.y);
      const Doubles square = splat((x - preferred.x) * (x - preferred.x)) + dy * dy;
      auto out = square > splat(best.cost);
      for (std::size_t k = 0; k < cones.size(); ++k) {
        if (k % cones_per_check == 0 && hn::AllTrue(d, out)) break;
        const Cone& cone = cones[k];
        const Doubles up = y - splat(cone.apex.y);
        const double across = x - cone.apex.x;
        const auto within_left = splat(cone.left.x) * up <= splat(cone.left.y * across);
        const auto within_right = splat(cone.right.x) * up >= splat(cone.right.y * across);
        out = hn::Or(out, hn::And(within_left, within_right));
      }
      return hn::IfThenElse(out, splat(infinity), square);
    });
  };
  const auto least_cost = [](double dx) { return dx * dx; };
  visit_columns_outward(candidates.x, preferred.x, best, least_cost, search);
  return best.cost < infinity ? std::optional(best.velocity) : std::nullopt;
}

Vec2 least_penalized(const Candidates& candidates, const Obstacles& obstacles, Vec2 preferred) {
  const std::span<const Threat> threats = list_threats(obstacles);
  const std::span<const Threat> discs = threats.first(obstacles.discs.size());
  const std::span<const Threat> walls = threats.subspan(discs.size());
  // Within a disc every candidate is as dangerous, however many others there are.
  const bool is_within_disc =
      std::ranges::any_of(discs, [](const Threat& disc) { return disc.nearness == 0; });

  Best best;
  const auto search = [&](double x) HWY_ATTR {
    search_column(candidates, x, best, [&](Doubles y) HWY_ATTR {
      Doubles rate = hn::Zero(d);
      auto touches = hn::FirstN(d, is_within_disc ? hn::Lanes(d) : 0);
      for (const Threat& disc : discs.first(is_within_disc ? 0 : discs.size())) {
        const Doubles up = y + y - splat(disc.way.y);
        const double across = 2 * x - disc.way.x;
        const Doubles speed =
            hn::Sqrt(splat(across * across) + up * up) + splat(least_closing_speed);
        rate = hn::Max(rate, speed * splat(disc.nearness));
      }
      for (const Threat& wall : walls) {
        const Doubles closing = splat(x * wall.way.x) + y * splat(wall.way.y);
        const Doubles sliding = splat(x * wall.along.x) + y * splat(wall.along.y);
        const Doubles reached = sliding * splat(std::max(wall.distance - obstacles.radius, 0.0));
        const auto between_ends =
            hn::And(reached >= splat(wall.from) * closing, reached <= splat(wall.to) * closing);
        const auto meets = hn::And(closing > splat(least_closing_speed), between_ends);
        rate = hn::Max(rate,
                       hn::IfThenElse(meets, closing * splat(wall.nearness), splat(rate_of_miss)));
        if (wall.nearness == 0) touches = hn::Or(touches, meets);
      }
      const Doubles dy = y - splat(preferred.y);
      const Doubles deviation = hn::Sqrt(splat((x - preferred.x) * (x - preferred.x)) + dy * dy);
      return splat(obstacles.factor) * hn::IfThenElse(touches, splat(rate_of_touch), rate) +
             deviation;
    });
  };
  const auto least_cost = [](double dx) { return std::abs(dx); };
  visit_columns_outward(candidates.x, preferred.x, best, least_cost, search);
  return best.velocity;
}

}  // namespace crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowd {

HWY_EXPORT(nearest_free);
HWY_EXPORT(least_penalized);

std::optional<Vec2> nearest_free(const Candidates& candidates, std::span<const Cone> cones,
                                 Vec2 preferred) {
  return HWY_DYNAMIC_DISPATCH(nearest_free)(candidates, cones, preferred);
}

Vec2 least_penalized(const Candidates& candidates, const Obstacles& obstacles, Vec2 preferred) {
  return HWY_DYNAMIC_DISPATCH(least_penalized)(candidates, obstacles, preferred);
}

}  // namespace crowd
#endif
