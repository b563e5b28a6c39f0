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

HWY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(df, mask, bytes.data());
  return bytes[0] | static_cast<std::uint32_t>(bytes[1] << 8);
}

std::uint32_t edges_within(const Layer& layer, const Layer::Source& piece, const Origin& origin,
                           float reach) {
  const Floats limit = all(reach - piece.radius * 1e-5F);  // rounding grows with the piece's size
  std::uint32_t bits = 0;
  for (std::uint32_t k = 0; k < piece.edge_count; k += lanes) {
    const Points a = origin.offsets(layer.edge_starts, piece.first_edge + k);
    const Points b = origin.offsets(layer.edge_ends, piece.first_edge + k);
    const Points along{b.x - a.x, b.y - a.y};
    const Floats share =
        hn::Clamp(hn::Neg(dot(a, along)) / (dot(along, along) + all(1e-30F)), all(0), all(1));
    const Points nearest{a.x + share * along.x, a.y + share * along.y};
    bits |=
        bits_of(hn::And(dot(nearest, nearest) <= limit * limit, first_lanes(piece.edge_count - k)))
        << k;
  }
  return bits;
}

}  // namespace

bool find_near(const Layer& layer, const NearQuery& query, PieceVisitor visit) {
  const Origin origin(query.point);
  const auto reach = static_cast<float>(query.reach * 1.00001 + 1e-5);
  std::uint32_t begin = 0, end = 0;
  for (Layer::Runs runs(layer, query.point, reach); runs.next(begin, end);) {
    for (std::uint32_t i = begin; i < end; i += lanes) {
      const Points center = origin.offsets(layer.centers, i);
      const Floats limit =
          hn::Abs(hn::LoadU(df, layer.radius.data() + i)) * all(1.00001F) + all(reach);
      const Mask near = hn::And(dot(center, center) <= limit * limit,
                                passes(layer, i, end, query.filter.skip, query.filter.ignore));
      for (std::uint32_t bits = bits_of(near); bits != 0; bits &= bits - 1) {
        const Layer::Source& piece =
            layer.sources[layer.source[i + static_cast<std::uint32_t>(std::countr_zero(bits))]];
        if ((piece.tags & query.wanted) == 0) continue;
        const bool wall = (piece.tags & query.wanted & tag::wall) != 0;
        const std::uint32_t edges = wall ? edges_within(layer, piece, origin, reach) : 0;
        if ((!wall || edges != 0) && !visit(piece, edges)) return false;
      }
    }
  }
  return true;
}

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace paddock::core {

HWY_EXPORT(find_near);

bool find_near(const Layer& layer, const NearQuery& query, PieceVisitor visit) {
  return HWY_DYNAMIC_DISPATCH(find_near)(layer, query, visit);
}

}  // namespace paddock::core
#endif
