// Heads straight for the goal. It goes by what a model's commands mean, so it drives a stranger's
// too.
#include <paddock/sdk.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dash.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <paddock/simd-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace paddock::HWY_NAMESPACE {
namespace {

/// The fastest turn toward `error` from which the turn can still be braked in time.
template <class D, class V>
HWY_INLINE V turn_toward(D d, V error, V tolerance, V top_rate, V acce, V dt) {
  V rate = hn::Abs(top_rate);
  const auto limited = hn::And(acce > hn::Zero(d), acce < hn::Set(d, infinity));
  if (!hn::AllFalse(d, limited)) {
    const V brake = hn::IfThenElseZero(limited, acce), step = brake * dt;
    const V room = hn::Max(hn::Abs(error) - tolerance, hn::Zero(d));
    rate = hn::IfThenElse(
        limited, hn::Min(rate, hn::Sqrt(step * step + (brake + brake) * room) - step), rate);
  }
  return hn::IfThenZeroElse(error == hn::Zero(d), hn::CopySign(rate, error));
}

}  // namespace

void dash(const Agents& agents, Axis second, Axis third, double angle_tolerance) {
  for_lanes(agents.size, [&](auto d, std::size_t i) HWY_ATTR {
    const auto load = [&](std::span<const double> values)
                          HWY_ATTR { return hn::LoadU(d, &values[i]); };
    const auto command = [&](std::size_t k, auto when, auto value) HWY_ATTR {
      hn::StoreU(hn::IfThenElseZero(when, value), d, &agents.command[k][i]);
    };
    // Without a goal these are NaN, and every comparison below is false.
    const auto dx = load(agents.goal_x) - load(agents.x), dy = load(agents.goal_y) - load(agents.y);
    const auto distance = hn::Sqrt(dx * dx + dy * dy), threshold = load(agents.goal_threshold);
    const auto theta = load(agents.theta), cos = load(agents.cos), sin = load(agents.sin);
    const auto tolerance = hn::Set(d, angle_tolerance), dt = hn::Set(d, agents.dt);
    const auto scale = hn::Set(d, 1.0) / hn::Max(distance, hn::Set(d, 1e-300));
    const auto ahead = (dx * cos + dy * sin) * scale;
    const auto heading_error = [&]() HWY_ATTR {
      return wrap_angle(d, wrap_angle(d, atan2(d, dy, dx)) - theta);
    };

    if (second == Axis::leftward) {
      const auto away = distance > threshold;
      command(0, away, load(agents.vel_max[0]) * ahead);
      command(1, away, load(agents.vel_max[1]) * ((dy * cos - dx * sin) * scale));
      if (third != Axis::turn_rate) return;
      const auto error =
          hn::IfThenElse(away, heading_error(), wrap_angle(d, load(agents.goal_theta) - theta));
      const auto known = hn::Or(away, hn::Not(hn::IsNaN(load(agents.goal_theta))));
      command(2, hn::And(known, hn::Abs(error) > tolerance),
              turn_toward(d, error, tolerance, load(agents.vel_max[2]), load(agents.acce[2]), dt));
      return;
    }
    const auto away = distance >= threshold;
    const auto error = heading_error(), most = load(agents.vel_max[1]);
    const auto turning = hn::And(away, hn::Abs(error) >= tolerance);
    if (second == Axis::turn_rate) {
      command(0, away, load(agents.vel_max[0]) * ahead);
      command(1, turning, turn_toward(d, error, tolerance, most, load(agents.acce[1]), dt));
    } else {
      command(0, away, load(agents.vel_max[0]));
      command(1, turning, hn::Min(hn::Max(error, hn::Neg(most)), most));
    }
  });
}

}  // namespace paddock::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace paddock {
namespace {

HWY_EXPORT(dash);

struct Dash {
  double angle_tolerance = 0.1;
  Layout layout;
  bool knows_axes = false;

  static constexpr std::array params{
      param<&Dash::angle_tolerance>(
          "angle_tolerance", "The robot does not turn while its heading error is smaller than this")
          .in("rad")
          .at_least(0)};

  void build(Setup& setup) {
    layout = setup.layout();
    const Axis second = layout.command[1];
    knows_axes = layout.command[0] == Axis::forward &&
                 (second == Axis::turn_rate || second == Axis::leftward || second == Axis::steer);
    if (!knows_axes && !setup.can_steer()) {
      throw Error(
          "it can't drive this kinematics model, which needs a forward speed with a turn rate, "
          "leftward speed or steering as its command, or else a command_for hook",
          "name");
    }
  }

  void decide(const Agents& agents) const {
    if (knows_axes)
      return HWY_DYNAMIC_DISPATCH(dash)(agents, layout.command[1], layout.command[2],
                                        angle_tolerance);
    // The model's limits aren't speeds here, so ask for 1 m/s, easing off over the last metre.
    const std::span<double> vx = agents.world.scratch<double>(agents.size),
                            vy = agents.world.scratch<double>(agents.size);
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Vec2 way{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
      const Vec2 wanted =
          length(way) >= agents.goal_threshold[i] ? 1 / std::max(length(way), 1.0) * way : Vec2{};
      vx[i] = wanted.x;
      vy[i] = wanted.y;
    }
    agents.steer(vx, vy);
  }
};

}  // namespace
}  // namespace paddock

PADDOCK_EXPORT(paddock::behavior<paddock::Dash>("dash",
                                                "Heads straight for the goal, and avoids nothing")
                   .also_named("wander"))
#endif
