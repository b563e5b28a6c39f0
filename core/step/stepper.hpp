// One step, phase by phase.
#pragma once

#include "step/edits.hpp"

namespace paddock::core {

/// Commands that take the place of some objects' own in one step, without going through the queue.
struct Takeover {
  std::span<const ObjectId> objects;
  Table<const double> commands;             // a row for each, which may be longer than its command
  std::span<const Batch* const> overruled;  // behaviors that need not decide then
  std::uint64_t revision = 0;               // of the world for which that holds
};

class Stepper {
 public:
  Stepper(LiveWorld& live, Edits& edits, Mover& mover)
      : live_(live), edits_(edits), mover_(mover) {}

  void step(const Takeover& takeover = {});
  /// Also adds the time of each of `phase_names` to `seconds`.
  void step_timed(std::span<double> seconds);
  /// Runs the `reset` hooks and reads the sensors, for a world that stands at its start.
  void begin_episode();
  /// Brings the collisions, the readings and the flags up to date without a step.
  void refresh();
  /// Tests the first `count` objects for arrival, and follows the robots' trips.
  void update_flags(std::size_t count);

 private:
  template <class EndPhase>
  void advance(const Takeover& takeover, const EndPhase& end_phase);
  void assign_goals();
  void clear_commands();
  void run_behaviors(const Takeover& takeover);
  void take_over(const Takeover& takeover);
  void decide(const Takeover& takeover);
  void finish();

  LiveWorld& live_;
  Edits& edits_;
  Mover& mover_;
};

}  // namespace paddock::core
