// The loop runs over shapes, not rays. For each viewpoint:
//   1. gather the pieces in range, as floats relative to the sensor;
//   2. bound the rays that each can meet, with a rough arctangent;
//   3. do the same for the edges that face the sensor;
//   4. intersect each disc and edge with just those blocks of rays, keeping the least range.
// Where there is much in range, this goes outward ring by ring and skips what is already hidden.
// Steps 1 to 3 only ever err by keeping too much, so the result depends on step 4 alone, which
// rounds alike on every target.
#include "geometry/rays.hpp"

#include <cstring>
#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/rays.cpp"
#include <hwy/foreach_target.h>

#include "geometry/offsets-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace paddock::core::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t capacity = 256;  // pieces or edges handled together
// A job is one integer: a block of rays in its low bits, and a shape's number above them.
constexpr std::uint32_t block_bits = 20, block_mask = (1 << block_bits) - 1;
// A gathered piece is one too: its slot, and in this bit which of the two layers it is in.
constexpr std::uint32_t layer_bit = 30;
constexpr float half_turn = static_cast<float>(pi);
constexpr float nearest_range = static_cast<float>(least_ray_range);
constexpr float angle_margin = 2e-3F;  // rad; `rough_angle` errs by up to 7e-4

template <class T>
struct alignas(64) Lanes : std::array<T, capacity + 2 * SplitPoints::padding> {};

/// For each of some shapes, the blocks of rays that it may meet.
struct Spans {
  Lanes<std::int32_t> first;  // the shape's number, and below it the first block
  Lanes<std::int32_t> count;
};

struct Workspace {
  // By gathered piece.
  Lanes<float> x, y, radius;
  Lanes<float> nearest;  // m; no part of it is nearer to the sensor
  Lanes<std::int32_t> slot, piece_blocks;
  Lanes<std::int32_t> chosen;  // the pieces whose edges are to be gathered
  // By gathered edge.
  Lanes<float> ax, ay, bx, by, slack;
  Lanes<std::int32_t> edge_owner;

  Spans disc_spans, edge_spans;
  std::array<std::int32_t, std::size_t{capacity + SplitPoints::padding + 1} * lanes> jobs;
  std::vector<Fan::Block> ranges, hits;
  std::vector<float> horizon;  // each block's longest range after the last ring, for two laps
};

HWY_INLINE Floats rough_angle(const Points& p) {
  // The odd polynomial of degree 5 that is nearest to atan(z), for z from 0 to 1.
  constexpr float c1 = 0.995354F, c3 = -0.288679F, c5 = 0.079331F;
  const Floats ax = hn::Abs(p.x), ay = hn::Abs(p.y);
  const Floats z = hn::Min(ax, ay) / hn::Max(hn::Max(ax, ay), splat(least_divisor));
  const Floats square = z * z;
  Floats angle = z * (splat(c1) + square * (splat(c3) + square * splat(c5)));
  angle = hn::IfThenElse(ay > ax, splat(half_turn / 2) - angle, angle);
  return hn::CopySignToAbs(hn::IfThenElse(p.x < splat(0), splat(half_turn) - angle, angle), p.y);
}

/// Into [-pi, pi], from at most one turn outside.
HWY_INLINE Floats wrapped(Floats angle) {
  return angle - hn::IfThenElseZero(hn::Abs(angle) > splat(half_turn),
                                    hn::CopySignToAbs(splat(2 * half_turn), angle));
}

