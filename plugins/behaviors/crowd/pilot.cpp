#include "pilot.hpp"

#include <algorithm>

#include "bypass.hpp"

namespace crowd {
namespace {

constexpr double patience = 4;  // s without progress that make a standstill

}  // namespace

void Pilot::build(Setup& setup, bool needs_goal) {
  const Layout& layout = setup.layout();
  group_ = setup.group();
  slides_ = layout.command[0] == Axis::forward && layout.command[1] == Axis::leftward;
  turns_in_place_ = layout.command[0] == Axis::forward && layout.command[1] == Axis::turn_rate;
  if (!slides_ && !turns_in_place_ && !setup.can_steer()) {
    throw Error("it can't drive this kinematics model, which has no command_for hook", "name");
  }
  stall_ = setup.state<double>("stall", slots);
  if (!slides_ && !turns_in_place_) planned_ = setup.state<double>("planned", 2);
  blocked_ = setup.state<double>("blocked", blocked_slots);
  brakes_.build(setup, needs_goal);
}

void Pilot::begin(const Agents& agents) {
  // A behavior that hands its objects on gives them goals of its own making.
  is_guided_ = agents.goal_x.data() != agents.world.bodies().goal_x.data() + agents.first_index;
  now_ = agents.world.clock().time;
  brakes_.observe(agents);
}

Vec2 Pilot::heading_to_goal(const Agents& agents, std::size_t i) {
  const Vec2 way{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
  const double distance = length(way);
  return distance >= agents.goal_threshold[i] && distance > 0
             ? Vec2{way.x / distance, way.y / distance}
             : Vec2{};
}

Vec2 Pilot::scaled_by_limits(const Agents& agents, std::size_t i) const {
  constexpr double fastest = 1e3;  // m/s, in place of no limit
  const Vec2 way = heading_to_goal(agents, i);
  const double second = agents.vel_max[slides_ || turns_in_place_ ? 1 : 0][i];
  return {std::min(agents.vel_max[0][i], fastest) * way.x, std::min(second, fastest) * way.y};
}

// There are two signs. One is quick: the agent is held back, and exactly in line with its goal,
// which only symmetry brings about. The other is that it has got nowhere for seconds.
bool Pilot::is_stalled(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const {
  const std::span<double> own = stall_[i];
  const Vec2 position{agents.x[i], agents.y[i]}, velocity{agents.vx[i], agents.vy[i]};
  const double ahead = dot(velocity, wanted), aside = cross(velocity, wanted);
  const bool held = std::abs(aside) < 1e-4 * pace && ahead < 0.3 * pace &&
                    ahead < own[last_speed] + 0.05 * pace * agents.dt;
  own[last_speed] = ahead;
  own[head_on] = held ? own[head_on] + agents.dt : 0;
  const bool is_turning = turns_in_place_ && std::abs(agents.last_command[1][i]) > 0.05;
  if (is_turning) own[head_on] = 0;

  const Vec2 moved = position - Vec2{own[anchor_x], own[anchor_y]};
  if (const double far = 0.1 * pace * patience; own[waited] == 0 || dot(moved, moved) > far * far) {
    own[anchor_x] = position.x;
    own[anchor_y] = position.y;
    own[waited] = 0;
  }
  own[waited] += agents.dt;
  return own[head_on] > 1 || own[waited] > patience;
}

void Pilot::note_blocked(std::size_t i) const { blocked_[i][blocked_until] = now_ + patience; }

Vec2 Pilot::aim(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const {
  const std::span<double> own = stall_[i];
  const bool unsticks = unstick.value_or(is_guided_);
  if (wanted == Vec2{} || !(pace > 0)) {
    std::ranges::fill(own, 0.0);
    return wanted;
  }
  // A step that is longer than the goal is wide might jump over it for ever.
  if (const double step = pace * agents.dt; step > 2.001 * agents.goal_threshold[i]) {
    const double distance =
        length({agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]});
    if (distance + 0.999 * agents.goal_threshold[i] < step)
      return distance / (agents.dt * length(wanted)) * wanted;
  }
  if (unsticks && !slides_) {
    if (const double slow = orbit_pace(agents, i); slow < pace) {
      wanted = slow / length(wanted) * wanted;
      pace = slow;
    }
  }
  if (parked().may_be_any()) {
    wanted = bypass_parked(agents, i, group_, parked(), wanted, blocked_[i][passing_side]);
    if (blocked_[i][passing_side] != 0) note_blocked(i);
  }
  // An agent that was kept from ramming something has left the published method already.
  if (unsticks || now_ < blocked_[i][blocked_until]) return keep_right(agents, i, wanted, pace);
  return wanted;
}

// What turns slowly can circle its goal for ever. After one lap it slows as it nears.
double Pilot::orbit_pace(const Agents& agents, std::size_t i) const {
  const std::span<double> own = stall_[i];
  const Vec2 velocity{agents.vx[i], agents.vy[i]},
      to_goal{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
  const double goal_mark = agents.goal_x[i] + pi * agents.goal_y[i];
  if (own[goal_sum] != goal_mark) own[orbit] = 0;
  own[goal_sum] = goal_mark;
  own[orbit] += cross(to_goal, velocity) / dot(to_goal, to_goal) * agents.dt;
  return std::abs(own[orbit]) > 2 * pi ? 0.1 + length(to_goal) / 2 : infinity;
}

Vec2 Pilot::keep_right(const Agents& agents, std::size_t i, Vec2 wanted, double pace) const {
  const std::span<double> own = stall_[i];
  const Vec2 velocity{agents.vx[i], agents.vy[i]};
  const Vec2 way = 1 / length(wanted) * wanted;
  if (!is_stalled(agents, i, way, pace) && own[detour] == 0) return wanted;

  // Everyone keeps to the right, more so while that doesn't help, and less so once it does.
  constexpr double rate = 0.6, widest = 2.6;  // rad/s and rad
  const bool moves = dot(velocity, unrotate(way, direction(own[detour]))) > 0.3 * pace;
  own[detour] = std::max(own[detour] + (moves ? -rate : rate) * agents.dt, 0.0);
  if (own[detour] > widest) own[detour] = 1e-3;  // nothing helped, so it looks again from the start
  if (own[detour] == 0) own[waited] = 0;
  else note_blocked(i);
  return unrotate(wanted, direction(own[detour]));
}

double Pilot::turn_rate(const Agents& agents, std::size_t i, Vec2 velocity,
                        const Turning& turning) {
  const double error = wrap_angle(agents.theta[i] - std::atan2(velocity.y, velocity.x));
  return std::abs(error) < turning.tolerance
             ? 0
             : std::max(std::min(-error / turning.time, turning.top_rate), -turning.top_rate);
}

void Pilot::command(const Agents& agents, std::size_t i, Vec2 velocity,
                    const Turning& turning) const {
  const Vec2 own = unrotate(velocity, {agents.cos[i], agents.sin[i]});
  if (slides_) {
    agents.command[0][i] = own.x;
    agents.command[1][i] = own.y;
  } else if (!turns_in_place_) {
    planned_[i][0] = velocity.x;
    planned_[i][1] = velocity.y;
  } else if (length(velocity) > 0.02) {
    agents.command[0][i] = std::max(own.x, 0.0);
    agents.command[1][i] = turn_rate(agents, i, velocity, turning);
  }
}

void Pilot::finish(const Agents& agents, std::span<const double> room) const {
  const std::size_t count = planned_ ? agents.size : 0;
  const std::span<double> vx = agents.world.scratch<double>(count),
                          vy = agents.world.scratch<double>(count);
  for (std::size_t i = 0; i < count; ++i) {
    vx[i] = planned_[i][0];
    vy[i] = planned_[i][1];
  }
  if (planned_ && brakes_.act_on_commands()) agents.steer(vx, vy);
  brakes_.apply(agents, vx, vy, {.movers = brakes.value_or(is_guided_), .room = room},
                [&](std::size_t i) { note_blocked(i); });
}

}  // namespace crowd
