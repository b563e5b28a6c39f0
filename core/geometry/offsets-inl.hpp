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

// For a lambda that is the body of a hot loop.
#define PADDOCK_INLINED HWY_ATTR __attribute__((always_inline))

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

// Most shapes have fewer than eight edges and meet fewer than eight rays, and most runs of slots
// are as short. Sixteen lanes would be half empty, and slower to load.
using BlockTag = hn::CappedTag<float, 8>;
using Block = hn::Vec<BlockTag>;
inline constexpr BlockTag db;
inline constexpr std::uint32_t block_lanes = hn::MaxLanes(db);

inline constexpr float least_divisor = 1e-30F;  // stands in for 0, so that 0 / 0 gives 0

/// The same value in every lane.
HWY_INLINE Floats splat(float value) { return hn::Set(df, value); }
HWY_INLINE Ints splat_int(std::uint32_t value) {
  return hn::Set(di, static_cast<std::int32_t>(value));
}
/// 0, 1, 2 and so on.
HWY_INLINE Ints lane_numbers() {
  alignas(64) static constexpr std::array<std::int32_t, 16> numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                                    8, 9, 10, 11, 12, 13, 14, 15};
  return hn::Load(di, numbers.data());
}
HWY_INLINE Mask first_lanes(std::uint32_t count) { return hn::FirstN(df, std::min(count, lanes)); }

/// A bit for each lane.
HWY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(df, mask, bytes.data());
  return bytes[0] | static_cast<std::uint32_t>(bytes[1] << 8);
}

/// Packs the lanes of 32 bits that a mask keeps, for several vectors alike. Highway 1.0's
/// `Compress` copies its table on every call below AVX-512, and `CompressStore` is microcoded on
/// some processors.
template <class D>
class Packer {
 public:
  HWY_INLINE explicit Packer(hn::Mask<D> kept)
      : count(static_cast<std::uint32_t>(hn::CountTrue(D(), kept))), kept_(kept) {}

  /// Writes a whole vector, of which the first `count` lanes are meant.
  template <class Tag, class V>
  HWY_INLINE void store(Tag d, V values, hn::TFromD<Tag>* to) const {
    if constexpr (hn::MaxLanes(D()) > 8 || hn::MaxLanes(D()) == 1) {
      hn::StoreU(hn::Compress(values, hn::RebindMask(d, kept_)), d, to);
    } else {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(D(), kept_, bits.data());
      hn::StoreU(hn::TableLookupLanes(values, hn::SetTableIndices(d, orders[bits[0]].data())), d,
                 to);
    }
  }

  std::uint32_t count;

 private:
  // For each mask of 8 lanes, the numbers of the lanes that it keeps.
  alignas(32) static constexpr auto orders = [] {
    std::array<std::array<std::int32_t, 8>, 256> table{};
    for (std::size_t bits = 0; bits < table.size(); ++bits) {
      std::size_t kept = 0;
      for (std::size_t lane = 0; lane < 8; ++lane) {
        if ((bits >> lane & 1) == 0) continue;
        table[bits][kept] = static_cast<std::int32_t>(lane);
        ++kept;
      }
    }
    return table;
  }();

  hn::Mask<D> kept_;
};

struct Points {
  Floats x, y;
};

HWY_INLINE Floats dot(const Points& a, const Points& b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Floats cross(const Points& a, const Points& b) { return a.x * b.y - a.y * b.x; }
/// The square of the length. Targets round it differently, so it may only rule things out.
HWY_INLINE Floats rough_square(const Points& p) { return hn::MulAdd(p.x, p.x, p.y * p.y); }

/// Copies of the pointers stay in registers, whereas any vector store might change the originals.
struct PointArrays {
  const float *x_high, *x_low, *y_high, *y_low;

  PointArrays(const SplitPoints& points)
      : x_high(points.x_high.data()),
        x_low(points.x_low.data()),
        y_high(points.y_high.data()),
        y_low(points.y_low.data()) {}
};

/// The point that a query measures from.
struct Origin {
  SplitFloat x, y;

  explicit Origin(Vec2 point) : x(point.x), y(point.y) {}

  HWY_INLINE Points offsets(const PointArrays& points, std::size_t i) const {
    return {along(df, points.x_high + i, points.x_low + i, x),
            along(df, points.y_high + i, points.y_low + i, y)};
  }

  template <class D>
  HWY_INLINE static hn::Vec<D> along(D d, const float* high, const float* low, SplitFloat own) {
    return (hn::LoadU(d, high) - hn::Set(d, own.high)) + (hn::LoadU(d, low) - hn::Set(d, own.low));
  }
};

/// Calls `visit(begin, end)` for the runs of slots that may hold a piece within reach of a point.
/// Some may be empty.
template <class Visit>
HWY_INLINE void for_runs(const Layer& layer, Vec2 point, double reach, const Visit& visit) {
  if (const auto [begin, end] = layer.loose_slots(); begin != end) visit(begin, end);
  for (const Layer::Level& level : layer.levels()) {
    const Layer::Axis &rows = level.rows, &columns = level.columns;
    const double far = reach + level.largest;
    const std::uint64_t first_row = rows.of(point.y - far),
                        first_column = columns.of(point.x - far);
    const std::uint64_t end_row = std::min(rows.of(point.y + far) + 1, first_row + rows.stored);
    const std::uint64_t stored = columns.stored, row_mask = rows.mask;
    const std::uint64_t begin = first_column & columns.mask;
    const std::uint64_t end =
        begin + std::min(columns.of(point.x + far) - first_column + 1, stored);
    const std::uint32_t* const cells = level.cell_starts.data();
    for (std::uint64_t row = first_row; row < end_row; ++row) {
      const std::uint32_t* const starts = cells + (row & row_mask) * stored;
      visit(starts[begin], starts[std::min(end, stored)]);
      if (end > stored) [[unlikely]]
        visit(starts[0], starts[end - stored]);
    }
  }
}

/// A layer's arrays by slot, as copies of their pointers.
struct Slots {
  PointArrays centers;
  const float* radius;
  const std::int32_t *owner, *tags;

  explicit Slots(const Layer& layer)
      : centers(layer.centers),
        radius(layer.radius.data()),
        owner(layer.owner.data()),
        tags(layer.tags.data()) {}

  /// Radii that are sure to enclose the pieces from `i` on.
  HWY_INLINE Floats outer_radii(std::size_t i) const {
    return hn::Abs(hn::LoadU(df, radius + i)) * splat(static_cast<float>(rounding_growth));
  }

  /// Those from `i` to `end` that have none of the `skipped` tags, and aren't `ignored`'s.
  HWY_INLINE Mask pass(std::uint32_t i, std::uint32_t end, std::uint32_t skipped,
                       Index ignored) const {
    const auto wanted =
        hn::AndNot(hn::LoadU(di, owner + i) == splat_int(ignored),
                   hn::And(hn::LoadU(di, tags + i), splat_int(skipped)) == hn::Zero(di));
    return hn::And(hn::RebindMask(df, wanted), first_lanes(end - i));
  }
};

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
