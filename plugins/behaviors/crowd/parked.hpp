// Tells which movers are parked: they could move by their kind, but will not get out of the way.
// It goes by what a body does, so a flat battery, a stranger's `limit` hook and a missing behavior
// all look alike.
#pragma once

#include <paddock/sdk.hpp>

namespace crowd {

using namespace paddock;

class Parked {
 public:
  /// With `needs_goal`, the behavior leaves an agent that has no goal where it is.
  void build(Setup& setup, bool needs_goal);

  /// Call this before the batch decides, to compare each agent's last command with what it did.
  void observe(const Agents& agents);
  /// Call this once the batch's commands are final.
  void remember_commands(const Agents& agents) const;

  /// False only if no mover is parked.
  bool may_be_any() const { return may_be_any_; }
  bool has_agent(std::size_t i) const { return state_[i][is_parked] != 0; }
  /// For any object. What is static is not parked.
  bool has(const Agents& agents, Index object) const {
    const std::size_t row = object - agents.first_index;
    return row < agents.size ? has_agent(row) : has_in_other_batch(agents.world, object);
  }

 private:
  enum Slot : std::uint8_t { is_parked, last_intent, slots };
  enum Intent : std::uint8_t { stay, turn, travel };  // of a command

  static bool has_in_other_batch(const World& world, Index object);
  bool has_no_speed(const Agents& agents, std::size_t i) const;

  Channel<std::uint8_t> state_;
  std::size_t command_size_ = 0;
  std::vector<std::size_t> travel_axes_;  // the components of a command that change the position
  bool needs_goal_ = false, may_be_any_ = false;
};

}  // namespace crowd
