// Who charges where: the queue of low robots, their trips to a charger, and docking.
#pragma once

#include "battery.hpp"
#include "docking.hpp"

namespace paddock::battery {

class Charging {
 public:
  void build(Setup& setup, std::vector<Charger> chargers);

  std::span<const Charger> chargers() const { return chargers_; }
  Mode mode(Index i) const { return static_cast<Mode>(mode_[i][0]); }

  void join_queue(const World& world, Index i) const;
  void leave_charger(Index i) const;

  /// Call it before anything moves.
  void note_position(const World& world, Index i) const;
  /// Slows a robot that is on its way, so that it can dock.
  void slow_for_dock(const Commands& commands, Index i) const;
  /// Docks those that have come, frees the chargers of those that never will, and sends the next.
  void update(World& world, std::span<const Index> robots, Channel<double> level);

 private:
  enum Slot : std::uint8_t {
    queued_at,  // s
    from_x,     // where it was as the step began
    from_y,
    stood_at_x,  // where it last made progress
    stood_at_y,
    stood_since,  // s
    slots
  };

  /// Beyond the last charger for a robot that has none.
  std::size_t charger_of(Index i) const { return static_cast<std::size_t>(charger_[i][0]); }
  bool is_bound_for_charger(const World& world, Index i) const;
  bool is_stuck(const World& world, Index i) const;

  /// Whether a robot can use a charger. It is doubtful if something stands close by, or if the
  /// robot has got stuck on its way there.
  enum class Availability : std::uint8_t { good, doubtful, none };
  Availability availability(const World& world, Index i, std::size_t k) const;
  bool has_usable_charger(const World& world, Index i) const;
  std::optional<std::size_t> choose_charger(const World& world, Index i) const;

  void find_parked(const World& world, Channel<double> level);
  void find_obstructed(const World& world, std::span<const Index> robots);
  void list_holders_and_queue(std::span<const Index> robots);
  void follow_trip(World& world, Index i, double level);
  void claim_charger_beneath(World& world, Index i, double level);
  void serve_queue(World& world, Channel<double> level);

  void reserve(const World& world, Index i, std::size_t k);
  void send(World& world, Index i, std::size_t k);
  void cancel_trip(World& world, Index i);
  void dock(World& world, Index i, double level) const;

  std::vector<Charger> chargers_;
  ChargerList all_, free_;
  double largest_radius_ = 0;  // m, of the chargers' radii
  Channel<std::uint8_t> mode_;
  Channel<std::int32_t> charger_;
  Channel<double> trip_;
  Channel<double> idle_for_;        // s
  Channel<std::uint8_t> given_up_;  // a bit for each charger that the robot has failed to reach

  // Worked out afresh in each step.
  std::vector<Index> holders_;       // of each charger, or `nobody`
  std::vector<bool> is_parked_;      // of each body that can move
  std::vector<bool> is_obstructed_;  // by a parked body
  Flags passed_ = 0;                 // the kinds of object that robots pass through
  std::vector<Index> queue_;
};

}  // namespace paddock::battery
