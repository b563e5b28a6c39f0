#include "social.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sfm/social.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <paddock/simd-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace crowd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = paddock::HWY_NAMESPACE;

// Each stage is a loop of its own, so that the processor can overlap its long chains.
Vec2 social_force(const SocialParams& social, Vec2 velocity, std::span<const Neighbor> neighbors) {
  constexpr std::size_t batch = 64;  // neighbours at a time, so that the arrays fit on the stack
  constexpr std::size_t most_lanes = 8;
  constexpr double least_distance = 1e-6;  // m; a nearer neighbour has no direction, and no force
  constexpr double least_interaction = 1e-9;  // the same for the interaction vector
  constexpr hn::CappedTag<double, most_lanes> d;
  const auto splat = [](double value) HWY_ATTR { return hn::Set(decltype(d)(), value); };
  Vec2 sum;
  for (; !neighbors.empty(); neighbors = neighbors.subspan(std::min(batch, neighbors.size()))) {
    const std::size_t count = std::min(batch, neighbors.size());
    // Each stage writes over the arrays that it has read. They begin as the offsets and the
    // weighted relative velocities.
    alignas(64) std::array<double, batch + most_lanes> x, y, along_x, along_y, reach, decay, angle;
    for (std::size_t k = 0; k < count; ++k) {
      const Vec2 relative = social.lambda_importance * (velocity - neighbors[k].velocity);
      x[k] = neighbors[k].offset.x;
      y[k] = neighbors[k].offset.y;
      along_x[k] = relative.x;
      along_y[k] = relative.y;
    }
    for (double* const values : {&x[count], &y[count], &along_x[count], &along_y[count]})
      hn::StoreU(hn::Zero(d), d, values);
    const auto at = [](const auto& values, std::size_t k)
                        HWY_ATTR { return hn::Load(decltype(d)(), &values[k]); };

    // `along` becomes the direction of interaction, and (x, y) the way to the neighbour in its
    // frame.
    for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
      const auto distance = hn::Sqrt(at(x, k) * at(x, k) + at(y, k) * at(y, k));
      const auto per_distance = splat(1) / hn::Max(distance, splat(least_distance));
      const auto nx = at(x, k) * per_distance, ny = at(y, k) * per_distance;
      const auto ix = at(along_x, k) + nx, iy = at(along_y, k) + ny;
      const auto size = hn::Sqrt(ix * ix + iy * iy);
      const auto per_size = splat(1) / hn::Max(size, splat(least_interaction));
      const auto has_force =
          hn::And(distance >= splat(least_distance), size >= splat(least_interaction));
      const auto scale = hn::IfThenElseZero(has_force, per_size);
      // With n taken out of the first factor, walkers that stand still get an angle of exactly 0.
      hn::Store(at(along_x, k) * ny - at(along_y, k) * nx, d, &y[k]);
      hn::Store(ix * nx + iy * ny, d, &x[k]);
      hn::Store(ix * scale, d, &along_x[k]);
      hn::Store(iy * scale, d, &along_y[k]);
      hn::Store(splat(social.gamma) * size, d, &reach[k]);
      const auto gap = hn::Max(distance - splat(2 * social.safety_radius), splat(0));
      hn::Store(gap * per_size * splat(-1 / social.gamma), d, &decay[k]);
    }
    for (std::size_t k = 0; k < count; k += hn::Lanes(d))
      hn::Store(simd::atan2(d, at(y, k), at(x, k)), d, &angle[k]);
    // (x, y) becomes the opposite of the force.
    for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
      const auto turn = at(reach, k) * at(angle, k), square = turn * turn;
      const auto slowing =
          simd::exp(d, at(decay, k) - splat(social.n_velocity * social.n_velocity) * square);
      const auto strength =
          simd::exp(d, at(decay, k) - splat(social.n_angular * social.n_angular) * square);
      const auto swerving =
          hn::IfThenZeroElse(at(angle, k) == splat(0), hn::CopySign(strength, at(angle, k)));
      hn::Store(slowing * at(along_x, k) - swerving * at(along_y, k), d, &x[k]);
      hn::Store(slowing * at(along_y, k) + swerving * at(along_x, k), d, &y[k]);
    }
    // The sum is taken in one order on every target.
    for (std::size_t k = 0; k < count; ++k) sum = sum - Vec2{x[k], y[k]};
  }
  return sum;
}

}  // namespace crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowd {

HWY_EXPORT(social_force);

Vec2 social_force(const SocialParams& social, Vec2 velocity, std::span<const Neighbor> neighbors) {
  return HWY_DYNAMIC_DISPATCH(social_force)(social, velocity, neighbors);
}

}  // namespace crowd
#endif
