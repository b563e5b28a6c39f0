// Opt-in: helpers for Highway kernels over doubles. Include it after <hwy/highway.h>.
// They work lane by lane and never fuse a multiply with an add, so that every instruction set
// gives the same bits. Highway's own transcendental functions don't promise that.

// Highway compiles a file once for each target, so this guard toggles.
#if defined(PADDOCK_SIMD_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef PADDOCK_SIMD_INL_HPP
#undef PADDOCK_SIMD_INL_HPP
#else
#define PADDOCK_SIMD_INL_HPP
#endif

#include <hwy/highway.h>

#include <array>

#include "paddock/basics.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `kernel(d, i)` over [0, count): with whole vectors, and then with one lane at a time.
template <class Kernel>
HWY_INLINE void for_lanes(std::size_t count, const Kernel& kernel) {
  const hn::ScalableTag<double> whole;
  std::size_t i = 0;
  for (; i + hn::Lanes(whole) <= count; i += hn::Lanes(whole)) kernel(whole, i);
  for (; i < count; ++i) kernel(hn::CappedTag<double, 1>(), i);
}

/// Returns the equivalent angle in [-pi, pi).
template <class D, class V>
HWY_INLINE V wrap_angle(D d, V angle) {
  const V shifted = angle + hn::Set(d, pi), turn = hn::Set(d, 2 * pi);
  return shifted - turn * hn::Floor(shifted * hn::Set(d, 0.5 / pi)) - hn::Set(d, pi);
}

/// Evaluates the polynomial c[0] + c[1] x + ... as two interleaved halves, which shortens the chain
/// of dependencies.
template <class D, class V, std::size_t N>
HWY_INLINE V polynomial(D d, V x, const std::array<double, N>& c) {
  static_assert(N % 2 == 0);
  const V square = x * x;
  V even = hn::Set(d, c[N - 2]), odd = hn::Set(d, c[N - 1]);
  for (std::size_t k = N - 2; k > 0; k -= 2) {
    even = even * square + hn::Set(d, c[k - 2]);
    odd = odd * square + hn::Set(d, c[k - 1]);
  }
  return even + odd * x;
}

/// Returns e^x for x up to 700, with a relative error within 1e-15. Below -700 the result is nearly
/// 0.
template <class D, class V>
HWY_INLINE V exp(D d, V x) {
  x = hn::Max(x, hn::Set(d, -700.0));
  // Adding this rounds to a whole number, which is then in the low bits.
  const V shifter = hn::Set(d, 0x1.8p52), shifted = x * hn::Set(d, 1.4426950408889634) + shifter,
          n = shifted - shifter;
  const V rest = (x - n * hn::Set(d, 0x1.62e42feep-1)) - n * hn::Set(d, 1.9082149292705877e-10);
  constexpr auto taylor = [] {
    std::array<double, 14> c{1};
    for (std::size_t k = 1; k < c.size(); ++k) c[k] = c[k - 1] / static_cast<double>(k);
    return c;
  }();
  const hn::RebindToUnsigned<D> bits;
  return hn::BitCast(d, hn::BitCast(bits, polynomial(d, rest, taylor)) +
                            hn::ShiftLeft<52>(hn::BitCast(bits, shifted)));
}

/// Computes the sine and cosine, to within 3e-16 for angles up to a million radians.
template <class D, class V>
HWY_INLINE void sin_cos(D d, V angle, V& sin, V& cos) {
  // -1/n!, +1/(n + 2)!, ...: Taylor's series from its second term on.
  constexpr auto series = [](int n) {
    std::array<double, 8> terms{};
    double factorial = n == 2 ? 2 : 6;
    for (std::size_t k = 0; k < terms.size(); ++k, n += 2) {
      terms[k] = (k % 2 == 0 ? -1 : 1) / factorial;
      factorial *= (n + 1) * (n + 2);
    }
    return terms;
  };
  constexpr std::array<double, 8> sin_terms = series(3), cos_terms = series(2);
  // The first part of pi/2 has so few bits that its multiples are exact.
  const V quarters = hn::Round(angle * hn::Set(d, 2 / pi));
  const V x =
      angle - quarters * hn::Set(d, 0x1.921fb544p0) - quarters * hn::Set(d, 0x1.0b4611a626331p-34);
  const V square = x * x;
  const V s = x + x * square * polynomial(d, square, sin_terms);
  const V c = hn::Set(d, 1.0) + square * polynomial(d, square, cos_terms);
  const V quadrant = quarters - hn::Set(d, 4.0) * hn::Floor(quarters * hn::Set(d, 0.25));
  const auto odd = hn::Abs(quadrant - hn::Set(d, 2.0)) == hn::Set(d, 1.0);
  const auto lower = quadrant >= hn::Set(d, 2.0);
  const V upper_sin = hn::IfThenElse(odd, c, s), upper_cos = hn::IfThenElse(odd, hn::Neg(s), c);
  sin = hn::IfThenElse(lower, hn::Neg(upper_sin), upper_sin);
  cos = hn::IfThenElse(lower, hn::Neg(upper_cos), upper_cos);
}

/// Computes atan2 to within 1e-15 rad. It is exact along the axes and diagonals.
template <class D, class V>
HWY_INLINE V atan2(D d, V y, V x) {
  constexpr std::array<double, 10> terms = [] {
    std::array<double, 10> series{};
    for (std::size_t k = 0; k < series.size(); ++k) {
      series[k] = (k % 2 == 0 ? -1 : 1) / static_cast<double>(2 * k + 3);
    }
    return series;
  }();
  const V small = hn::Min(hn::Abs(x), hn::Abs(y));
  const V large = hn::Max(hn::Max(hn::Abs(x), hn::Abs(y)), hn::Set(d, 1e-300));
  // Measure from the nearest of 0, pi/8 and pi/4, where the series converges fast.
  const auto past_first = small > large * hn::Set(d, 0.1989);
  const auto past_second = small > large * hn::Set(d, 0.6682);
  const V base = hn::IfThenElse(past_second, hn::Set(d, pi / 4),
                                hn::IfThenElseZero(past_first, hn::Set(d, pi / 8)));
  const V slope = hn::IfThenElse(past_second, hn::Set(d, 1.0),
                                 hn::IfThenElseZero(past_first, hn::Set(d, 0.41421356237309503)));
  const V z = (small - slope * large) / (large + slope * small), square = z * z;
  V angle = base + (z + z * square * polynomial(d, square, terms));
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), hn::Set(d, pi / 2) - angle, angle);
  angle = hn::IfThenElse(x < hn::Zero(d), hn::Set(d, pi) - angle, angle);
  return hn::CopySign(angle, y);
}

}  // namespace paddock::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
