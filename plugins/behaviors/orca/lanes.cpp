#include "lanes.hpp"

#include <algorithm>
#include <bit>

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

HWY_INLINE Floats all(float value) { return hn::Set(d, value); }

/// The least change of the relative velocity that leaves the velocity obstacle, of which the agent
/// takes half. For two that overlap, the obstacle is that of a single step.
HWY_INLINE void make_plane(const Squad& squad, Encounters& other, std::size_t lane, float horizon,
                           float dt) {
  const auto at = [lane](const Lanes& values) HWY_ATTR { return hn::Load(d, &values[lane]); };
  const Floats x = at(other.x), y = at(other.y), vx = at(other.vx), vy = at(other.vy),
               radius = at(other.radius);
  const Floats square = x * x + y * y, leg_square = square - radius * radius;
  const auto apart = leg_square > all(0);
  const Floats rate = hn::IfThenElse(apart, all(1 / horizon), all(1 / dt));
  const Floats wx = vx - rate * x, wy = vy - rate * y, w_square = wx * wx + wy * wy,
               toward = wx * x + wy * y;
  const auto on_leg =
      hn::AndNot(hn::And(toward<all(0), toward * toward> radius * radius * w_square), apart);

  const Floats root = hn::Sqrt(hn::IfThenElse(on_leg, leg_square, w_square));
  const Floats leg = hn::IfThenElse(x * wy - y * wx > all(0), root, hn::Neg(root));
  const Floats scale = all(1) / hn::Max(hn::IfThenElse(on_leg, square, root), all(1e-30F));
  // Just at the middle of the obstacle, every way out is as short; it takes the one straight back.
  const auto centred = hn::AndNot(on_leg, w_square == all(0));
  const Floats nx =
      hn::IfThenElse(centred, hn::IfThenElse(x > all(0), all(-1), all(1)),
                     hn::IfThenElse(on_leg, hn::Neg(y * leg + x * radius), wx) * scale);
  const Floats ny = hn::IfThenElse(on_leg, x * leg - y * radius, wy) * scale;
  const Floats change = hn::IfThenElse(on_leg, hn::Neg(vx * nx + vy * ny), radius * rate - root);
  hn::Store(nx, d, &other.normal_x[lane]);
  hn::Store(ny, d, &other.normal_y[lane]);
  hn::Store(hn::IfThenElse(radius > all(0),
                           nx * at(squad.vx) + ny * at(squad.vy) + all(0.5F) * change, all(-1e30F)),
            d, &other.offset[lane]);
}

}  // namespace

// It is `optimize` of program.cpp, with masks for branches.
void solve_lanes(Squad& squad, std::span<Encounters> neighbors, float horizon, float dt) {
  for (std::size_t lane = 0; lane < lane_count; lane += hn::Lanes(d)) {
    const auto at = [lane](const Lanes& values) HWY_ATTR { return hn::Load(d, &values[lane]); };
    for (Encounters& other : neighbors) make_plane(squad, other, lane, horizon, dt);
    const Floats aim_x = at(squad.best_x), aim_y = at(squad.best_y), speed = at(squad.speed);
    Floats x = aim_x, y = aim_y;
    auto failed = hn::FirstN(d, 0);
    for (std::size_t k = 0; k < neighbors.size(); ++k) {
      const Floats nx = at(neighbors[k].normal_x), ny = at(neighbors[k].normal_y),
                   offset = at(neighbors[k].offset);
      const auto broken = hn::AndNot(failed, nx * x + ny * y < offset);
      if (hn::AllFalse(d, broken)) continue;
      const Floats shift = hn::IfThenElseZero(broken, offset), foot_x = shift * nx,
                   foot_y = shift * ny;
      auto stuck = hn::Abs(shift) > speed;
      Floats high = hn::Sqrt(hn::Max(speed * speed - shift * shift, all(0))), low = hn::Neg(high);
      for (const Encounters& earlier : neighbors.first(k)) {
        const Floats gain = at(earlier.normal_x) * ny - at(earlier.normal_y) * nx;
        const Floats lack = at(earlier.offset) -
                            (at(earlier.normal_x) * foot_x + at(earlier.normal_y) * foot_y),
                     bound = lack / gain;
        low = hn::IfThenElse(gain > all(1e-5F), hn::Max(low, bound), low);
        high = hn::IfThenElse(gain < all(-1e-5F), hn::Min(high, bound), high);
        stuck = hn::Or(stuck, hn::And(hn::Abs(gain) <= all(1e-5F), lack > all(0)));
      }
      failed = hn::Or(failed, hn::And(broken, hn::Or(stuck, low > high)));
      const Floats along = hn::Min(hn::Max(aim_x * ny - aim_y * nx, low), high);
      x = hn::IfThenElse(broken, foot_x + along * ny, x);
      y = hn::IfThenElse(broken, foot_y - along * nx, y);
    }
    hn::Store(x, d, &squad.best_x[lane]);
    hn::Store(y, d, &squad.best_y[lane]);
    hn::Store(hn::IfThenElseZero(failed, all(1)), d, &squad.failed[lane]);
  }
}

void select_nearest(std::span<Index> found, std::span<float> squares, std::size_t count) {
  constexpr std::size_t few = 64;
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
      // A mask is -1, so a tie goes to the lower index.
      place =
          place - hn::VecFromMask(
                      ints, hn::Set(ints, keys[other]) +
                                    hn::VecFromMask(ints, hn::Set(ints, objects[other]) < object) <
                                key);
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

void solve_lanes(Squad& squad, std::span<Encounters> neighbors, float horizon, float dt) {
  HWY_DYNAMIC_DISPATCH(solve_lanes)(squad, neighbors, horizon, dt);
}

void select_nearest(std::span<Index> found, std::span<float> squares, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(select_nearest)(found, squares, count);
}

}  // namespace crowd
#endif
