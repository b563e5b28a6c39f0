#include "lanes.hpp"

#include <algorithm>
#include <bit>

#include "program.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "orca/lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <paddock/simd-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace crowd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

namespace {

constexpr hn::CappedTag<float, lane_count> d;
using Floats = hn::Vec<decltype(d)>;

constexpr float least_divisor = 1e-30F;     // stands in for 0, so that 0 / 0 gives 0
constexpr float excludes_nothing = -1e30F;  // as a half-plane's offset

HWY_INLINE Floats splat(float value) { return hn::Set(d, value); }

/// The least change of the relative velocity that leaves the velocity obstacle, of which the agent
/// takes half. For two that overlap, the obstacle is that of a single step.
HWY_INLINE void make_plane(const AgentLanes& lanes, NeighborLanes& other, std::size_t lane,
                           float horizon, float dt) {
  const auto at = [lane](const Lanes& values) HWY_ATTR { return hn::Load(d, &values[lane]); };
  const Floats x = at(other.x), y = at(other.y);
  const Floats vx = at(other.vx), vy = at(other.vy);
  const Floats radius = at(other.radius);
  const Floats square = x * x + y * y;
  const Floats leg_square = square - radius * radius;
  const auto apart = leg_square > splat(0);
  const Floats rate = hn::IfThenElse(apart, splat(1 / horizon), splat(1 / dt));

  // The obstacle is a cone cut off by a circle, and `w` is the velocity from that circle's centre.
  const Floats wx = vx - rate * x, wy = vy - rate * y;
  const Floats w_square = wx * wx + wy * wy;
  const Floats toward = wx * x + wy * y;
  const auto points_back = toward < splat(0);
  const auto between_legs = toward * toward > radius * radius * w_square;
  const auto on_leg = hn::AndNot(hn::And(points_back, between_legs), apart);

  const Floats root = hn::Sqrt(hn::IfThenElse(on_leg, leg_square, w_square));
  const Floats leg = hn::IfThenElse(x * wy - y * wx > splat(0), root, hn::Neg(root));
  const Floats scale =
      splat(1) / hn::Max(hn::IfThenElse(on_leg, square, root), splat(least_divisor));
  // Just at the middle of the obstacle, every way out is as short; it takes the one straight back.
  const auto centred = hn::AndNot(on_leg, w_square == splat(0));
  const Floats straight_back = hn::IfThenElse(x > splat(0), splat(-1), splat(1));
  const Floats usual_nx = hn::IfThenElse(on_leg, hn::Neg(y * leg + x * radius), wx) * scale;
  const Floats nx = hn::IfThenElse(centred, straight_back, usual_nx);
  const Floats ny = hn::IfThenElse(on_leg, x * leg - y * radius, wy) * scale;
  const Floats change = hn::IfThenElse(on_leg, hn::Neg(vx * nx + vy * ny), radius * rate - root);
  const Floats offset = nx * at(lanes.vx) + ny * at(lanes.vy) + splat(0.5F) * change;
  hn::Store(nx, d, &other.normal_x[lane]);
  hn::Store(ny, d, &other.normal_y[lane]);
  hn::Store(hn::IfThenElse(radius > splat(0), offset, splat(excludes_nothing)), d,
            &other.offset[lane]);
}

}  // namespace

