// Opt-in: the past of a watched run, which the live views can show in place of the present.
//
// The engine keeps saved states, and repeats the steps between them in a copy of the world. Looking
// at the past therefore changes nothing. `Response::Restart` makes the run itself go back.
#pragma once

#include "paddock/bodies.hpp"

namespace paddock {

/// A moment is a number of steps since the timeline began. It goes on counting over resets.
struct Moments {
  std::uint64_t first = 0;    ///< The earliest that is still kept.
  std::uint64_t shown = 0;    ///< What the live views show.
  std::uint64_t present = 0;  ///< Where the run is.
  std::uint64_t last = 0;     ///< Where the run will end if that is known, and otherwise `present`.
};

struct TimedEvent {
  std::uint64_t moment = 0;  ///< At the end of the step in which it happened.
  Event event;
};

/// The engine's service. Use it on the stepping thread.
class Timeline {
 public:
  static constexpr std::string_view service_name = "paddock.timeline";

  /// Begins to keep the past. The engine does this itself when a live view is first polled.
  virtual void start() noexcept = 0;
  /// False before the start, and for a run that a live system steers or that can't be saved.
  virtual bool is_on() const noexcept = 0;
  /// Why it is off, or why the past that it shows may be wrong. Empty if all is well.
  virtual std::string_view problem() const noexcept = 0;

  virtual Moments moments() const noexcept = 0;
  /// In their order. It keeps at least the last 100,000.
  virtual std::span<const TimedEvent> events() const noexcept = 0;
  virtual bool can_undo() const noexcept = 0;
  /// How often a person's input has changed the run. Input from a recording doesn't count.
  virtual std::uint64_t interventions() const noexcept = 0;

  /// Has the live views show this moment, or the nearest that is kept.
  virtual void show(std::uint64_t moment) noexcept = 0;
  /// Tells how many steps the run has left, so that a person can skip ahead.
  virtual void expect_steps(std::uint64_t count) noexcept = 0;

 protected:
  ~Timeline() = default;
};

}  // namespace paddock
