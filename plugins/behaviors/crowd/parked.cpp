#include "parked.hpp"

#include <algorithm>

namespace crowd {
namespace {

bool is_all_zero(Table<const double> commands, std::size_t size, std::size_t i) {
  for (std::size_t k = 0; k < size; ++k) {
    if (commands[k][i] != 0) return false;
  }
  return true;
}

}  // namespace

void Parked::build(Setup& setup, bool needs_goal) {
  needs_goal_ = needs_goal;
  state_ = setup.state<std::uint8_t>("parked", slots);
  const Layout& layout = setup.layout();
  command_size_ = layout.command_size();
  for (std::size_t k = 0; k < command_size_; ++k) {
    if (layout.axis(k) != Axis::turn_rate && layout.axis(k) != Axis::steer)
      travel_axes_.push_back(k);
  }
}

bool Parked::has_no_speed(const Agents& agents, std::size_t i) const {
  return std::ranges::all_of(travel_axes_, [&](std::size_t k) {
    return agents.vel_max[k][i] == 0 && agents.vel_min[k][i] == 0;
  });
}

void Parked::observe(const Agents& agents) {
  const Bodies& bodies = agents.world.bodies();
  const std::span<const Flags> flags = bodies.flags.subspan(agents.first_index);
  const Table<std::uint8_t> rows = state_.of(agents);
  bool any = agents.size < bodies.moving;
  for (std::size_t i = 0; i < agents.size; ++i) {
    const std::span<std::uint8_t> own = rows[i];
    const bool is_idle = is_all_zero(agents.last_command, command_size_, i);
    bool stands = (flags[i] & flag::stopped) != 0 || (needs_goal_ && std::isnan(agents.goal_x[i]));
    if (is_idle || (agents.vx[i] == 0 && agents.vy[i] == 0)) {
      // One that has failed to move stays parked, whatever it is told next, until it is seen to
      // travel.
      const bool has_failed_to_move =
          own[last_intent] == travel || (own[last_intent] == turn && is_idle);
      stands = stands || has_failed_to_move || own[is_parked] != 0 || has_no_speed(agents, i);
    }
    own[is_parked] = stands ? 1 : 0;
    any = any || stands;
  }
  may_be_any_ = any;
}

void Parked::remember_commands(const Agents& agents) const {
  const Table<std::uint8_t> rows = state_.of(agents);
  const Table<const double> command = agents.command;
  const std::span<const std::size_t> axes = travel_axes_;
  for (std::size_t i = 0; i < rows.count; ++i) {
    Intent intent = stay;
    for (std::size_t k = 0; k < axes.size() && intent == stay; ++k) {
      if (command[axes[k]][i] != 0) intent = travel;
    }
    if (intent == stay && !is_all_zero(command, command_size_, i)) intent = turn;
    rows[i][last_intent] = intent;
  }
}

// What another batch was told to do is unknown, so its object is parked while it stands.
bool Parked::has_in_other_batch(const World& world, Index object) {
  const Bodies& bodies = world.bodies();
  if (object >= bodies.moving) return false;
  if (bodies.is(object, flag::stopped)) return true;
  const double speed = length({bodies.vx[object], bodies.vy[object]});
  // Before the first step everything stands, and only a body with no goal is sure to go on so.
  if (world.clock().step == 0) return speed == 0 && std::isnan(bodies.goal_x[object]);
  constexpr double creep = 0.05;  // m/s; a drive with a lag never quite comes to rest
  return speed == 0 ||
         (speed < creep && is_all_zero(bodies.last_command, bodies.last_command.count, object));
}

}  // namespace crowd
