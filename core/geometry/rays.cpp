// The loop runs over shapes, not rays:
//   1. gather the pieces in range, as floats relative to the sensor;
//   2. bound the rays that each can meet, with a rough arctangent;
//   3. do the same for the edges that face the sensor;
//   4. intersect each disc and edge with just those blocks of rays, keeping the least range.
// Each stage takes the shapes of several sensors at once, so that its vectors are full and its
// loops long. Where much is in range, this goes outward ring by ring and skips what is hidden.
// Where a map has a list of the edges in sight, that takes the place of the map's pieces.
#include "geometry/rays.hpp"

#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/rays.cpp"
#include <hwy/foreach_target.h>

#include "geometry/ray_hits-inl.hpp"
#include "geometry/ray_jobs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {
namespace {

// A gathered piece is one integer: its sensor, a bit for the moving layer, and its slot above them.
constexpr std::uint32_t sensor_mask = 15, moving_bit = 16, slot_shift = 5;

struct Sensor {
  Origin origin{{}};
  const Layer* fixed = nullptr;
  std::uint32_t skipped = 0;
  Index ignored = nobody;
  float needed = 0;  // m; its longest range so far

  bool is_in_map = false;
  Sightlines::Tile* unlisted_tile = nullptr;  // where it stands, if that has no list yet
  std::uint32_t edges_tried = 0;
};

/// Consecutive edges that a sensor is to look at.
struct EdgeRun {
  const SplitEdges* edges = nullptr;
  std::uint32_t first = 0, count = 0, sensor = 0;
  Index owner = nobody;
  float most_facing = 0;  // infinity from inside a body, whence the back of an edge can be seen
};

struct Workspace {
  std::array<Sensor, lanes> sensors;
  alignas(64) std::array<float, lanes> heading_x{}, heading_y{};
  // By gathered piece.
  ByShape<float> x, y, radius;
  ByShape<std::int32_t> piece;
  ByShape<std::int32_t> chosen;  // the pieces whose edges are to be gathered
  Spans piece_spans;
  ByShape<EdgeRun> edge_runs;  // of the chosen
  // By gathered edge.
  ByShape<float> ax, ay, bx, by, slack;
  ByShape<std::int32_t> edge_owner;
  Spans edge_spans;

  JobList jobs;
};

template <bool WithHits>
class Scanner {
 public:
  Scanner(const RayQuery& query, Workspace& work)
      : query_(query), fan_(*query.fan), work_(work), scale_(fan_) {}

  void scan(std::size_t first, std::size_t count) {
    first_ = first;
    count_ = static_cast<std::uint32_t>(count);
    rows_ = {&fan_, query_.ranges[first].data(), WithHits ? query_.hits[first].data() : nullptr,
             static_cast<std::uint32_t>(query_.ranges.length)};
    fill_with_misses();
    const Layer* heaviest = query_.beside_cells;
    for (std::uint32_t s = 0; s < count_; ++s) {
      begin_sensor(s);
      if (work_.sensors[s].fixed == query_.fixed) heaviest = query_.fixed;
    }
    inner_ = 0;
    for (float outer = first_ring(*heaviest); cast_ring(outer); outer *= 2) inner_ = grown(outer);
    if (query_.map.sightlines != nullptr) charge_tiles();
  }

 private:
  static float grown(float distance) {
    return distance * static_cast<float>(coarse_growth) + static_cast<float>(coarse_margin);
  }

  /// Rings cost a few hundred nanoseconds each, which pays only if they can hide a lot.
  float first_ring(const Layer& fixed) const {
    constexpr double least_load_for_rings = 250, first_ring_load = 150;  // discs and edges
    const auto load = [&](double range) { return fixed.load(range) + query_.moving->load(range); };
    const float least = fan_.range / 256;  // each ring doubles, so this allows nine
    float ring = fan_.range;
    if (load(ring) <= least_load_for_rings) return ring;
    while (load(ring) > first_ring_load && ring > least) ring /= 2;
    return ring;
  }

  HWY_INLINE void fill_with_misses() const {
    float* const ranges = rows_.ranges;
    const std::size_t size = std::size_t{count_} * rows_.length;
    const Floats miss = splat(fan_.range);
    std::size_t i = 0;
    for (; i + 4 * lanes <= size; i += 4 * lanes) {
      for (std::size_t k = 0; k < 4; ++k) hn::StoreU(miss, df, ranges + i + k * lanes);
    }
    for (; i < size; i += block_rays)
      hn::StoreU(hn::Set(db, fan_.range), db, ranges + std::min(i, size - block_rays));
    if constexpr (WithHits) std::fill_n(rows_.hits, size, nobody);
  }

