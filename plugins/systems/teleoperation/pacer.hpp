// When the steps of a watched run are taken.
#pragma once

#include <chrono>
#include <paddock/sdk.hpp>

namespace teleoperation {

using namespace paddock;

class Pacer {
 public:
  Pacer() = default;
  /// A `speed` of 1 is real time.
  Pacer(double speed, bool is_paused) : speed_(speed), is_paused_(is_paused) {}

  /// Carries out pause, step, slower, faster, drawing, escape or quit, and passes over other
  /// commands.
  void obey(std::string_view command);
  /// Takes so many steps at full speed, and then waits.
  void pause_after(std::uint64_t steps);
  void pace(Pacing& pacing);

  bool is_paused() const { return is_paused_; }
  bool is_drawing() const { return is_drawing_; }
  /// A first escape only asks, unless the run is over.
  bool asks_to_quit() const { return asks_to_quit_; }
  void forget_question() { asks_to_quit_ = false; }
  /// Such as "Running, step 12, speed 2x".
  std::string describe(std::uint64_t step) const;

 private:
  using Steady = std::chrono::steady_clock;

  std::string_view state() const;

  double speed_ = 1;
  bool is_paused_ = false, is_drawing_ = true, is_quitting_ = false, is_over_ = false;
  bool asks_to_quit_ = false;
  std::uint64_t steps_to_pause_ = 0;
  Steady::time_point due_{};
};

}  // namespace teleoperation
