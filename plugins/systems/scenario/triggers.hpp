#pragma once

#include "actions.hpp"
#include "condition_monitor.hpp"

namespace scenario {

/// Fires triggers, by posting their actions.
class Triggers {
 public:
  /// Checks all that can be known while plugins are being built.
  Triggers(const std::vector<Trigger>& triggers, Setup& setup);
  /// Checks the rest, once they all are.
  void check(const World& world);

  bool watches_objects() const { return watches_objects_; }
  void pre_step(const World& world);
  /// With `at_start`, only for those that wait for no object.
  void fire_due(World& world, LastStep& step, bool at_start);
  /// Call this when the engine has changed the channels.
  void invalidate_schedule() { has_schedule_ = false; }

  /// Whether one has just fired, or is sure to fire for the first time if the run goes on.
  bool any_coming(const Clock& clock) const;
  /// Whether one of those adds objects.
  bool any_spawn_coming(const Clock& clock) const;

  /// Throws unless the condition's names are objects', or ones that a spawn might give.
  void check_names(const World& world, const Condition& condition, const std::string& key) const;
  const Actions& actions() const { return actions_; }

 private:
  using Timer = std::pair<double, std::size_t>;  // from when a stage is to be looked at
  /// The stages of one trigger follow each other in `stages_`.
  struct StageState {
    const Stage& keys;
    const Trigger& trigger;
    std::string key;    // its place in the parameters
    std::size_t first;  // the trigger's first stage
    ConditionMonitor monitor;
    std::optional<std::size_t> after;
    std::vector<PlannedRequest> requests;
    std::vector<std::size_t> followers;  // the triggers that wait for this stage

    bool is_in_sequence() const { return !trigger.then.empty(); }
    std::size_t last() const { return first + trigger.then.size(); }
  };

  void add_stage(const Stage& stage, const Trigger& trigger, const std::string& key, Setup& setup);
  /// When the stage began to wait, or NaN while it waits for another or is spent.
  double start_of(std::size_t k) const;
  bool is_coming(std::size_t k, const Clock& clock) const;
  void make_schedule(const Clock& clock);
  /// Puts a stage on the schedule, unless it is spent or still waits for another.
  void schedule(std::size_t k, const Clock& clock);
  void fire_if_due(std::size_t k, World& world, LastStep& step, bool at_start);
  /// Gives the turn in a sequence to the stage after this one.
  void pass_turn(std::size_t k, const World& world);

  Actions actions_;
  std::vector<StageState> stages_;
  std::vector<std::size_t> with_pre_step_;
  Channel<double> first_fired_, last_fired_;  // s, or NaN
  Channel<std::int32_t> turns_;  // at each sequence's first stage: how many of its stages are done
  bool watches_objects_ = false;

  // The schedule follows from the channels. With it, a stage costs nothing until its time comes.
  bool has_schedule_ = false;
  std::vector<Timer> timers_;                 // a heap
  std::vector<std::size_t> due_, evaluated_;  // in this step; the first is a heap
};

}  // namespace scenario