  HWY_INLINE void begin_sensor(std::uint32_t s) {
    const Viewpoint& view = query_.from[first_ + s];
    work_.sensors[s] = {.origin = Origin(view.position),
                        .fixed = query_.fixed,
                        .skipped = query_.skipped_tags | view.filter.skip,
                        .ignored = view.filter.ignore,
                        .needed = fan_.range};
    work_.heading_x[s] = static_cast<float>(view.heading.x);
    work_.heading_y[s] = static_cast<float>(view.heading.y);
    if (query_.map.grid != nullptr) look_at_map(s, view.position);
  }

  HWY_NOINLINE void look_at_map(std::uint32_t s, Vec2 position) {
    Sensor& sensor = work_.sensors[s];
    const RayQuery::Map& map = query_.map;
    if ((map.flags & sensor.skipped) != 0 || sensor.ignored == map.index) {
      sensor.fixed = query_.beside_cells;
      return;
    }
    sensor.is_in_map = is_occupied(*map.grid, position, coarse_margin);
    if (sensor.is_in_map || map.sightlines == nullptr) return;
    Sightlines::Tile* const tile = map.sightlines->tile_at(position);
    if (tile == nullptr) return;
    if (const Sightlines::EdgeList* const seen = tile->edges()) {
      sensor.fixed = query_.beside_cells;
      gather_edges(df, {&seen->edges, 0, seen->count, s, map.index});
    } else {
      sensor.unlisted_tile = tile;
    }
  }

  void charge_tiles() const {
    for (const Sensor& sensor : std::span(work_.sensors).first(count_)) {
      if (sensor.unlisted_tile != nullptr)
        query_.map.sightlines->charge(*sensor.unlisted_tile, sensor.edges_tried);
    }
  }

  /// Returns whether some ray goes on beyond it.
  bool cast_ring(float outer) {
    for (std::uint32_t s = 0; s < count_; ++s) {
      Sensor& sensor = work_.sensors[s];
      if (sensor.needed == 0) continue;
      const float reach = grown(std::min(outer, sensor.needed));
      gather_pieces(*sensor.fixed, s, 0, reach);
      gather_pieces(*query_.moving, s, moving_bit, reach);
    }
    cast_pieces();
    cast_edges();
    if (outer >= fan_.range) return false;
    bool goes_on = false;
    for (std::uint32_t s = 0; s < count_; ++s) {
      float& needed = work_.sensors[s].needed;
      if (needed > outer) needed = longest_range(s, 0, rows_.length);
      if (needed > outer) goes_on = true;
      else needed = 0;
    }
    return goes_on;
  }

  /// Of some rays of a sensor, and perhaps of a few beside them.
  HWY_INLINE float longest_range(std::uint32_t s, std::uint32_t first, std::uint32_t count) const {
    const float* const ranges = rows_.ranges + s * rows_.length;
    auto longest = hn::Zero(db);
    for (std::uint32_t ray = first; ray < first + count; ray += block_rays)
      longest = hn::Max(longest, hn::LoadU(db, ranges + std::min(ray, rows_.length - block_rays)));
    return hn::GetLane(hn::MaxOfLanes(db, longest));
  }

  /// Each lane's point, as its own sensor sees it.
  HWY_INLINE Points in_sensor_frame(const float* x, const float* y, Ints sensors) const {
    const auto places = hn::IndicesFromVec(df, sensors);
    const Points heading{hn::TableLookupLanes(hn::Load(df, work_.heading_x.data()), places),
                         hn::TableLookupLanes(hn::Load(df, work_.heading_y.data()), places)};
    const Points p{hn::Load(df, x), hn::Load(df, y)};
    return {dot(heading, p), cross(heading, p)};
  }

  const Layer& layer_of(std::uint32_t piece) const {
    return *((piece & moving_bit) != 0 ? query_.moving : work_.sensors[piece & sensor_mask].fixed);
  }

