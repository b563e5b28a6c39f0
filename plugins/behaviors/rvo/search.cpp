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

HWY_INLINE Doubles all(double value) { return hn::Set(d, value); }

struct Best {
  double cost = infinity;
  Vec2 velocity;
};

/// Takes the least of `cost(x, ys)` along one column of candidates.
template <class Cost>
HWY_INLINE void search_column(const Candidates& candidates, double x, Best& best,
                              const Cost& cost) {
  Doubles least = all(infinity), least_y = all(infinity);
  for (std::size_t k = 0; k < candidates.y.count; k += hn::Lanes(d)) {
    const Doubles place = hn::Iota(d, 0) + all(static_cast<double>(k)),
                  y = all(candidates.y.low) + place * all(candidates.y.step);
    const Doubles own = cost(y);
    const auto wins = hn::And(own < least, place < all(static_cast<double>(candidates.y.count)));
    least = hn::IfThenElse(wins, own, least);
    least_y = hn::IfThenElse(wins, y, least_y);
  }
  const Doubles overall = hn::MinOfLanes(d, least);
  if (const double found = hn::GetLane(overall);
      found < best.cost || (found == best.cost && found < infinity && x < best.velocity.x)) {
    best = {found,
            {x, hn::GetLane(
                    hn::MinOfLanes(d, hn::IfThenElse(least == overall, least_y, all(infinity))))}};
  }
}

/// Visits the columns from the one nearest `wanted` outward, until `bound(dx)` rules out the rest.
template <class Bound, class Visit>
HWY_INLINE void outward(const Candidates::Axis& axis, double wanted, const Best& best,
                        const Bound& bound, const Visit& visit) {
  auto above = static_cast<std::size_t>(std::clamp(std::ceil((wanted - axis.low) / axis.step), 0.0,
                                                   static_cast<double>(axis.count))),
       below = above;
  while (below > 0 || above < axis.count) {
    const bool down = above == axis.count || (below > 0 && std::abs(axis[below - 1] - wanted) <=
                                                               std::abs(axis[above] - wanted));
    const double x = axis[down ? --below : above++];
    if (bound(x - wanted) > best.cost) return;
    visit(x);
  }
}

}  // namespace

std::optional<Vec2> nearest_free(const Candidates& candidates, std::span<const Cone> cones,
                                 Vec2 wanted) {
  Best best;
  outward(
      candidates.x, wanted.x, best, [](double dx) { return dx * dx; },
      [&](double x) HWY_ATTR {
        search_column(candidates, x, best, [&](Doubles y) HWY_ATTR {
          const Doubles dy = y - all(wanted.y),
                        square = all((x - wanted.x) * (x - wanted.x)) + dy * dy;
          auto out = square > all(best.cost);
          for (std::size_t k = 0; k < cones.size() && (k % 8 != 0 || !hn::AllTrue(d, out)); ++k) {
            const Cone& cone = cones[k];
            const Doubles up = y - all(cone.apex.y);
            const double across = x - cone.apex.x;
            out = hn::Or(out, hn::And(all(cone.left.x) * up <= all(cone.left.y * across),
                                      all(cone.right.x) * up >= all(cone.right.y * across)));
          }
          return hn::IfThenElse(out, all(infinity), square);
        });
      });
  return best.cost < infinity ? std::optional(best.velocity) : std::nullopt;
}

Vec2 least_dangerous(const Candidates& candidates, const Dangers& dangers, Vec2 wanted) {
  // The work is done in rates, the inverses of the times to a collision.
  constexpr double calm = 1e-6, alarm = 1e4;
  struct Threat {
    Vec2 way, along;  // a disc's mean velocity; a wall's normal toward it, and its direction
    double nearness, distance, from, to;
  };
  thread_local std::vector<Threat> threats;
  threats.clear();
  const double radius = dangers.radius;
  for (const Neighbor& disc : dangers.discs) {
    const double reach = radius + disc.radius + padding,
                 room = std::sqrt(std::max(dot(disc.offset, disc.offset) - reach * reach, 0.0));
    threats.push_back({dangers.velocity + disc.velocity, {}, room > 0 ? 1 / room : 0});
  }
  const auto add_wall = [&](Vec2 normal, double distance, Vec2 along, double from, double to) {
    threats.push_back(
        {normal, along, distance > radius ? 1 / (distance - radius) : 0, distance, from, to});
  };
  for (const Wall& wall : dangers.segments) {
    const Vec2 along = 1 / length(wall.b - wall.a) * (wall.b - wall.a), normal{-along.y, along.x};
    add_wall(normal, dot(wall.a, normal), along, dot(wall.a, along) - radius,
             dot(wall.b, along) + radius);
  }
  for (const Wall& wall : dangers.outlines) {
    if (const Vec2 point = wall.nearest_to({}); point != Vec2{})
      add_wall(1 / length(point) * point, length(point) - wall.radius, {}, -1, 1);
  }

  // Within a disc every candidate is as dangerous, however many others there are.
  const std::span<const Threat> discs = std::span(threats).first(dangers.discs.size());
  const bool is_within_disc =
      std::ranges::any_of(discs, [](const Threat& disc) { return disc.nearness == 0; });

  Best best;
  outward(
      candidates.x, wanted.x, best, [](double dx) { return std::abs(dx); },
      [&](double x) HWY_ATTR {
        search_column(candidates, x, best, [&](Doubles y) HWY_ATTR {
          // A time of exactly 0 is the least, and only then is it taken as 1e-4.
          Doubles rate = hn::Zero(d);
          auto touches = hn::FirstN(d, is_within_disc ? hn::Lanes(d) : 0);
          for (const Threat& disc : discs.first(is_within_disc ? 0 : discs.size())) {
            const Doubles up = y + y - all(disc.way.y);
            const double across = 2 * x - disc.way.x;
            rate = hn::Max(
                rate, (hn::Sqrt(all(across * across) + up * up) + all(1e-7)) * all(disc.nearness));
          }
          for (const Threat& wall : std::span(threats).subspan(dangers.discs.size())) {
            const Doubles closing = all(x * wall.way.x) + y * all(wall.way.y);
            const Doubles reached = (all(x * wall.along.x) + y * all(wall.along.y)) *
                                    all(std::max(wall.distance - radius, 0.0));
            const auto meets = hn::And(
                closing > all(1e-7),
                hn::And(reached >= all(wall.from) * closing, reached <= all(wall.to) * closing));
            rate = hn::Max(rate, hn::IfThenElse(meets, closing * all(wall.nearness), all(calm)));
            if (wall.nearness == 0) touches = hn::Or(touches, meets);
          }
          const Doubles dy = y - all(wanted.y);
          return all(dangers.factor) * hn::IfThenElse(touches, all(alarm), rate) +
                 hn::Sqrt(all((x - wanted.x) * (x - wanted.x)) + dy * dy);
        });
      });
  return best.velocity;
}

}  // namespace crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowd {

HWY_EXPORT(nearest_free);
HWY_EXPORT(least_dangerous);

std::optional<Vec2> nearest_free(const Candidates& candidates, std::span<const Cone> cones,
                                 Vec2 wanted) {
  return HWY_DYNAMIC_DISPATCH(nearest_free)(candidates, cones, wanted);
}

Vec2 least_dangerous(const Candidates& candidates, const Dangers& dangers, Vec2 wanted) {
  return HWY_DYNAMIC_DISPATCH(least_dangerous)(candidates, dangers, wanted);
}

}  // namespace crowd
#endif
