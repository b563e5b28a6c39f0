// That every target gives these same bits is tested through the hash of a run.
#include <hwy/highway.h>

#include <paddock/simd-inl.hpp>

#include "support/extremes.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

TEST_CASE("the vector sine, cosine, arctangent and exponential match the standard library's") {
  namespace hn = hwy::HWY_NAMESPACE;
  namespace simd = paddock::HWY_NAMESPACE;
  const hn::ScalableTag<double> d;
  Random random(0);
  double worst_sin_cos = 0, worst_atan2 = 0, worst_exp = 0;
  for (int k = 0; k < 200'000; ++k) {
    const double angle = k < 64 ? (k - 32) * pi / 8 : random.uniform(-1, 1) * std::pow(10, k % 7);
    auto sin = hn::Zero(d), cos = sin;
    simd::sin_cos(d, hn::Set(d, angle), sin, cos);
    worst_sin_cos = max_or_nan({worst_sin_cos, std::abs(hn::GetLane(sin) - std::sin(angle)),
                                std::abs(hn::GetLane(cos) - std::cos(angle))});
    const double power = random.uniform(-700, 700) / std::pow(10, k % 4);
    worst_exp = max_or_nan(
        {worst_exp, std::abs(hn::GetLane(simd::exp(d, hn::Set(d, power))) / std::exp(power) - 1)});
    const Vec2 way = std::pow(10, k % 13 - 6) * direction(angle);
    const double found = hn::GetLane(simd::atan2(d, hn::Set(d, way.y), hn::Set(d, way.x)));
    worst_atan2 = max_or_nan({worst_atan2, std::abs(found - std::atan2(way.y, way.x))});
  }
  CHECK(worst_sin_cos < 3e-16);
  CHECK(worst_atan2 < 1e-15);
  CHECK(worst_exp < 1e-15);
}

}  // namespace
}  // namespace test