  HWY_INLINE void gather_pieces(const Layer& layer, std::uint32_t s, std::uint32_t layer_bit,
                                float reach) {
    Workspace& w = work_;
    // Copying the whole sensor would wait for every store before it, those that fill the ranges
    // too.
    const Origin origin = w.sensors[s].origin;
    const std::uint32_t skipped = w.sensors[s].skipped;
    const Index ignored = w.sensors[s].ignored;
    const Slots slots(layer);
    const float inner = inner_;
    const Ints numbers = hn::ShiftLeft<slot_shift>(lane_numbers()) + splat_int(s | layer_bit);
    std::size_t count = pieces_;
    const auto gather_run = [&](std::uint32_t begin, std::uint32_t end) PADDOCK_INLINED {
      for (std::uint32_t i = begin; i < end; i += lanes) {
        const Points center = origin.offsets(slots.centers, i);
        const Floats radius = hn::LoadU(df, slots.radius + i), square = rough_square(center);
        const auto within = [&](float distance) HWY_ATTR {
          const Floats limit = hn::MulAdd(
              hn::Abs(radius), splat(static_cast<float>(rounding_growth)), splat(distance));
          return square <= limit * limit;
        };
        Mask kept = hn::And(within(reach), slots.pass(i, end, skipped, ignored));
        if (inner > 0) kept = hn::AndNot(within(inner), kept);
        const Packer<FloatTag> pack(kept);
        pack.store(df, center.x, &w.x[count]);
        pack.store(df, center.y, &w.y[count]);
        pack.store(df, radius, &w.radius[count]);
        pack.store(di, numbers + splat_int(i << slot_shift), &w.piece[count]);
        count += pack.count;
        if (count >= shape_capacity) [[unlikely]] {
          pieces_ = static_cast<std::uint32_t>(std::exchange(count, 0));
          cast_pieces();
        }
      }
    };
    for_runs(layer, query_.from[first_ + s].position, reach, gather_run);
    pieces_ = static_cast<std::uint32_t>(count);
  }

  /// Casts at the gathered discs, and gathers the edges of the other pieces that are in view.
  HWY_NOINLINE void cast_pieces() {
    constexpr float least_tangent_square = 1e-20F;  // m²; keeps the quotient finite
    Workspace& w = work_;
    Spans& spans = w.piece_spans;
    const RayScale scale = scale_;
    const std::uint32_t pieces = std::exchange(pieces_, 0);
    std::uint32_t chosen = 0;
    for (std::uint32_t i = 0; i < pieces; i += lanes) {
      const Mask live = first_lanes(pieces - i);
      const Ints sensors = hn::And(hn::Load(di, &w.piece[i]), splat_int(lanes - 1));
      const Points center = in_sensor_frame(&w.x[i], &w.y[i], sensors);
      hn::Store(hn::IfThenElseZero(live, center.x), df, &w.x[i]);
      hn::Store(hn::IfThenElseZero(live, center.y), df, &w.y[i]);
      hn::Store(sensors, di, &spans.sensor[i]);
      const Floats radius = hn::Load(df, &w.radius[i]);
      const Floats size = hn::Abs(radius) * splat(static_cast<float>(coarse_growth));
      const Floats tangent_square = hn::NegMulAdd(size, size, rough_square(center));
      // The tangent of the half-angle bounds it; from inside, any ray may hit.
      const Floats tangent = size * hn::ApproximateReciprocalSqrt(
                                        hn::Max(tangent_square, splat(least_tangent_square)));
      const Floats half = hn::IfThenElse(tangent_square > splat(0),
                                         hn::Min(tangent, splat(half_turn / 2)), splat(half_turn));
      scale.find(rough_angle(center), half + splat(angle_margin), live, i, spans);
      const Packer<FloatTag> with_edges(hn::And(live, radius < splat(0)));
      with_edges.store(di, lane_numbers() + splat_int(i), &w.chosen[chosen]);
      chosen += with_edges.count;
    }
    if (inner_ > 0 || fan_.is_narrow) chosen = drop_unseen(chosen);
    gather_chosen_edges(chosen);
    cast_discs(pieces);
  }

  /// Keeps the chosen pieces that some ray still reaches, and returns their count.
  std::uint32_t drop_unseen(std::uint32_t chosen) {
    constexpr float rounding_shrink = 0.9999F;  // keeps a distance from being too long
    Workspace& w = work_;
    const Spans& spans = w.piece_spans;
    std::uint32_t kept = 0;
    for (std::uint32_t k = 0; k < chosen; ++k) {
      const auto i = static_cast<std::uint32_t>(w.chosen[k]);
      const auto s = static_cast<std::uint32_t>(spans.sensor[i]);
      w.chosen[kept] = w.chosen[k];  // it stays only if `kept` advances, which saves a branch
      const float square = (w.x[i] * w.x[i] + w.y[i] * w.y[i]) * rounding_shrink;
      bool is_reached = false;
      const auto test = [&](std::uint32_t first, std::uint32_t count) HWY_ATTR {
        const float reach = longest_range(s, first, count) + grown(std::abs(w.radius[i]));
        is_reached |= (count > 0) & (reach * reach >= square);
      };
      test(static_cast<std::uint32_t>(spans.first[i]), static_cast<std::uint32_t>(spans.count[i]));
      scale_.for_wrapped(spans, i, test);
      kept += is_reached ? 1U : 0U;
    }
    return kept;
  }

