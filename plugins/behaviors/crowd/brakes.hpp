// The last resort. A chosen velocity can still end in a collision, as when a differential drive
// can't turn to it in time. The brakes change only such steps.
#pragma once

#include "lag.hpp"
#include "parked.hpp"
#include "surroundings.hpp"

namespace crowd {

/// What a batch brakes for. It always does for parked bodies.
struct Hazards {
  /// A planned path keeps its true shape off the walls, where the brakes would take it for a disc.
  bool has_path = false;
  bool movers = false;
  /// A gap that each agent has at least, to all that counts as a disc; empty if that is unknown.
  std::span<const double> room;
};

class Brakes {
 public:
  /// With `needs_goal`, the behavior leaves an agent that has no goal where it is.
  void build(Setup& setup, bool needs_goal);
  /// Call it first in each step.
  void observe(const Agents& agents);

  const Parked& parked() const { return parked_; }
  /// If so, `apply` wants the commands set. If not, it takes world velocities, and sets them.
  bool act_on_commands() const { return drives_forward_; }

  /// Calls `on_blocked(i)`, on any thread, for each agent that brakes for what is static or parked.
  void apply(const Agents& agents, std::span<double> vx, std::span<double> vy,
             const Hazards& hazards, FunctionRef<void(std::size_t)> on_blocked = {}) const;

 private:
  class Step;

  int group_ = -1;
  bool drives_forward_ = false, slides_ = false, turns_in_place_ = false;
  Parked parked_;
  Lag lag_;
};

}  // namespace crowd
