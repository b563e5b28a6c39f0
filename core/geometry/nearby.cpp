#include "geometry/nearby.hpp"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/nearby.cpp"
#include <hwy/foreach_target.h>

#include "geometry/offsets-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {
namespace {

/// A bit for each of the piece's edges that is within reach.
std::uint32_t edges_within(const Layer& layer, const Layer::Source& piece, const Origin& origin,
                           float reach) {
  // Rounding grows with the piece's size. Its radius is negative, as it has edges.
  constexpr float margin_per_metre = 1e-5F;
  const Floats limit = splat(reach - piece.radius * margin_per_metre);
  std::uint32_t bits = 0;
  for (std::uint32_t k = 0; k < piece.edge_count; k += lanes) {
    const Points a = origin.offsets(layer.edges.starts, piece.first_edge + k);
    const Points b = origin.offsets(layer.edges.ends, piece.first_edge + k);
    const Points along{b.x - a.x, b.y - a.y};
    const Floats share = hn::Clamp(
        hn::Neg(dot(a, along)) / (dot(along, along) + splat(least_divisor)), splat(0), splat(1));
    const Points nearest{a.x + share * along.x, a.y + share * along.y};
    const Mask within =
        hn::And(dot(nearest, nearest) <= limit * limit, first_lanes(piece.edge_count - k));
    bits |= bits_of(within) << k;
  }
  return bits;
}

}  // namespace

bool find_near(const Layer& layer, const NearQuery& query, PieceVisitor visit) {
  const Origin origin(query.point);
  const auto reach = static_cast<float>(query.reach * rounding_growth + rounding_margin);
  const Slots slots(layer);
  bool goes_on = true;
  for_runs(layer, query.point, reach, [&](std::uint32_t begin, std::uint32_t end) PADDOCK_INLINED {
    for (std::uint32_t i = begin; i < end && goes_on; i += lanes) {
      const Points center = origin.offsets(slots.centers, i);
      const Floats limit = slots.outer_radii(i) + splat(reach);
      const Mask near = hn::And(dot(center, center) <= limit * limit,
                                slots.pass(i, end, query.filter.skip, query.filter.ignore));
      for (std::uint32_t bits = bits_of(near); bits != 0 && goes_on; bits &= bits - 1) {
        const std::uint32_t slot = i + static_cast<std::uint32_t>(std::countr_zero(bits));
        const Layer::Source& piece = layer.sources[layer.source[slot]];
        if ((piece.tags & query.wanted) == 0) continue;
        const bool wall = (piece.tags & query.wanted & tag::wall) != 0;
        const std::uint32_t edges = wall ? edges_within(layer, piece, origin, reach) : 0;
        if (wall && edges == 0) continue;
        goes_on = visit(piece, edges);
      }
    }
  });
  return goes_on;
}

std::size_t gather_near(const Layer& layer, const NearQuery& query, std::span<Index> found,
                        std::span<float> squares, std::size_t count) {
  const Origin origin(query.point);
  const auto reach = static_cast<float>(query.reach * rounding_growth + rounding_margin);
  const std::size_t room = std::min(found.size(), squares.size());
  const Slots slots(layer);
  for_runs(layer, query.point, reach, [&](std::uint32_t begin, std::uint32_t end) PADDOCK_INLINED {
    for (std::uint32_t i = begin; i < end; i += lanes) {
      const Points center = origin.offsets(slots.centers, i);
      const Floats square = dot(center, center);
      const Floats limit = slots.outer_radii(i) + splat(reach);
      const Mask unwanted = hn::RebindMask(df, hn::And(hn::LoadU(di, layer.tags.data() + i),
                                                       splat_int(query.wanted)) == hn::Zero(di));
      const Mask near = hn::And(square <= limit * limit,
                                slots.pass(i, end, query.filter.skip, query.filter.ignore));
      const Packer<FloatTag> pack(hn::AndNot(unwanted, near));
      if (count + lanes <= room) {
        pack.store(df, square, &squares[count]);
        pack.store(di, hn::LoadU(di, layer.owner.data() + i),
                   reinterpret_cast<std::int32_t*>(&found[count]));
      }
      count += pack.count;
    }
  });
  return count;
}

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace paddock::core {

HWY_EXPORT(find_near);
HWY_EXPORT(gather_near);

std::size_t gather_near(const Layer& layer, const NearQuery& query, std::span<Index> found,
                        std::span<float> squares, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(gather_near)(layer, query, found, squares, count);
}

bool find_near(const Layer& layer, const NearQuery& query, PieceVisitor visit) {
  return HWY_DYNAMIC_DISPATCH(find_near)(layer, query, visit);
}

}  // namespace paddock::core
#endif
