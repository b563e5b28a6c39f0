#include "geometry/crowding.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/crowding.cpp"
#include <hwy/foreach_target.h>

#include "geometry/offsets-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {
namespace {

constexpr auto growth = static_cast<float>(coarse_growth);
// Taking a float for a coordinate loses far less than this share of it.
constexpr float float_loss = 0x1p-21F;

template <class T>
struct alignas(64) ByLane : std::array<T, lanes> {};

/// Circles round a vector of bodies. Where it is in doubt, it takes a circle to meet something.
struct Circles {
  ByLane<float> x, y, radius;
  ByLane<std::int32_t> owner;

  /// A bit for each of the `wanted` that may meet a piece of the layer.
  HWY_INLINE std::uint32_t meet(const Layer& layer, std::uint32_t wanted) const {
    const Slots slots(layer);
    std::uint32_t met = 0;
    const auto [begin, end] = layer.loose_slots();
    for (std::uint32_t first = begin; first < end; first += block_lanes)
      met |= meet_blocks(slots, splat_int(first), wanted);
    for (const Layer::Level& level : layer.levels()) met |= meet_level(slots, level, wanted);
    return met & wanted;
  }

 private:
  /// Each is tried against a block of slots. Those beyond its run hold other pieces, or zeros.
  HWY_INLINE std::uint32_t meet_blocks(const Slots& slots, Ints first_slots,
                                       std::uint32_t wanted) const {
    const hn::RebindToSigned<decltype(db)> whole;
    ByLane<std::int32_t> first;
    hn::Store(first_slots, di, first.data());
    std::uint32_t met = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
      const auto k = static_cast<std::size_t>(std::countr_zero(wanted));
      const std::int32_t i = first[k];
      const auto dx = hn::LoadU(db, slots.centers.x_high + i) - hn::Set(db, x[k]);
      const auto dy = hn::LoadU(db, slots.centers.y_high + i) - hn::Set(db, y[k]);
      const auto limit = hn::MulAdd(hn::Abs(hn::LoadU(db, slots.radius + i)), hn::Set(db, growth),
                                    hn::Set(db, radius[k]));
      const auto is_own =
          hn::RebindMask(db, hn::LoadU(whole, slots.owner + i) == hn::Set(whole, owner[k]));
      const auto meets = hn::AndNot(is_own, hn::MulAdd(dx, dx, dy * dy) <= limit * limit);
      met |= static_cast<std::uint32_t>(!hn::AllFalse(db, meets)) << k;
    }
    return met;
  }

  struct Cells {
    Ints first, more;
  };

  /// Those that each circle reaches.
  HWY_INLINE Cells cells_along(const Layer::Axis& axis, const ByLane<float>& places,
                               double largest) const {
    const auto origin = static_cast<float>(axis.origin), last = static_cast<float>(axis.last);
    const Floats place = hn::Load(df, places.data()) - splat(origin);
    const Floats far = hn::Load(df, radius.data()) +
                       splat(static_cast<float>(largest) * growth + std::abs(origin) * float_loss);
    const auto cell = [&](Floats offset) HWY_ATTR {
      const Floats cells = offset * splat(static_cast<float>(axis.cells_per_metre));
      return hn::Min(hn::ConvertTo(di, hn::Clamp(cells, splat(0), splat(2 * last))),
                     splat_int(static_cast<std::uint32_t>(axis.last)));
    };
    const Ints first = cell(place - far);
    return {first, cell(place + far) - first};
  }

