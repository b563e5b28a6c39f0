#pragma once

#include "watch.hpp"

namespace scenario {

/// Fires triggers, by posting their actions.
class Triggers {
 public:
  /// Checks all that can be known before the run.
  Triggers(const std::vector<Trigger>& triggers, Setup& setup);

  void pre_step(const World& world) const;
  /// With `at_start`, only for those that wait for no object.
  void fire_due(World& world, bool at_start);

  /// Whether one has just fired, or is sure to fire for the first time if the run goes on.
  bool any_coming(const Clock& clock) const;

  /// Throws unless the name is empty, an object's, or one that a spawn might give.
  void check_name(const World& world, const std::string& name, const std::string& key) const;

 private:
  struct Order {
    Request::Kind kind;
    std::vector<double> values;
    std::string_view text;
    std::string object, key;
  };
  struct Live {
    const Trigger& keys;
    Watch watch;
    std::optional<std::size_t> after;
    std::vector<Order> orders;
  };

  void add_orders(Live& live, const Action& action, const std::string& key, Setup& setup);
  void check_orders(const Live& live, const World& world) const;
  /// When the trigger began to wait, or NaN while its `after` has not fired.
  double start_of(std::size_t k) const;
  void post(World& world, const Order& order, Index subject);

  std::vector<Live> triggers_;
  Channel<double> first_fired_, last_fired_;  // s, or NaN
  std::vector<ObjectId> removed_;             // in this step
};

}  // namespace scenario
