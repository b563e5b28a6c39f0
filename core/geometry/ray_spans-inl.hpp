// Which of a fan's rays a shape may meet. All of this only ever errs by keeping too many.

// Highway compiles a file once for each target, so this guard toggles.
#if defined(PADDOCK_RAY_SPANS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef PADDOCK_RAY_SPANS_INL_HPP
#undef PADDOCK_RAY_SPANS_INL_HPP
#else
#define PADDOCK_RAY_SPANS_INL_HPP
#endif

#include "geometry/fan.hpp"
#include "geometry/offsets-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {

inline constexpr std::uint32_t shape_capacity = 256;  // pieces or edges that are handled together

/// A value for each of those shapes, and room for a vector or two more.
template <class T>
struct alignas(64) ByShape : std::array<T, shape_capacity + 2 * SplitPoints::padding> {};

inline constexpr float half_turn = static_cast<float>(pi);
inline constexpr float angle_margin = 2e-3F;  // rad; `rough_angle` errs by up to 9e-4

HWY_INLINE Floats rough_angle(const Points& p) {
  // The odd polynomial of degree 5 that is nearest to atan(z), for z from 0 to 1.
  constexpr float c1 = 0.995354F, c3 = -0.288679F, c5 = 0.079331F;
  const Floats ax = hn::Abs(p.x), ay = hn::Abs(p.y);
  const Floats larger = hn::Max(hn::Max(ax, ay), splat(least_divisor));
#if HWY_ARCH_X86  // where it is good to 12 bits
  const Floats z = hn::Min(ax, ay) * hn::ApproximateReciprocal(larger);
#else
  const Floats z = hn::Min(ax, ay) / larger;
#endif
  const Floats square = z * z;
  Floats angle = z * hn::MulAdd(square, hn::MulAdd(square, splat(c5), splat(c3)), splat(c1));
  angle = hn::IfThenElse(ay > ax, splat(half_turn / 2) - angle, angle);
  return hn::CopySignToAbs(hn::IfThenElse(p.x < splat(0), splat(half_turn) - angle, angle), p.y);
}

/// Into [-pi, pi], from at most one turn outside.
HWY_INLINE Floats wrapped(Floats angle) {
  return angle - hn::IfThenElseZero(hn::Abs(angle) > splat(half_turn),
                                    hn::CopySignToAbs(splat(2 * half_turn), angle));
}

/// For each of some shapes, the rays that it may meet.
struct Spans {
  ByShape<std::int32_t> first, count;  // without those that it meets by wrapping round
  ByShape<float> low, high;            // its ends, as numbers of rays that may lie beyond the fan
  ByShape<std::int32_t> sensor;
};

/// Takes angles in the sensor's frame to numbers of rays.
class RayScale {
 public:
  explicit RayScale(const Fan& fan)
      : rays_(static_cast<float>(fan.count)),
        per_radian_(fan.rays_per_radian),
        ahead_(-fan.first_angle * per_radian_),
        turn_(2 * half_turn * per_radian_) {}

  /// Finds the rays within `half` of `middle`, for the `live` shapes from `i` on.
  HWY_INLINE void find(Floats middle, Floats half, Mask live, std::uint32_t i, Spans& spans) const {
    const Floats center = hn::MulAdd(middle, splat(per_radian_), splat(ahead_));
    const Floats low = hn::NegMulAdd(half, splat(per_radian_), center);
    const Floats high = hn::MulAdd(half, splat(per_radian_), center);
    const Ints first = rounded(hn::Clamp(low + splat(0.5F), splat(0), splat(rays_)));
    const Ints end = rounded(hn::Clamp(high + splat(0.5F), splat(0), splat(rays_)));
    hn::Store(first, di, &spans.first[i]);
    hn::Store(hn::IfThenElseZero(hn::RebindMask(di, live), end - first), di, &spans.count[i]);
    hn::Store(hn::IfThenElse(live, low, splat(rays_)), df, &spans.low[i]);
    hn::Store(hn::IfThenElseZero(live, high), df, &spans.high[i]);
  }

  /// Which of the spans from `i` on wrap round, past the sensor's back and into the fan again.
  HWY_INLINE Mask wraps(const Spans& spans, std::uint32_t i) const {
    return hn::Or(hn::Load(df, &spans.low[i]) < splat(rays_ - 1 - turn_),
                  hn::Load(df, &spans.high[i]) > splat(turn_));
  }

  /// Calls `visit(first, count)` for the rays that a span meets in that way.
  template <class Visit>
  HWY_INLINE void for_wrapped(const Spans& spans, std::uint32_t i, const Visit& visit) const {
    const auto ray_at = [&](float place) {
      return static_cast<std::uint32_t>(std::clamp(place + 1, 0.0F, rays_));
    };
    const float shift = spans.low[i] < rays_ - 1 - turn_ ? turn_ : -turn_;
    const std::uint32_t first = ray_at(spans.low[i] + shift);
    visit(first, ray_at(spans.high[i] + shift) - first);
  }

 private:
  /// For numbers from 0 to a few millions.
  HWY_INLINE static Ints rounded(Floats values) {
    const Floats shifter = splat(0x1.8p23F);  // adding it leaves the whole number in the low bits
    return hn::BitCast(di, values + shifter) - hn::BitCast(di, shifter);
  }

  float rays_, per_radian_;
  float ahead_, turn_;  // in rays: the place of the angle 0, and a full turn
};

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
