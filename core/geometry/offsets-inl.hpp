// What the vector kernels over a Layer share.

// Highway compiles a file once for each target, so this guard toggles.
#if defined(PADDOCK_OFFSETS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef PADDOCK_OFFSETS_INL_HPP
#undef PADDOCK_OFFSETS_INL_HPP
#else
#define PADDOCK_OFFSETS_INL_HPP
#endif

#include <hwy/highway.h>

#include "geometry/layer.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, SplitPoints::padding>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

inline constexpr FloatTag df;
inline constexpr IntTag di;
inline constexpr std::uint32_t lanes = hn::MaxLanes(df);

HWY_INLINE Floats all(float value) { return hn::Set(df, value); }
HWY_INLINE Ints all_ints(std::uint32_t value) {
  return hn::Set(di, static_cast<std::int32_t>(value));
}
HWY_INLINE Mask first_lanes(std::uint32_t count) { return hn::FirstN(df, std::min(count, lanes)); }

struct Points {
  Floats x, y;
};

HWY_INLINE Floats dot(const Points& a, const Points& b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Floats cross(const Points& a, const Points& b) { return a.x * b.y - a.y * b.x; }

/// The point that a query measures from.
struct Origin {
  SplitFloat x, y;

  explicit Origin(Vec2 point) : x(point.x), y(point.y) {}

  HWY_INLINE Points offsets(const SplitPoints& points, std::size_t i) const {
    return {(hn::LoadU(df, points.x_high.data() + i) - all(x.high)) +
                (hn::LoadU(df, points.x_low.data() + i) - all(x.low)),
            (hn::LoadU(df, points.y_high.data() + i) - all(y.high)) +
                (hn::LoadU(df, points.y_low.data() + i) - all(y.low))};
  }
};

/// The slots from `i` to `end` that have none of the `skipped` tags, and aren't `ignored`'s.
HWY_INLINE Mask passes(const Layer& layer, std::uint32_t i, std::uint32_t end,
                       std::uint32_t skipped, Index ignored) {
  const auto wanted =
      hn::AndNot(hn::LoadU(di, layer.owner.data() + i) == all_ints(ignored),
                 hn::And(hn::LoadU(di, layer.tags.data() + i), all_ints(skipped)) == hn::Zero(di));
  return hn::And(hn::RebindMask(df, wanted), first_lanes(end - i));
}

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