  HWY_INLINE void cast_discs(std::uint32_t pieces) {
    Workspace& w = work_;
    w.jobs.cast<WithHits>(
        w.piece_spans, pieces, scale_, rows_,
        [&](std::uint32_t i) HWY_ATTR { return hn::Load(df, &w.radius[i]) >= splat(0); },
        [&](const Points& way, const auto& of) HWY_ATTR {
          return range_to_disc(way, {of(w.x), of(w.y)}, of(w.radius));
        },
        [&](std::size_t i) HWY_ATTR {
          const auto piece = static_cast<std::uint32_t>(w.piece[i]);
          return layer_of(piece).owner[piece >> slot_shift];
        });
  }

  HWY_INLINE void gather_chosen_edges(std::uint32_t chosen) {
    Workspace& w = work_;
    for (std::uint32_t k = 0; k < chosen; ++k) {
      const auto i = static_cast<std::uint32_t>(w.chosen[k]);
      const auto number = static_cast<std::uint32_t>(w.piece[i]);
      const Layer& layer = layer_of(number);
      const Layer::Source& piece = layer.sources[layer.source[number >> slot_shift]];
      Sensor& sensor = w.sensors[number & sensor_mask];
      sensor.edges_tried += piece.edge_count;
      // `|` and `&` avoid branches.
      const bool is_inside =
          (w.x[i] * w.x[i] + w.y[i] * w.y[i] <= piece.inside_radius * piece.inside_radius) |
          (sensor.is_in_map & ((piece.tags & flag::map) != 0));
      w.edge_runs[k] = {&layer.edges,     piece.first_edge,
                        piece.edge_count, number & sensor_mask,
                        piece.owner,      is_inside ? std::numeric_limits<float>::infinity() : 0};
    }
    for (std::uint32_t k = 0; k < chosen; ++k) gather_edges(db, w.edge_runs[k]);
  }

  template <class D>
  HWY_INLINE void gather_edges(D d, const EdgeRun& run) {
    const hn::RebindToSigned<D> whole;
    constexpr std::uint32_t width = hn::MaxLanes(d);
    Workspace& w = work_;
    const Origin& origin = w.sensors[run.sensor].origin;
    const PointArrays starts = run.edges->starts, ends = run.edges->ends;
    for (std::uint32_t k = 0; k < run.count; k += width) {
      const std::size_t gathered = edges_, i = run.first + k;
      const auto ax = Origin::along(d, starts.x_high + i, starts.x_low + i, origin.x);
      const auto ay = Origin::along(d, starts.y_high + i, starts.y_low + i, origin.y);
      const auto bx = Origin::along(d, ends.x_high + i, ends.x_low + i, origin.x);
      const auto by = Origin::along(d, ends.y_high + i, ends.y_low + i, origin.y);
      const Packer<D> pack(hn::And(ax * by - ay * bx <= hn::Set(d, run.most_facing),
                                   hn::FirstN(d, std::min(run.count - k, width))));
      pack.store(d, ax, &w.ax[gathered]);
      pack.store(d, ay, &w.ay[gathered]);
      pack.store(d, bx, &w.bx[gathered]);
      pack.store(d, by, &w.by[gathered]);
      hn::StoreU(hn::Set(whole, static_cast<std::int32_t>(run.sensor)), whole,
                 &w.edge_spans.sensor[gathered]);
      if constexpr (WithHits)
        hn::StoreU(hn::Set(whole, static_cast<std::int32_t>(run.owner)), whole,
                   &w.edge_owner[gathered]);
      edges_ = static_cast<std::uint32_t>(gathered + pack.count);
      if (gathered + pack.count >= shape_capacity) [[unlikely]]
        cast_edges();
    }
  }

