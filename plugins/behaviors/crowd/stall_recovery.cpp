#include "stall_recovery.hpp"

#include <algorithm>

namespace crowd {
namespace {

constexpr double moving_share = 0.3;  // of its free speed; an agent that makes less is held back

}  // namespace

void StallRecovery::build(Setup& setup, bool turns_in_place) {
  state_ = setup.state<double>("stall", slots);
  turns_in_place_ = turns_in_place;
}

void StallRecovery::clear(std::size_t i) const { std::ranges::fill(state_[i], 0.0); }

// There are two signs. One is quick: the agent is held back, and exactly in line with its goal,
// which only symmetry brings about. The other is that it has got nowhere for seconds.
bool StallRecovery::is_stalled(const Agents& agents, std::size_t i, Vec2 way,
                               double free_speed) const {
  constexpr double in_line_share = 1e-4;      // of its free speed, sideways
  constexpr double least_speeding_up = 0.05;  // of its free speed, each second
  constexpr double least_turn_rate = 0.05;    // rad/s; one that turns is not stuck
  constexpr double head_on_patience = 1;      // s
  constexpr double progress_share = 0.1;      // of the way that it would cover in the open

  const std::span<double> own = state_[i];
  const Vec2 position{agents.x[i], agents.y[i]}, velocity{agents.vx[i], agents.vy[i]};
  const double ahead = dot(velocity, way), aside = cross(velocity, way);
  const bool is_in_line = std::abs(aside) < in_line_share * free_speed;
  const bool is_held_back = ahead < moving_share * free_speed &&
                            ahead < own[last_speed] + least_speeding_up * free_speed * agents.dt;
  const bool is_turning = turns_in_place_ && std::abs(agents.last_command[1][i]) > least_turn_rate;
  own[last_speed] = ahead;
  own[head_on] = is_in_line && is_held_back && !is_turning ? own[head_on] + agents.dt : 0;

  const Vec2 moved = position - Vec2{own[anchor_x], own[anchor_y]};
  const double progress = progress_share * free_speed * patience;  // m
  if (own[waited] == 0 || dot(moved, moved) > progress * progress) {
    own[anchor_x] = position.x;
    own[anchor_y] = position.y;
    own[waited] = 0;
  }
  own[waited] += agents.dt;
  return own[head_on] > head_on_patience || own[waited] > patience;
}

double StallRecovery::orbit_speed_limit(const Agents& agents, std::size_t i) const {
  constexpr double speed_at_goal = 0.1;  // m/s, so that it gets there
  constexpr double approach_time = 2;    // s

  const std::span<double> own = state_[i];
  const Vec2 velocity{agents.vx[i], agents.vy[i]};
  const Vec2 to_goal{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
  // With an irrational weight, two goals with round coordinates never share a sum.
  const double checksum = agents.goal_x[i] + pi * agents.goal_y[i];
  if (own[goal_checksum] != checksum) own[orbit] = 0;
  own[goal_checksum] = checksum;
  own[orbit] += cross(to_goal, velocity) / dot(to_goal, to_goal) * agents.dt;
  const bool has_lapped = std::abs(own[orbit]) > 2 * pi;
  return has_lapped ? speed_at_goal + length(to_goal) / approach_time : infinity;
}

// Everyone keeps to the right, more so while that doesn't help, and less so once it does.
Vec2 StallRecovery::keep_right(const Agents& agents, std::size_t i, Vec2 preferred,
                               double free_speed) const {
  constexpr double rate = 0.6;        // rad/s
  constexpr double widest = 2.6;      // rad, about 150°
  constexpr double narrowest = 1e-3;  // rad; not 0, which would end the detour

  const std::span<double> own = state_[i];
  const Vec2 velocity{agents.vx[i], agents.vy[i]};
  const Vec2 way = 1 / length(preferred) * preferred;
  const bool stalled = is_stalled(agents, i, way, free_speed);
  if (!stalled && own[detour] == 0) return preferred;

  const bool moves =
      dot(velocity, unrotate(way, direction(own[detour]))) > moving_share * free_speed;
  own[detour] = std::max(own[detour] + (moves ? -rate : rate) * agents.dt, 0.0);
  if (own[detour] > widest) own[detour] = narrowest;  // nothing helped, so it starts again
  if (own[detour] == 0) own[waited] = 0;
  return unrotate(preferred, direction(own[detour]));
}

}  // namespace crowd