template <bool WithHits>
class Scanner {
 public:
  Scanner(const RayQuery& query, Workspace& work)
      : query_(query),
        fan_(*query.fan),
        work_(work),
        blocks_(static_cast<std::uint32_t>((fan_.count + lanes - 1) / lanes)),
        ray_x_(fan_.x[0].values.data()),
        ray_y_(fan_.y[0].values.data()),
        ranges_(work.ranges[0].values.data()),
        hits_(work.hits[0].values.data()) {
    // Rings cost a few hundred nanoseconds each, which pays only if they can hide a lot.
    const auto load = [&](double range) {
      return query.layers[0]->load(range) + query.layers[1]->load(range);
    };
    constexpr double least_load_for_rings = 250, first_ring_load = 150;  // discs and edges
    const float least_ring = fan_.range / 256;  // each ring doubles, so this allows nine
    first_ring_ = fan_.range;
    if (load(first_ring_) > least_load_for_rings) {
      while (load(first_ring_) > first_ring_load && first_ring_ > least_ring) first_ring_ /= 2;
    }
  }

  void scan(std::size_t v) {
    view_ = query_.from[v];
    float* const out = query_.ranges[v].data();
    origin_ = Origin(view_.position);
    in_map_ = query_.grid->columns != 0 && is_occupied(*query_.grid, view_.position, coarse_margin);
    for (std::uint32_t i = 0; i < blocks_ * lanes; i += lanes) {
      // A large fleet's readings have left the cache by the next step; fetch them meanwhile.
      __builtin_prefetch(out + i, 1);
      hn::Store(splat(fan_.range), df, ranges_ + i);
      if constexpr (WithHits) hn::Store(hn::BitCast(df, splat_int(nobody)), df, hits_ + i);
    }
    float needed = fan_.range;
    inner_ = 0;
    for (float outer = first_ring_;; outer *= 2) {
      const float reach = std::min(outer, needed) * static_cast<float>(coarse_growth) +
                          static_cast<float>(coarse_margin);
      gather_pieces(0, reach);
      gather_pieces(1, reach);
      cast_pieces();
      cast_edges();
      if (outer >= needed) break;
      needed = update_horizon();
      if (outer >= needed) break;
      inner_ = reach;
    }
    copy_out(ranges_, out);
    if constexpr (WithHits) copy_out(hits_, query_.hits[v].data());
  }

 private:
  /// Notes the longest range in each block of rays, and returns the longest of all.
  float update_horizon() const {
    float* const horizon = work_.horizon.data();
    Floats longest = splat(0);
    for (std::uint32_t block = 0; block < blocks_; ++block) {
      const Floats own = hn::MaxOfLanes(df, hn::Load(df, ranges_ + block * lanes));
      const float range = hn::GetLane(own);
      horizon[block] = range;
      horizon[block + blocks_] = range;
      longest = hn::Max(longest, own);
    }
    return hn::GetLane(longest);
  }

  void copy_out(const float* from, void* to) const {
    std::memcpy(to, from, fan_.count * sizeof(float));
  }

  HWY_INLINE Points in_sensor_frame(const float* x, const float* y) const {
    const Points p{hn::Load(df, x), hn::Load(df, y)};
    const Points heading{splat(static_cast<float>(view_.heading.x)),
                         splat(static_cast<float>(view_.heading.y))};
    return {dot(heading, p), cross(heading, p)};
  }

  /// Finds the blocks of the rays within `half` of `middle`, for shapes `i` onward. It stores
  /// the first block of each, and returns their counts.
  HWY_INLINE Ints find_spans(Floats middle, Floats half, std::uint32_t i, Spans& spans) const {
    const Floats low = wrapped(middle - half), high = low + half + half;
    const Mask wraps = high > splat(half_turn);
    const auto rays = static_cast<float>(fan_.count);
    const Floats from =
        hn::Clamp(hn::Ceil((low - splat(fan_.first_angle)) * splat(fan_.rays_per_radian)), splat(0),
                  splat(rays));
    const Floats past =
        high - hn::IfThenElseZero(wraps, splat(2 * half_turn)) - splat(fan_.first_angle);
    Floats to =
        hn::Clamp(hn::Floor(past * splat(fan_.rays_per_radian)), splat(-1), splat(rays - 1));
    // A span that wraps runs on into a second lap of the blocks.
    const Floats lap = splat(static_cast<float>(blocks_ * lanes));
    const Floats start = hn::IfThenElse(from == splat(rays), lap, from);
    to = to + hn::IfThenElseZero(wraps, lap);
    constexpr int shift = std::countr_zero(lanes);
    const Ints first = hn::ShiftRight<shift>(hn::ConvertTo(di, start));
    const Ints count = hn::Min(hn::ShiftRight<shift>(hn::ConvertTo(di, to)) - first + splat_int(1),
                               splat_int(blocks_));
    hn::Store(hn::Or(hn::ShiftLeft<block_bits>(hn::Iota(di, 0) + splat_int(i)), first), di,
              &spans.first[i]);
    return hn::IfThenElseZero(hn::RebindMask(di, start <= to), count);
  }

