#include "avoidance.hpp"

#include <algorithm>

#include "../../systems/pause/pause_keys.hpp"
#include "bypass.hpp"

namespace crowd {

void Avoidance::build(Setup& setup, bool needs_goal) {
  const Layout& layout = setup.layout();
  group_ = setup.group();
  needs_goal_ = needs_goal;
  slides_ = layout.command[0] == Axis::forward && layout.command[1] == Axis::leftward;
  turns_in_place_ = layout.command[0] == Axis::forward && layout.command[1] == Axis::turn_rate;
  if (!slides_ && !turns_in_place_ && !setup.can_steer()) {
    throw Error("it can't drive this kinematics model, which has no command_for hook", "name");
  }
  recovery_.build(setup, turns_in_place_);
  if (!slides_ && !turns_in_place_) planned_ = setup.state<double>("planned", 2);
  blocked_ = setup.state<double>("blocked", blocked_slots);
  brakes_.build(setup, needs_goal);
}

void Avoidance::begin(const Agents& agents) {
  // A behavior that hands its objects on gives them goals of its own making.
  is_guided_ = agents.goal_x.data() != agents.world.bodies().goal_x.data() + agents.first_index;
  now_ = agents.world.clock().time;
  if (revision_ != agents.world.revision()) {
    const ChannelData* const paused = agents.world.channel(PauseKeys::channel);
    const bool suits = paused != nullptr && paused->scalar == Scalar::u8 && paused->width == 1 &&
                       paused->role != ChannelData::Role::shared;
    paused_ = Channel<std::uint8_t>(suits ? paused : nullptr);
    revision_ = agents.world.revision();
  }
  brakes_.observe(agents);
}

Vec2 Avoidance::heading_to_goal(const Agents& agents, std::size_t i) {
  const Vec2 way{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
  const double distance = length(way);
  const bool is_away = distance >= agents.goal_threshold[i] && distance > 0;
  return is_away ? Vec2{way.x / distance, way.y / distance} : Vec2{};
}

Vec2 Avoidance::scaled_by_limits(const Agents& agents, std::size_t i) const {
  const Vec2 way = heading_to_goal(agents, i);
  const double second = agents.vel_max[slides_ || turns_in_place_ ? 1 : 0][i];
  return {std::min(agents.vel_max[0][i], unlimited_speed) * way.x,
          std::min(second, unlimited_speed) * way.y};
}

void Avoidance::note_blocked(std::size_t i) const {
  blocked_[i][blocked_until] = now_ + StallRecovery::patience;
}

Vec2 Avoidance::adjust_preferred(const Agents& agents, std::size_t i, Vec2 preferred,
                                 double free_speed) const {
  const bool unsticks = unstick.value_or(is_guided_);
  if (paused_ && paused_[agents.first_index + i][0] != 0) preferred = {};
  if (preferred == Vec2{} || !(free_speed > 0)) {
    recovery_.clear(i);
    return preferred;
  }
  // A step that is longer than the goal is wide might jump over it for ever.
  // The widths are a little off 2 and 1, so that rounding never decides for round figures.
  constexpr double goal_width = 2.001, goal_half_width = 0.999;  // in goal thresholds
  if (const double step = free_speed * agents.dt; step > goal_width * agents.goal_threshold[i]) {
    const double distance =
        length({agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]});
    if (distance + goal_half_width * agents.goal_threshold[i] < step)
      return distance / (agents.dt * length(preferred)) * preferred;
  }
  if (unsticks && !slides_) {
    if (const double slow = recovery_.orbit_speed_limit(agents, i); slow < free_speed) {
      preferred = slow / length(preferred) * preferred;
      free_speed = slow;
    }
  }
  if (parked().may_be_any()) {
    preferred = bypass_parked(agents, i, group_, parked(), preferred, blocked_[i][passing_side]);
    if (blocked_[i][passing_side] != 0) note_blocked(i);
  }
  // An agent that was kept from ramming something has left the published method already.
  if (unsticks || now_ < blocked_[i][blocked_until]) {
    preferred = recovery_.keep_right(agents, i, preferred, free_speed);
    if (recovery_.is_on_detour(i)) note_blocked(i);
  }
  return preferred;
}

double Avoidance::turn_rate(const Agents& agents, std::size_t i, Vec2 velocity,
                            const Turning& turning) {
  const double error = wrap_angle(agents.theta[i] - std::atan2(velocity.y, velocity.x));
  if (std::abs(error) < turning.tolerance) return 0;
  return std::max(std::min(-error / turning.time, turning.top_rate), -turning.top_rate);
}

void Avoidance::command(const Agents& agents, std::size_t i, Vec2 velocity,
                        const Turning& turning) const {
  const Vec2 own = unrotate(velocity, {agents.cos[i], agents.sin[i]});
  if (slides_) {
    agents.command[0][i] = own.x;
    agents.command[1][i] = own.y;
  } else if (!turns_in_place_) {
    planned_[i][0] = velocity.x;
    planned_[i][1] = velocity.y;
  } else if (length(velocity) > least_speed) {
    agents.command[0][i] = std::max(own.x, 0.0);
    agents.command[1][i] = turn_rate(agents, i, velocity, turning);
  }
}

void Avoidance::finish(const Agents& agents, std::span<const double> room) const {
  const std::size_t count = planned_ ? agents.size : 0;
  const std::span<double> vx = agents.world.scratch<double>(count);
  const std::span<double> vy = agents.world.scratch<double>(count);
  for (std::size_t i = 0; i < count; ++i) {
    vx[i] = planned_[i][0];
    vy[i] = planned_[i][1];
  }
  if (planned_ && brakes_.act_on_commands()) agents.steer(vx, vy);
  brakes_.apply(agents, vx, vy, {.movers = brakes.value_or(is_guided_), .room = room},
                [&](std::size_t i) { note_blocked(i); });
}

}  // namespace crowd
