// Following a condition from step to step.
#pragma once

#include "channel_condition.hpp"
#include "last_step.hpp"
#include "region.hpp"
#include "spatial_condition.hpp"

namespace scenario {

/// The clock's time from which `duration` has passed since `start`, whatever its rounding.
inline double due_time(const Clock& clock, double start, double duration) {
  constexpr double tolerance = 1e-6;  // of a step
  return start + duration - tolerance * clock.dt;
}

inline bool has_passed(const Clock& clock, double start, double duration) {
  return clock.time >= due_time(clock, start, duration);
}

class ConditionMonitor {
 public:
  /// `key` is the condition's place in the parameters. It also names the channel. Without
  /// `repeats`, only the first time that the condition holds is of interest.
  ConditionMonitor(const Condition& condition, bool repeats, Setup& setup, const std::string& key);

  /// Throws if the watched objects lack what it asks about. All plugins must have been built.
  void check(const World& world) const;

  bool needs_pre_step() const { return spatial_ && spatial_->has_origins(); }
  /// Call this before each step from `start` on, if it `needs_pre_step`.
  void pre_step(const World& world);
  /// Forgets all that it has seen, for a new start.
  void restart(const World& world) const;

  /// Call this after each step from `start` on. It gives the objects for which the condition has
  /// just come to hold; one `nobody` if it is about the time alone, or about all robots.
  std::span<const Index> update(const World& world, LastStep& step, double start,
                                Horizon horizon = Horizon::run);

 private:
  // State files have room for a pose before the rest.
  enum Slot : std::uint8_t { moved = 3, turned, held, slots };

  /// When in the last step the condition held for an object, and whether the object had been in
  /// the region since the step began.
  struct Observation {
    Interval holds;
    bool began_inside = true;
  };

  void check_keys(Setup& setup, const std::string& key) const;
  Observation follow(const World& world, const LastStep& step, Index i);
  bool holds_at_end(const World& world, Index i);
  /// The part of the step in which it had held for its `dwell`. It keeps `since` up to date.
  Interval after_dwell(const Clock& clock, Observation observation, double& since) const;
  void forget_origin_and_dwell(Index i) const;
  void reset_counts(Index i) const;
  void update_each(const World& world, LastStep& step, Interval due, Horizon horizon);
  void update_all(const World& world, const LastStep& step, Interval due, Horizon horizon);

  const Condition& condition_;
  std::optional<Region> region_;
  std::optional<SpatialCondition> spatial_;
  std::vector<ChannelCondition> channels_;
  bool has_memory_;  // of each object; without it, the rows of `objects_` are empty
  Channel<double> objects_;
  Channel<double> all_held_;  // 1 if it held for all robots as the last step ended
  Channel<double> since_;     // s, or NaN: when the unbroken time of `dwell` began
  std::vector<Index> met_;
};

}  // namespace scenario
