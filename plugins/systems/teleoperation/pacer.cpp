#include "pacer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace teleoperation {

void Pacer::obey(std::string_view command) {
  constexpr double slowest = 1.0 / 64, fastest = 1024;  // beyond that, it is not held back at all
  if (command == "pause") {
    is_paused_ = !is_paused_;
    steps_to_pause_ = 0;
  } else if (command == "step") {
    pause_after(steps_to_pause_ + 1);
  } else if (command == "slower") {
    speed_ = std::clamp(speed_ / 2, slowest, fastest);
    due_ = {};
  } else if (command == "faster") {
    speed_ = speed_ < fastest ? speed_ * 2 : infinity;
    due_ = {};
  } else if (command == "drawing") {
    is_drawing_ = !is_drawing_;
  } else if (command == "escape" && !asks_to_quit_ && !is_over_) {
    asks_to_quit_ = true;
  } else if (command == "escape" || command == "quit") {
    is_quitting_ = true;
  }
}

void Pacer::pause_after(std::uint64_t steps) {
  is_paused_ = true;
  steps_to_pause_ = steps;
}

std::string_view Pacer::state() const {
  if (steps_to_pause_ > 1) return "Skipping ahead";
  if (is_paused_) return "Paused";
  return is_over_ ? "Done" : "Running";
}

void Pacer::pace(Pacing& pacing) {
  using Seconds = std::chrono::duration<double>;
  // A run that has fallen behind doesn't race.
  constexpr std::chrono::milliseconds most_catch_up(20);
  constexpr double longest_step = 1e6;  // s; the clock's ticks must not overflow

  is_over_ = pacing.is_over;
  pacing.draws = is_drawing_ || is_paused_ || is_over_;
  pacing.state = state();
  const Steady::time_point now = Steady::now();
  // Whoever has started a view from a terminal may not even have opened it yet.
  static const bool has_terminal = isatty(STDIN_FILENO) != 0;
  const bool is_attended =
      pacing.has_had_input || is_paused_ || (pacing.has_live_view && has_terminal);
  if (is_quitting_ || (is_over_ && !is_attended)) {
    pacing.action = NextAction::stop;
  } else if (pacing.is_held) {
    pacing.action = NextAction::wait;  // the system that holds it has waited already
  } else if (steps_to_pause_ > 0) {
    --steps_to_pause_;
    pacing.action = NextAction::step;
  } else if (is_paused_ || is_over_ || now < due_) {
    pacing.action = NextAction::wait;
    pacing.longest_wait = is_paused_ || is_over_ ? infinity : Seconds(due_ - now).count();
  } else {
    const Seconds period(std::min(pacing.world.clock().dt / speed_, longest_step));
    due_ =
        std::max(due_, now - most_catch_up) + std::chrono::duration_cast<Steady::duration>(period);
    pacing.action = NextAction::step;
  }
}

std::string Pacer::describe(std::uint64_t step) const {
  return fmt::format("{}, step {}, {}", state(), step,
                     speed_ == infinity ? "full speed" : fmt::format("speed {:.3g}x", speed_));
}

}  // namespace teleoperation
