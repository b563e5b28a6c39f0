// Gets an agent out of a standstill, or out of an orbit round its goal.
#pragma once

#include <paddock/sdk.hpp>

namespace crowd {

using namespace paddock;

class StallRecovery {
 public:
  static constexpr double patience = 4;  // s without progress that make a standstill

  void build(Setup& setup, bool turns_in_place);
  /// Forgets what the agent has been through.
  void clear(std::size_t i) const;

  /// What turns slowly can circle its goal for ever. After one lap this gives a speed that falls as
  /// it nears, and until then infinity. Call it at most once a step.
  double orbit_speed_limit(const Agents& agents, std::size_t i) const;

  /// Gives `preferred`, turned to the right while the agent works its way out of a standstill.
  /// `free_speed` is the speed that it would make in the open. Call it at most once a step.
  Vec2 keep_right(const Agents& agents, std::size_t i, Vec2 preferred, double free_speed) const;
  bool is_on_detour(std::size_t i) const { return state_[i][detour] != 0; }

 private:
  enum Slot : std::uint8_t {
    detour,    // rad to the right of the preferred direction
    anchor_x,  // where it last made progress
    anchor_y,
    waited,         // s since then
    head_on,        // s for which it has been held back in line with its goal
    last_speed,     // m/s toward the goal
    orbit,          // rad that it has gone round the goal
    goal_checksum,  // tells when the goal has changed
    slots
  };

  bool is_stalled(const Agents& agents, std::size_t i, Vec2 way, double free_speed) const;

  Channel<double> state_;
  bool turns_in_place_ = false;
};

}  // namespace crowd
