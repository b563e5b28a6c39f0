#pragma once

#include "condition_monitor.hpp"

namespace scenario {

/// Follows one expectation until it is decided.
class ExpectationCheck {
 public:
  /// `horizon` is for what must never happen.
  ExpectationCheck(const Expectation& keys, Horizon horizon, Setup& setup, const std::string& key);

  /// As `ConditionMonitor::check`.
  void check(const World& world) const;
  void pre_step(const World& world);
  void post_step(const World& world, LastStep& step);
  /// Decides for good, by what has happened so far.
  void close(const World& world) const;
  /// While the run is known to have more to show, what has merely held so far is undecided.
  void judge(Verdict& verdict, bool is_before_end, bool is_before_spawn) const;

 private:
  enum Slot : std::uint8_t {
    result,  // a `Check::Result`
    time,    // s, when it was decided
    object,  // the ids of those that decided it
    other,
    amount,  // their gap, or how many had not arrived; until then, 1 once robots have arrived
    slots
  };

  Check::Result stored_result() const;

  void decide(const World& world, Check::Result outcome, Index first = nobody,
              Index second = nobody, double value = 0) const;
  /// How many robots have not arrived, and the first of them. With no robot at all, it is one.
  std::pair<std::size_t, Index> not_arrived(const World& world) const;
  void check_gaps(const World& world, LastStep& step, double limit) const;
  std::string describe_failure(const World& world) const;

  const Expectation& keys_;
  Horizon horizon_;
  std::string name_;
  std::optional<ConditionMonitor> monitor_;
  Channel<double> outcome_;
};

}  // namespace scenario