  HWY_NOINLINE void cast_edges() {
    constexpr float slack_per_metre = 4e-7F;  // a few units in a float's last place
    // One end is then a thousand times nearer than the other.
    constexpr float doubtful_square_ratio = 1e-6F;
    Workspace& w = work_;
    const RayScale scale = scale_;
    const std::uint32_t edges = std::exchange(edges_, 0);
    for (std::uint32_t i = 0; i < edges; i += lanes) {
      const Ints sensors = hn::Load(di, &w.edge_spans.sensor[i]);
      const Points p = in_sensor_frame(&w.ax[i], &w.ay[i], sensors);
      const Points q = in_sensor_frame(&w.bx[i], &w.by[i], sensors);
      const Floats p_square = dot(p, p), q_square = dot(q, q);
      const Floats far_square = hn::Max(p_square, q_square);
      const Mask swap = q_square < p_square;
      const Mask live = first_lanes(edges - i);

      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, q.x, p.x)), df, &w.ax[i]);
      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, q.y, p.y)), df, &w.ay[i]);
      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, p.x, q.x)), df, &w.bx[i]);
      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, p.y, q.y)), df, &w.by[i]);
      hn::Store(hn::Sqrt(far_square) * splat(slack_per_metre), df, &w.slack[i]);

      const Floats start = rough_angle(p),
                   half_sweep = wrapped(rough_angle(q) - start) * splat(0.5F);
      // With the sensor nearly on the edge, its side or its end's bearing is in doubt.
      const Mask doubtful =
          hn::Or(hn::Abs(half_sweep) > splat(half_turn / 2 - angle_margin),
                 hn::Min(p_square, q_square) <= far_square * splat(doubtful_square_ratio));
      const Floats half =
          hn::IfThenElse(doubtful, splat(half_turn), hn::Abs(half_sweep)) + splat(angle_margin);
      scale.find(start + half_sweep, half, live, i, w.edge_spans);
    }
    w.jobs.cast<WithHits>(
        w.edge_spans, edges, scale, rows_,
        [](std::uint32_t) HWY_ATTR { return first_lanes(lanes); },
        [&](const Points& way, const auto& of) HWY_ATTR {
          return range_to_edge(way, {of(w.ax), of(w.ay)}, {of(w.bx), of(w.by)}, of(w.slack));
        },
        [&](std::size_t i) HWY_ATTR { return w.edge_owner[i]; });
  }

  const RayQuery& query_;
  const Fan& fan_;
  Workspace& work_;
  RayScale scale_;

  RayRows rows_;
  std::size_t first_ = 0;    // of the viewpoints at hand
  std::uint32_t count_ = 0;  // of those
  float inner_ = 0;          // m; nearer pieces were in an earlier ring
  std::uint32_t pieces_ = 0, edges_ = 0;
};

template <bool WithHits>
void scan_all(const RayQuery& query, Workspace& work) {
  // Sensors are taken together as long as their ranges stay in the nearest cache.
  constexpr std::uint32_t cached_rays = 3000;
  const auto rays = static_cast<std::uint32_t>(query.ranges.length);
  const std::size_t count = query.from.size();
  const std::size_t at_once = count == 1 ? 1 : std::clamp(cached_rays / rays, 1U, lanes);
  Scanner<WithHits> scanner(query, work);
  for (std::size_t v = 0; v < count; v += at_once) scanner.scan(v, std::min(at_once, count - v));
}

}  // namespace

void cast_fans(const RayQuery& query) {
  thread_local const std::unique_ptr<Workspace> work = std::make_unique<Workspace>();
  if (query.hits.data != nullptr) scan_all<true>(query, *work);
  else scan_all<false>(query, *work);
}

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace paddock::core {

HWY_EXPORT(cast_fans);

namespace {

/// The kernel writes whole blocks of rays, into rows that follow each other without a gap.
template <class T>
bool suits_kernel(Table<T> table, std::size_t rays) {
  return table.data == nullptr ||
         (table.length == rays && table.stride == rays && rays >= Fan::least_row);
}

void cast_through_copies(const RayQuery& query) {
  const std::size_t rays = query.fan->count, length = std::max(rays, Fan::least_row);
  thread_local std::vector<float> ranges;
  thread_local std::vector<Index> hits;
  ranges.resize(query.from.size() * length);
  hits.resize(ranges.size());
  RayQuery padded = query;
  padded.ranges = {ranges.data(), query.from.size(), length, length};
  if (query.hits.data != nullptr) padded.hits = {hits.data(), query.from.size(), length, length};
  HWY_DYNAMIC_DISPATCH(cast_fans)(padded);
  for (std::size_t v = 0; v < query.from.size(); ++v) {
    std::copy_n(padded.ranges[v].data(), rays, query.ranges[v].data());
    if (query.hits.data != nullptr) std::copy_n(padded.hits[v].data(), rays, query.hits[v].data());
  }
}

}  // namespace

void cast_fans(const RayQuery& query) {
  const std::size_t rays = query.fan->count;
  if (suits_kernel(query.ranges, rays) && suits_kernel(query.hits, rays))
    HWY_DYNAMIC_DISPATCH(cast_fans)(query);
  else cast_through_copies(query);
}

}  // namespace paddock::core
#endif
