// Driving a robot with the keyboard, in place of its behavior.
#pragma once

#include <paddock/sdk.hpp>

namespace teleoperation {

using namespace paddock;

/// One of "wsadqe" for a key that drives, and otherwise 0.
char driving_key(std::string_view key);

class HandDriving {
 public:
  void build(const World& world) { choice_ = choice_by_keys(world); }
  /// Each part of the person's choice lasts until the world's key for it says something new.
  void follow_keys(const World& world);
  /// Returns to what the world's keys say, but keeps the top speeds.
  void reset();

  void save(ByteSink sink) const { sink(std::as_bytes(std::span(&choice_, 1))); }
  void load(std::span<const std::byte> bytes);

  bool is_on() const { return choice_.is_on != 0; }
  ObjectId robot() const { return choice_.robot; }
  double top_speed() const { return choice_.top_speed; }
  double top_turn_rate() const { return choice_.top_turn_rate; }
  bool holds_any_key() const { return !held_keys_.empty(); }

  /// Gives whether that changes anything.
  bool hold_key(char key, bool is_down);
  /// For z and c, which change the turn rate, and Z and C, which change the speed.
  void change_top_speed(char key);
  /// Takes the keys that are held as the command for this robot, or hands it back to its behavior.
  void drive(const World& world, Index robot, bool by_hand);
  void command(const Commands& commands) const;

 private:
  /// The engine compares its bytes, so it has no padding.
  struct Choice {
    std::uint32_t is_on = 0;
    ObjectId robot{};
    std::array<double, 3> command{};
    double top_speed = 0, top_turn_rate = 0;  // m/s and rad/s, that a key asks for
  };

  static Choice choice_by_keys(const World& world);
  bool is_held(char key) const { return held_keys_.find(key) != std::string::npos; }

  Choice choice_, by_keys_;
  std::string held_keys_;
};

}  // namespace teleoperation
