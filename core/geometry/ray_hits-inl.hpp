// Where rays cross a disc or an edge; infinity for a miss. A range depends on this code alone,
// which rounds alike on every target. Stored hashes cover its results, so no operation here may
// change.

// Highway compiles a file once for each target, so this guard toggles.
#if defined(PADDOCK_RAY_HITS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef PADDOCK_RAY_HITS_INL_HPP
#undef PADDOCK_RAY_HITS_INL_HPP
#else
#define PADDOCK_RAY_HITS_INL_HPP
#endif

#include "geometry/offsets-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {

HWY_INLINE Mask is_ahead(Floats range) {
  return range > splat(static_cast<float>(least_ray_range));
}

HWY_INLINE Floats range_or_miss(Mask is_hit, Floats range) {
  return hn::IfThenElse(is_hit, range, splat(std::numeric_limits<float>::infinity()));
}

/// All is in the sensor's frame. From inside, a ray crosses where it leaves.
HWY_INLINE Floats range_to_disc(const Points& way, const Points& center, Floats radius) {
  const Floats along = dot(center, way), aside = cross(center, way);
  const Floats half_chord = hn::Sqrt((radius - aside) * (radius + aside));  // NaN for a miss
  const Floats entry = along - half_chord;
  const Floats range = hn::IfThenElse(is_ahead(entry), entry, along + half_chord);
  return range_or_miss(is_ahead(range), range);
}

/// `a` is the nearer end, which is where a ray along the edge hits. The edge is thicker by `slack`
/// on each side, so that no ray slips through a joint.
HWY_INLINE Floats range_to_edge(const Points& way, const Points& a, const Points& b, Floats slack) {
  const Floats side_a = cross(a, way), side_b = cross(b, way);
  const Mask meets_line =
      hn::Max(hn::Min(side_a, side_b), hn::Neg(hn::Max(side_a, side_b))) <= slack;
  // Blending the ends' ranges stays between them, even for a ray that runs along the edge.
  const Floats off_a = hn::Max(hn::Abs(side_a) - slack, splat(0));
  const Floats share = off_a / hn::Max(off_a + hn::Abs(side_b), splat(least_divisor));
  const Floats along_a = dot(a, way);
  const Floats range = along_a + share * (dot(b, way) - along_a);
  return range_or_miss(hn::And(meets_line, is_ahead(range)), range);
}

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