  /// Calls `job(shape, ray)` for the first ray of each block of each span. Listing the jobs first
  /// takes out a loop whose length the processor could not predict.
  template <class Job>
  HWY_INLINE void for_blocks(const Spans& spans, std::uint32_t shapes, const Job& job) {
    const std::uint32_t blocks = blocks_;
    const auto run = [&](std::uint32_t packed) HWY_ATTR {
      const std::uint32_t block = packed & block_mask;
      job(packed >> block_bits, (block < blocks ? block : block - blocks) * lanes);
    };
    std::int32_t* const jobs = work_.jobs.data();
    std::uint32_t listed = 0;
    for (std::uint32_t i = 0; i < shapes; ++i) {
      const auto count = static_cast<std::uint32_t>(spans.count[i]);
      hn::StoreU(hn::Iota(di, 0) + hn::Set(di, spans.first[i]), di, jobs + listed);
      if (count <= lanes) [[likely]] {
        listed += count;
      } else {
        for (std::uint32_t k = 0; k < count; ++k)
          run(static_cast<std::uint32_t>(spans.first[i]) + k);
      }
    }
    for (std::uint32_t k = 0; k < listed; ++k) run(static_cast<std::uint32_t>(jobs[k]));
  }

  HWY_INLINE static void keep_nearest(float* ranges, float* hits, Mask hit, Floats range,
                                      std::int32_t owner) {
    const Floats old = hn::Load(df, ranges);
    hit = hn::And(hit, range > splat(nearest_range));
    hn::Store(hn::IfThenElse(hit, hn::Min(old, range), old), df, ranges);
    if constexpr (WithHits) {
      const Ints old_owner = hn::BitCast(di, hn::Load(df, hits)), new_owner = hn::Set(di, owner);
      const Mask wins =
          hn::Or(range < old, hn::And(range == old, hn::RebindMask(df, new_owner < old_owner)));
      hn::Store(hn::BitCast(df, hn::IfThenElse(hn::RebindMask(di, hn::And(hit, wins)), new_owner,
                                               old_owner)),
                df, hits);
    }
  }

  const Layer& layer_of(std::int32_t slot) const {
    return *query_.layers[static_cast<std::uint32_t>(slot) >> layer_bit];
  }
  static std::size_t slot_of(std::int32_t slot) {
    return static_cast<std::size_t>(slot & ((1 << layer_bit) - 1));
  }

  HWY_INLINE void gather_pieces(std::uint32_t which, float reach) {
    const Layer& layer = *query_.layers[which];
    const std::uint32_t skipped = query_.skipped_tags | view_.filter.skip;
    const Origin origin = origin_;
    const float inner = inner_;
    std::uint32_t begin = 0, end = 0, count = pieces_;
    for (Layer::Runs runs(layer, view_.position, reach); runs.next(begin, end);) {
      for (std::uint32_t i = begin; i < end; i += lanes) {
        const Points center = origin.offsets(layer.centers, i);
        const Floats radius = hn::LoadU(df, layer.radius.data() + i);
        const Floats size = hn::Abs(radius) * splat(static_cast<float>(rounding_growth));
        const Floats square = dot(center, center);
        const Floats far = size + splat(reach), near = size + splat(inner);
        Mask kept = hn::And(square <= far * far,
                            passes_filter(layer, i, end, skipped, view_.filter.ignore));
        if (inner > 0) kept = hn::And(kept, square > near * near);
        const Packer<FloatTag> pack(kept);
        pack.store(df, center.x, &work_.x[count]);
        pack.store(df, center.y, &work_.y[count]);
        pack.store(df, radius, &work_.radius[count]);
        pack.store(di, hn::Iota(di, 0) + splat_int(which << layer_bit | i), &work_.slot[count]);
        count += pack.count;
        if (count >= capacity) [[unlikely]] {
          pieces_ = count;
          count = 0;
          cast_pieces();
        }
      }
    }
    pieces_ = count;
  }

