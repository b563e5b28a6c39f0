// A job tests one shape against a block of rays. Listing the jobs first takes out a loop whose
// length the processor could not predict.

// Highway compiles a file once for each target, so this guard toggles.
#if defined(PADDOCK_RAY_JOBS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef PADDOCK_RAY_JOBS_INL_HPP
#undef PADDOCK_RAY_JOBS_INL_HPP
#else
#define PADDOCK_RAY_JOBS_INL_HPP
#endif

#include "geometry/ray_spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {

inline constexpr std::uint32_t block_rays = block_lanes, jobs_at_once = lanes / block_rays;
static_assert(block_rays <= Fan::least_row);

/// What some sensors read, end to end.
struct RayRows {
  const Fan* fan = nullptr;
  float* ranges = nullptr;
  Index* hits = nullptr;
  std::uint32_t length = 0;
};

/// A vector of the blocks `block(0)` and, if there is room, `block(1)`.
template <class D = FloatTag, class Get>
HWY_INLINE Floats joined(const Get& block) {
  if constexpr (hn::MaxLanes(D()) == block_rays) return block(0);
  else return Combine(D(), block(1), block(0));
}

/// The reverse: calls `take(n, block)`.
template <class V, class Take>
HWY_INLINE void for_blocks(V values, const Take& take) {
  if constexpr (sizeof(V) == sizeof(Block)) {
    take(0, values);
  } else {
    take(0, LowerHalf(db, values));
    take(1, UpperHalf(db, values));
  }
}

/// Of two objects at one range, the first wins.
HWY_INLINE void keep_owner(Block range, Block old, std::int32_t owner, Index* hits) {
  const hn::RebindToSigned<BlockTag> whole;
  auto* const owners = reinterpret_cast<std::int32_t*>(hits);
  const auto old_owner = hn::LoadU(whole, owners), new_owner = hn::Set(whole, owner);
  const auto wins =
      hn::Or(range < old, hn::And(range == old, hn::RebindMask(db, new_owner < old_owner)));
  hn::StoreU(hn::IfThenElse(hn::RebindMask(whole, wins), new_owner, old_owner), whole, owners);
}

class JobList {
 public:
  /// Lowers the ranges to those of some shapes. `is_wanted(i)` picks among the shapes from `i` on.
  /// `range_to(way, of)` gives the ranges along `way`, where `of(array)` is the shape's value.
  template <bool WithHits, class IsWanted, class RangeTo, class Owner>
  HWY_INLINE void cast(const Spans& spans, std::uint32_t shapes, const RayScale& scale,
                       const RayRows& rows, const IsWanted& is_wanted, const RangeTo& range_to,
                       const Owner& owner_of) {
    std::size_t listed = 0, long_spans = 0;
    for (std::uint32_t i = 0; i < shapes; i += lanes) {
      const Mask wanted = is_wanted(i);
      const Ints count =
          hn::IfThenElseZero(hn::RebindMask(di, wanted), hn::Load(di, &spans.count[i]));
      const Ints shape = lane_numbers() + splat_int(i);
      const Ints first = hn::ShiftLeft<shape_shift>(shape) +
                         hn::ShiftLeft<sensor_shift>(hn::Load(di, &spans.sensor[i])) +
                         hn::Load(di, &spans.first[i]);
      for (std::uint32_t ray = 0; ray < short_span; ray += block_rays) {
        const Packer<IntTag> pack(count > splat_int(ray));
        pack.store(di, first + splat_int(ray), &jobs_[listed]);
        listed += pack.count;
      }
      const Mask is_long = hn::RebindMask(df, count > splat_int(short_span));
      const Packer<FloatTag> pack(hn::Or(is_long, hn::And(wanted, scale.wraps(spans, i))));
      pack.store(di, shape, &long_spans_[long_spans]);
      long_spans += pack.count;
    }

    const auto run = [&](std::size_t count)
                         HWY_ATTR { run_listed<WithHits>(count, rows, range_to, owner_of); };
    for (std::size_t n = 0; n < long_spans; ++n) {
      const auto i = static_cast<std::uint32_t>(long_spans_[n]);
      const std::uint32_t owner = i << shape_shift | static_cast<std::uint32_t>(spans.sensor[i])
                                                         << sensor_shift;
      const auto add = [&](std::uint32_t first, std::uint32_t count) HWY_ATTR {
        for (std::uint32_t done = 0; done < count; done += lanes * block_rays) {
          if (listed >= capacity) [[unlikely]]
            run(std::exchange(listed, 0));
          const Ints steps = hn::ShiftLeft<std::countr_zero(block_rays)>(lane_numbers());
          hn::StoreU(steps + splat_int(owner + first + done), di, &jobs_[listed]);
          listed += std::min((count - done + block_rays - 1) / block_rays, lanes);
        }
      };
      const auto count = static_cast<std::uint32_t>(spans.count[i]);
      add(static_cast<std::uint32_t>(spans.first[i]) + short_span,
          count - std::min(count, short_span));
      scale.for_wrapped(spans, i, add);
    }
    run(listed);
  }

