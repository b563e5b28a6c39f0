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
Vec2 social_force(const Manners& manners, Vec2 velocity, std::span<const Neighbor> neighbors) {
  constexpr std::size_t batch = 64;
  constexpr hn::CappedTag<double, 8> d;
  const auto all = [](double value) HWY_ATTR { return hn::Set(decltype(d)(), value); };
  Vec2 sum;
  for (; !neighbors.empty(); neighbors = neighbors.subspan(std::min(batch, neighbors.size()))) {
    const std::size_t count = std::min(batch, neighbors.size());
    alignas(64) std::array<double, batch + 8> x, y, along_x, along_y, reach, decay, angle;
    for (std::size_t k = 0; k < count; ++k) {
      const Vec2 relative = manners.lambda_importance * (velocity - neighbors[k].velocity);
      x[k] = neighbors[k].offset.x;
      y[k] = neighbors[k].offset.y;
      along_x[k] = relative.x;
      along_y[k] = relative.y;
    }
    for (double* const values : {&x[count], &y[count], &along_x[count], &along_y[count]})
      hn::StoreU(hn::Zero(d), d, values);
    const auto at = [](const auto& values, std::size_t k)
                        HWY_ATTR { return hn::Load(decltype(d)(), &values[k]); };

    for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
      const auto distance = hn::Sqrt(at(x, k) * at(x, k) + at(y, k) * at(y, k)),
                 shrink = all(1) / hn::Max(distance, all(1e-6));
      const auto nx = at(x, k) * shrink, ny = at(y, k) * shrink, ix = at(along_x, k) + nx,
                 iy = at(along_y, k) + ny;
      const auto size = hn::Sqrt(ix * ix + iy * iy), per_size = all(1) / hn::Max(size, all(1e-9));
      const auto scale =
          hn::IfThenElseZero(hn::And(distance >= all(1e-6), size >= all(1e-9)), per_size);
      // With n taken out of the first factor, walkers that stand still get an angle of exactly 0.
      hn::Store(at(along_x, k) * ny - at(along_y, k) * nx, d, &y[k]);
      hn::Store(ix * nx + iy * ny, d, &x[k]);
      hn::Store(ix * scale, d, &along_x[k]);
      hn::Store(iy * scale, d, &along_y[k]);
      hn::Store(all(manners.gamma) * size, d, &reach[k]);
      hn::Store(hn::Max(distance - all(2 * manners.safety_radius), all(0)) * per_size *
                    all(-1 / manners.gamma),
                d, &decay[k]);
    }
    for (std::size_t k = 0; k < count; k += hn::Lanes(d))
      hn::Store(simd::atan2(d, at(y, k), at(x, k)), d, &angle[k]);
    for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
      const auto turn = at(reach, k) * at(angle, k), square = turn * turn;
      const auto slowing =
          simd::exp(d, at(decay, k) - all(manners.n_velocity * manners.n_velocity) * square);
      const auto strength =
          simd::exp(d, at(decay, k) - all(manners.n_angular * manners.n_angular) * square);
      const auto swerving =
          hn::IfThenZeroElse(at(angle, k) == all(0), hn::CopySign(strength, at(angle, k)));
      hn::Store(slowing * at(along_x, k) - swerving * at(along_y, k), d, &x[k]);
      hn::Store(slowing * at(along_y, k) + swerving * at(along_x, k), d, &y[k]);
    }
    for (std::size_t k = 0; k < count; ++k)
      sum = sum - Vec2{x[k], y[k]};  // in one order on every target
  }
  return sum;
}

}  // namespace crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowd {

HWY_EXPORT(social_force);

Vec2 social_force(const Manners& manners, Vec2 velocity, std::span<const Neighbor> neighbors) {
  return HWY_DYNAMIC_DISPATCH(social_force)(manners, velocity, neighbors);
}

}  // namespace crowd
#endif