  /// Casts at the gathered discs, and gathers the edges of the other pieces that are in view.
  HWY_NOINLINE void cast_pieces() {
    constexpr float least_tangent_square = 1e-20F;  // m²; keeps the quotient finite
    constexpr float rounding_shrink = 0.9999F;      // keeps a distance from being too long
    Workspace& w = work_;
    const std::uint32_t pieces = std::exchange(pieces_, 0);
    std::uint32_t chosen = 0;
    for (std::uint32_t i = 0; i < pieces; i += lanes) {
      const Mask live = first_lanes(pieces - i);
      const Points center = in_sensor_frame(&w.x[i], &w.y[i]);
      hn::Store(hn::IfThenElseZero(live, center.x), df, &w.x[i]);
      hn::Store(hn::IfThenElseZero(live, center.y), df, &w.y[i]);
      const Floats radius = hn::Load(df, &w.radius[i]);
      const Floats size = hn::Abs(radius) * splat(static_cast<float>(coarse_growth));
      const Floats square = dot(center, center), tangent_square = square - size * size;
      // The tangent of the half-angle bounds it; from inside, any ray may hit.
      const Floats tangent = size / hn::Sqrt(hn::Max(tangent_square, splat(least_tangent_square)));
      const Floats half = hn::IfThenElse(tangent_square > splat(0),
                                         hn::Min(tangent, splat(half_turn / 2)), splat(half_turn));
      const Ints count =
          find_spans(rough_angle(center), half + splat(angle_margin), i, w.disc_spans);
      const auto has_edges = hn::RebindMask(di, radius < splat(0));
      hn::Store(hn::IfThenZeroElse(has_edges, count), di, &w.disc_spans.count[i]);
      const Mask in_view =
          hn::And(live, hn::RebindMask(df, hn::And(has_edges, count > hn::Zero(di))));
      const Packer<FloatTag> pack(in_view);
      pack.store(di, hn::Iota(di, 0) + splat_int(i), &w.chosen[chosen]);
      chosen += pack.count;
      if (inner_ > 0) {
        hn::Store(count, di, &w.piece_blocks[i]);
        hn::Store(hn::Sqrt(square) * splat(rounding_shrink) - size, df, &w.nearest[i]);
      }
    }
    if (inner_ > 0) chosen = drop_hidden(chosen);
    for (std::uint32_t k = 0; k < chosen; ++k)
      gather_edges(static_cast<std::uint32_t>(w.chosen[k]));
    cast_discs(pieces);
  }

  /// Keeps the chosen pieces that some ray still reaches, and returns their count.
  std::uint32_t drop_hidden(std::uint32_t chosen) {
    Workspace& w = work_;
    std::uint32_t kept = 0;
    for (std::uint32_t k = 0; k < chosen; ++k) {
      const auto i = static_cast<std::uint32_t>(w.chosen[k]);
      w.chosen[kept] = w.chosen[k];  // it stays only if `kept` advances, which saves a branch
      const float* horizon =
          &w.horizon[static_cast<std::uint32_t>(w.disc_spans.first[i]) & block_mask];
      const Floats nearest = splat(w.nearest[i]);
      auto left = static_cast<std::uint32_t>(w.piece_blocks[i]);
      Floats longest = splat(std::numeric_limits<float>::lowest());
      while (left > lanes) {
        longest = hn::Max(longest, hn::LoadU(df, horizon));
        left -= lanes;
        horizon += lanes;
      }
      const Mask reaches =
          hn::Or(longest >= nearest, hn::And(hn::LoadU(df, horizon) >= nearest, first_lanes(left)));
      kept += hn::AllFalse(df, reaches) ? 0U : 1U;
    }
    return kept;
  }