 private:
  // A job is one integer. From the lowest bit on, it holds the first ray, the sensor and the shape.
  static constexpr int sensor_shift = 17, shape_shift = 21;
  /// The first rays of all spans are listed a vector of shapes at a time.
  static constexpr std::uint32_t short_span = 3 * block_rays;
  static constexpr std::size_t capacity = 3 * (shape_capacity + SplitPoints::padding);
  struct alignas(64) ByJob : std::array<std::int32_t, capacity + 2 * SplitPoints::padding> {};

  template <bool WithHits, class RangeTo, class Owner>
  HWY_NOINLINE void run_listed(std::size_t listed, const RayRows rows, const RangeTo range_to,
                               const Owner owner_of) {
    if (listed == 0) return;
    // A job may be done twice, as the last one is if it has no partner.
    const Ints last_job = hn::Set(di, jobs_[listed - 1]);
    for (std::size_t k = 0; k < listed; k += lanes) {
      const Ints jobs =
          hn::IfThenElse(hn::RebindMask(di, first_lanes(static_cast<std::uint32_t>(listed - k))),
                         hn::Load(di, &jobs_[k]), last_job);
      const Ints ray = hn::Min(hn::And(jobs, splat_int((1 << sensor_shift) - 1)),
                               splat_int(rows.length - block_rays));
      const Ints sensor = hn::And(hn::ShiftRight<sensor_shift>(jobs), splat_int(lanes - 1));
      hn::Store(ray, di, &rays_[k]);
      hn::Store(sensor * splat_int(rows.length) + ray, di, &places_[k]);
      hn::Store(hn::ShiftRight<shape_shift>(jobs), di, &shapes_[k]);
    }
    const float *const ray_x = rows.fan->x.data(), *const ray_y = rows.fan->y.data();
    for (std::size_t k = 0; k < listed; k += jobs_at_once) {
      const auto at = [&](const ByJob& values, std::size_t n) {
        return static_cast<std::size_t>(values[k + n]);
      };
      const auto way = [&](const float* part) HWY_ATTR {
        return joined([&](std::size_t n) HWY_ATTR { return hn::LoadU(db, part + at(rays_, n)); });
      };
      const auto of = [&](const ByShape<float>& values) HWY_ATTR {
        return joined([&](std::size_t n) HWY_ATTR { return hn::Set(db, values[at(shapes_, n)]); });
      };
      for_blocks(range_to(Points{way(ray_x), way(ray_y)}, of),
                 [&](std::size_t n, Block range) HWY_ATTR {
                   float* const ranges = rows.ranges + at(places_, n);
                   const Block old = hn::LoadU(db, ranges);
                   if constexpr (WithHits)
                     keep_owner(range, old, owner_of(at(shapes_, n)), rows.hits + at(places_, n));
                   hn::StoreU(hn::Min(old, range), db, ranges);
                 });
    }
  }

  ByJob jobs_;
  ByJob shapes_, rays_, places_;  // the same taken apart; a place is among the rows
  ByShape<std::int32_t> long_spans_;
};

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