  HWY_INLINE std::uint32_t meet_level(const Slots& slots, const Layer::Level& level,
                                      std::uint32_t wanted) const {
    constexpr double most_cells = 1 << 29;  // along an axis, for 32 bits to number them
    if (std::max(level.rows.last, level.columns.last) > most_cells) return wanted;
    const auto narrow = [](std::uint64_t value)
                            HWY_ATTR { return splat_int(static_cast<std::uint32_t>(value)); };
    const auto bits = [](auto mask) HWY_ATTR { return bits_of(hn::RebindMask(df, mask)); };
    const auto [row, more_rows] = cells_along(level.rows, y, level.largest);
    const auto [column, more_columns] = cells_along(level.columns, x, level.largest);
    const Ints one = splat_int(1), stored = narrow(level.columns.stored);
    const Ints begin = hn::And(column, narrow(level.columns.mask)),
               end = begin + more_columns + one;
    std::uint32_t met = bits(more_rows > one) | bits(end > stored);

    const auto* const starts = reinterpret_cast<const std::int32_t*>(level.cell_starts.data());
    const auto meet_row = [&](Ints rows, std::uint32_t some) HWY_ATTR {
      const Ints cells = hn::And(rows, narrow(level.rows.mask)) * stored;
      const Ints first = hn::GatherIndex(di, starts, cells + begin);
      const Ints count = hn::GatherIndex(di, starts, cells + hn::Min(end, stored)) - first;
      return (some & bits(count > splat_int(block_lanes))) |
             meet_blocks(slots, first, some & bits(count > hn::Zero(di)));
    };
    met |= meet_row(row, wanted);
    return met | meet_row(row + more_rows, wanted & bits(more_rows > hn::Zero(di)));
  }
};

}  // namespace

std::size_t find_crowded(const Scene& scene, std::size_t first_slot, double travel,
                         std::span<Crowded> found) {
  const StaticScene& still = *scene.static_scene();
  const Layer& fixed = still.beside_cells ? *still.beside_cells : still.layer;
  const MapCells* const map = still.beside_cells ? scene.figure(still.map).map_cells() : nullptr;
  const Slots own(scene.moving());
  const Floats way = splat(static_cast<float>(travel) * growth);
  const auto end = static_cast<std::uint32_t>(first_slot + found.size());
  std::size_t count = 0;
  for (auto i = static_cast<std::uint32_t>(first_slot); i < end; i += lanes) {
    const Ints tags =
        hn::And(hn::LoadU(di, own.tags + i), splat_int(tag::whole | flag::unobstructed));
    const std::uint32_t wanted =
        bits_of(hn::And(hn::RebindMask(df, tags == splat_int(tag::whole)), first_lanes(end - i)));
    const Floats x = hn::LoadU(df, own.centers.x_high + i),
                 y = hn::LoadU(df, own.centers.y_high + i);
    const Floats radius = hn::Abs(hn::LoadU(df, own.radius + i)) * splat(growth) +
                          (hn::Abs(x) + hn::Abs(y)) * splat(float_loss) +
                          splat(static_cast<float>(coarse_margin));
    Circles circles;
    hn::Store(x, df, circles.x.data());
    hn::Store(y, df, circles.y.data());
    hn::Store(hn::LoadU(di, own.owner + i), di, circles.owner.data());

    hn::Store(radius + way + way, df, circles.radius.data());
    const std::uint32_t by_moving =
        scene.bodies().moving > 1 ? circles.meet(scene.moving(), wanted) : 0;
    hn::Store(radius + way, df, circles.radius.data());
    std::uint32_t by_fixed = circles.meet(fixed, wanted);
    for (std::uint32_t rest = map != nullptr ? wanted : 0; rest != 0; rest &= rest - 1) {
      const auto k = static_cast<std::size_t>(std::countr_zero(rest));
      const CellBox near = map->scale.cells({circles.x[k], circles.y[k]}, circles.radius[k]);
      by_fixed |= static_cast<std::uint32_t>(map->rows.any(near)) << k;
    }

    for (std::uint32_t rest = by_moving | by_fixed; rest != 0; rest &= rest - 1) {
      const auto k = static_cast<std::size_t>(std::countr_zero(rest));
      found[count] = {static_cast<Index>(circles.owner[k]), (by_moving >> k & 1) != 0,
                      (by_fixed >> k & 1) != 0};
      ++count;
    }
  }
  return count;
}

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace paddock::core {

HWY_EXPORT(find_crowded);

std::size_t find_crowded(const Scene& scene, std::size_t first_slot, double travel,
                         std::span<Crowded> found) {
  return HWY_DYNAMIC_DISPATCH(find_crowded)(scene, first_slot, travel, found);
}

}  // namespace paddock::core
#endif