// It is `optimize` of program.cpp, with masks for branches.
void solve_lanes(AgentLanes& lanes, std::span<NeighborLanes> neighbors, float horizon, float dt) {
  constexpr auto parallel = static_cast<float>(parallel_sine);
  for (std::size_t lane = 0; lane < lane_count; lane += hn::Lanes(d)) {
    const auto at = [lane](const Lanes& values) HWY_ATTR { return hn::Load(d, &values[lane]); };
    for (NeighborLanes& other : neighbors) make_plane(lanes, other, lane, horizon, dt);
    const Floats aim_x = at(lanes.best_x), aim_y = at(lanes.best_y), speed = at(lanes.speed);
    Floats x = aim_x, y = aim_y;
    auto failed = hn::FirstN(d, 0);
    for (std::size_t k = 0; k < neighbors.size(); ++k) {
      const Floats nx = at(neighbors[k].normal_x), ny = at(neighbors[k].normal_y);
      const Floats offset = at(neighbors[k].offset);
      const auto violated = hn::AndNot(failed, nx * x + ny * y < offset);
      if (hn::AllFalse(d, violated)) continue;
      const Floats shift = hn::IfThenElseZero(violated, offset);
      const Floats foot_x = shift * nx, foot_y = shift * ny;
      auto infeasible = hn::Abs(shift) > speed;
      Floats high = hn::Sqrt(hn::Max(speed * speed - shift * shift, splat(0)));
      Floats low = hn::Neg(high);
      for (const NeighborLanes& earlier : neighbors.first(k)) {
        const Floats slope = at(earlier.normal_x) * ny - at(earlier.normal_y) * nx;
        const Floats violation =
            at(earlier.offset) - (at(earlier.normal_x) * foot_x + at(earlier.normal_y) * foot_y);
        const Floats bound = violation / slope;
        low = hn::IfThenElse(slope > splat(parallel), hn::Max(low, bound), low);
        high = hn::IfThenElse(slope < splat(-parallel), hn::Min(high, bound), high);
        infeasible =
            hn::Or(infeasible, hn::And(hn::Abs(slope) <= splat(parallel), violation > splat(0)));
      }
      failed = hn::Or(failed, hn::And(violated, hn::Or(infeasible, low > high)));
      const Floats along = hn::Min(hn::Max(aim_x * ny - aim_y * nx, low), high);
      x = hn::IfThenElse(violated, foot_x + along * ny, x);
      y = hn::IfThenElse(violated, foot_y - along * nx, y);
    }
    hn::Store(x, d, &lanes.best_x[lane]);
    hn::Store(y, d, &lanes.best_y[lane]);
    hn::Store(hn::IfThenElseZero(failed, splat(1)), d, &lanes.failed[lane]);
  }
}

void select_nearest(std::span<Index> found, std::span<float> squares, std::size_t count) {
  constexpr std::size_t few = 64;  // up to here, comparing all pairs beats sorting
  const std::size_t size = found.size();
  if (size > few) {
    thread_local std::vector<std::pair<float, Index>> pairs;
    pairs.clear();
    for (std::size_t k = 0; k < size; ++k) pairs.emplace_back(squares[k], found[k]);
    std::ranges::partial_sort(pairs,
                              pairs.begin() + static_cast<std::ptrdiff_t>(std::min(count, size)));
    for (std::size_t k = 0; k < size; ++k) std::tie(squares[k], found[k]) = pairs[k];
    return;
  }
  // Each one's place is the number of those before it, which takes no branch to count.
  // The keys are the squares' bits, which are in the same order as floats that aren't negative.
  constexpr hn::RebindToSigned<decltype(d)> ints;
  alignas(64) std::array<std::int32_t, few> places, objects, keys;
  for (std::size_t k = 0; k < size; k += hn::Lanes(d)) {
    hn::Store(hn::BitCast(ints, hn::LoadU(d, squares.data() + k)), ints, &keys[k]);
    hn::Store(hn::LoadU(ints, reinterpret_cast<const std::int32_t*>(found.data() + k)), ints,
              &objects[k]);
  }
  for (std::size_t k = 0; k < size; k += hn::Lanes(d)) {
    const auto key = hn::Load(ints, &keys[k]), object = hn::Load(ints, &objects[k]);
    auto place = hn::Zero(ints);
    for (std::size_t other = 0; other < size; ++other) {
      // A true mask is -1. It takes one off the key of a lower index, which so wins a tie.
      const auto tie_break = hn::VecFromMask(ints, hn::Set(ints, objects[other]) < object);
      const auto is_before = hn::Set(ints, keys[other]) + tie_break < key;
      place = place - hn::VecFromMask(ints, is_before);
    }
    hn::Store(place, ints, &places[k]);
  }
  for (std::size_t k = 0; k < size; ++k) {
    found[static_cast<std::size_t>(places[k])] = static_cast<Index>(objects[k]);
    squares[static_cast<std::size_t>(places[k])] = std::bit_cast<float>(keys[k]);
  }
}

}  // namespace crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowd {

HWY_EXPORT(solve_lanes);
HWY_EXPORT(select_nearest);

void solve_lanes(AgentLanes& lanes, std::span<NeighborLanes> neighbors, float horizon, float dt) {
  HWY_DYNAMIC_DISPATCH(solve_lanes)(lanes, neighbors, horizon, dt);
}

void select_nearest(std::span<Index> found, std::span<float> squares, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(select_nearest)(found, squares, count);
}

}  // namespace crowd
#endif