  HWY_INLINE void cast_discs(std::uint32_t pieces) {
    const Workspace& w = work_;
    const float *const ray_x = ray_x_, *const ray_y = ray_y_;
    float *const ranges = ranges_, *const hits = hits_;
    for_blocks(w.disc_spans, pieces, [&](std::uint32_t i, std::uint32_t ray) HWY_ATTR {
      const Points center{splat(w.x[i]), splat(w.y[i])};
      const Points way{hn::Load(df, ray_x + ray), hn::Load(df, ray_y + ray)};
      const Floats radius = splat(w.radius[i]), along = dot(center, way),
                   aside = cross(center, way);
      const Floats square = (radius - aside) * (radius + aside);
      const Floats half_chord = hn::Sqrt(hn::Abs(square));
      const Floats entry = along - half_chord;
      const Floats range = hn::IfThenElse(entry > splat(nearest_range), entry, along + half_chord);
      keep_nearest(ranges + ray, hits + ray, square >= splat(0), range,
                   WithHits ? layer_of(w.slot[i]).owner[slot_of(w.slot[i])] : 0);
    });
  }

  HWY_INLINE void gather_edges(std::uint32_t i) {
    Workspace& w = work_;
    const Layer& layer = layer_of(w.slot[i]);
    const Layer::Source& piece = layer.sources[layer.source[slot_of(w.slot[i])]];
    // Only from inside a body can the back of an edge be seen. `|` and `&` avoid branches.
    const bool inside =
        (w.x[i] * w.x[i] + w.y[i] * w.y[i] <= piece.inside_radius * piece.inside_radius) |
        (in_map_ & ((piece.tags & flag::map) != 0));
    const Floats most_facing = splat(inside ? std::numeric_limits<float>::infinity() : 0);
    std::uint32_t count = edges_;
    for (std::uint32_t k = 0; k < piece.edge_count; k += lanes) {
      const Points a = origin_.offsets(layer.edge_starts, piece.first_edge + k);
      const Points b = origin_.offsets(layer.edge_ends, piece.first_edge + k);
      const Mask kept = hn::And(cross(a, b) <= most_facing, first_lanes(piece.edge_count - k));
      const Packer<FloatTag> pack(kept);
      pack.store(df, a.x, &w.ax[count]);
      pack.store(df, a.y, &w.ay[count]);
      pack.store(df, b.x, &w.bx[count]);
      pack.store(df, b.y, &w.by[count]);
      if constexpr (WithHits) hn::StoreU(splat_int(piece.owner), di, &w.edge_owner[count]);
      count += pack.count;
    }
    edges_ = count;
    if (count >= capacity) [[unlikely]]
      cast_edges();
  }

