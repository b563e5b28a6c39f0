#pragma once

#include <unordered_set>

#include "condition_monitor.hpp"

namespace scenario {

/// Fires triggers, by posting their actions.
class Triggers {
 public:
  /// Checks all that can be known before the run.
  Triggers(const std::vector<Trigger>& triggers, Setup& setup);

  bool watches_objects() const { return watches_objects_; }
  /// With `at_start`, only for those that wait for no object.
  void fire_due(World& world, LastStep& step, bool at_start);
  /// Call this when the engine has changed the channels.
  void invalidate_schedule() { has_schedule_ = false; }

  /// Whether one has just fired, or is sure to fire for the first time if the run goes on.
  bool any_coming(const Clock& clock) const;
  /// Whether one of those adds objects.
  bool any_spawn_coming(const Clock& clock) const;

  /// Throws unless the name is empty, an object's, or one that a spawn might give.
  void check_name(const World& world, const std::string& name, const std::string& key) const;

 private:
  using Timer = std::pair<double, std::size_t>;  // from when a trigger is to be looked at
  /// One effect of an action, to be posted when its trigger fires.
  struct PlannedRequest {
    Request::Kind kind;
    std::vector<double> values;
    std::string_view text;
    std::string object;  // its target's name; if empty, the object that met the condition
    std::string key;     // its place in the parameters, for errors
  };
  struct TriggerState {
    const Trigger& keys;
    ConditionMonitor monitor;
    std::optional<std::size_t> after;
    std::vector<PlannedRequest> requests;
    std::vector<std::size_t> followers;  // the triggers that wait for this one
  };

  void note_spawn(std::string_view text);
  void add_requests(TriggerState& state, const Action& action, const std::string& key,
                    Setup& setup);
  void check_requests(const TriggerState& state, const World& world) const;
  /// When the trigger began to wait, or NaN while its `after` has not fired.
  double start_of(std::size_t k) const;
  bool is_spent(std::size_t k) const;
  bool is_coming(std::size_t k, const Clock& clock) const;
  void make_schedule(const Clock& clock);
  /// Puts a trigger on the schedule, unless it is spent or still waits for another.
  void schedule(std::size_t k, const Clock& clock);
  void fire_if_due(std::size_t k, World& world, LastStep& step, bool at_start);
  void post(World& world, const PlannedRequest& request, Index subject);

  std::vector<TriggerState> triggers_;
  Channel<double> first_fired_, last_fired_;  // s, or NaN
  std::unordered_set<ObjectId> removed_;      // in this step
  std::vector<std::string_view> spawn_texts_;
  std::unordered_set<std::string_view> spawn_words_;
  bool watches_objects_ = false;

  // The schedule follows from the channels. With it, a trigger costs nothing until its time comes.
  bool has_schedule_ = false;
  std::vector<Timer> timers_;                 // a heap
  std::vector<std::size_t> due_, evaluated_;  // in this step; the first is a heap
};

}  // namespace scenario