  HWY_NOINLINE void cast_edges() {
    constexpr float slack_per_metre = 4e-7F;  // a few units in a float's last place
    constexpr float doubtful_square_ratio =
        1e-6F;  // one end is a thousand times nearer than the other
    Workspace& w = work_;
    const std::uint32_t edges = std::exchange(edges_, 0);
    for (std::uint32_t i = 0; i < edges; i += lanes) {
      const Points p = in_sensor_frame(&w.ax[i], &w.ay[i]), q = in_sensor_frame(&w.bx[i], &w.by[i]);
      const Floats p_square = dot(p, p), q_square = dot(q, q);
      const Floats far_square = hn::Max(p_square, q_square);
      // `a` becomes the nearer end, which is where a ray along the edge hits.
      const Mask live = first_lanes(edges - i), swap = q_square < p_square;
      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, q.x, p.x)), df, &w.ax[i]);
      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, q.y, p.y)), df, &w.ay[i]);
      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, p.x, q.x)), df, &w.bx[i]);
      hn::Store(hn::IfThenElseZero(live, hn::IfThenElse(swap, p.y, q.y)), df, &w.by[i]);
      // Edges are as thick as their rounding error, so that no ray slips through a joint.
      hn::Store(hn::Sqrt(far_square) * splat(slack_per_metre), df, &w.slack[i]);

      const Floats start = rough_angle(p),
                   half_sweep = wrapped(rough_angle(q) - start) * splat(0.5F);
      // With the sensor nearly on the edge, its side or its end's bearing is in doubt.
      const Mask doubtful =
          hn::Or(hn::Abs(half_sweep) > splat(half_turn / 2 - angle_margin),
                 hn::Min(p_square, q_square) <= far_square * splat(doubtful_square_ratio));
      const Floats half =
          hn::IfThenElse(doubtful, splat(half_turn), hn::Abs(half_sweep)) + splat(angle_margin);
      hn::Store(find_spans(wrapped(start + half_sweep), half, i, w.edge_spans), di,
                &w.edge_spans.count[i]);
    }

    const float *const ray_x = ray_x_, *const ray_y = ray_y_;
    float *const ranges = ranges_, *const hits = hits_;
    for_blocks(w.edge_spans, edges, [&](std::uint32_t i, std::uint32_t ray) HWY_ATTR {
      const Points a{splat(w.ax[i]), splat(w.ay[i])}, b{splat(w.bx[i]), splat(w.by[i])};
      const Points way{hn::Load(df, ray_x + ray), hn::Load(df, ray_y + ray)};
      const Floats side_a = cross(a, way), side_b = cross(b, way), slack = splat(w.slack[i]);
      const Mask hit =
          hn::And(hn::Min(side_a, side_b) <= slack, hn::Max(side_a, side_b) >= hn::Neg(slack));
      // Blending the ends' ranges stays between them, even for a ray that runs along the edge.
      const Floats off_a = hn::Max(hn::Abs(side_a) - slack, splat(0));
      const Floats share = off_a / hn::Max(off_a + hn::Abs(side_b), splat(least_divisor));
      const Floats along_a = dot(a, way);
      keep_nearest(ranges + ray, hits + ray, hit, along_a + share * (dot(b, way) - along_a),
                   w.edge_owner[i]);
    });
  }

  const RayQuery& query_;
  const Fan& fan_;
  Workspace& work_;
  std::uint32_t blocks_;
  const float *ray_x_, *ray_y_;
  float *ranges_, *hits_;  // `hits_` holds the bits of integers
  float first_ring_ = 0;

  Viewpoint view_;
  Origin origin_{{}};
  bool in_map_ = false;
  float inner_ = 0;  // m; nearer pieces were in an earlier ring
  std::uint32_t pieces_ = 0, edges_ = 0;
};

template <bool WithHits>
void scan_all(const RayQuery& query, Workspace& work) {
  Scanner<WithHits> scanner(query, work);
  for (std::size_t v = 0; v < query.from.size(); ++v) scanner.scan(v);
}

}  // namespace

void cast_fans(const RayQuery& query) {
  thread_local const std::unique_ptr<Workspace> memory = std::make_unique<Workspace>();
  Workspace& work = *memory;
  if (work.ranges.size() < query.fan->x.size()) {
    work.ranges.resize(query.fan->x.size());
    work.hits.resize(query.fan->x.size());
    work.horizon.resize(2 * work.ranges.size() * SplitPoints::padding / lanes + 2 * lanes);
  }
  if (query.hits.data != nullptr) scan_all<true>(query, work);
  else scan_all<false>(query, work);
}

}  // namespace paddock::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace paddock::core {

HWY_EXPORT(cast_fans);

void cast_fans(const RayQuery& query) { HWY_DYNAMIC_DISPATCH(cast_fans)(query); }

}  // namespace paddock::core
#endif
