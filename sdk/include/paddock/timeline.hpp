// Opt-in: the past of a watched run, which the live views can show in place of the present.
//
// The engine keeps saved states, and repeats the steps between them in a copy of the world. Looking
// at the past therefore changes nothing. `Response::Restart` makes the run itself go back.
#pragma once

#include "paddock/bodies.hpp"

namespace paddock {

/// Positions on the timeline. A moment is a number of steps since the timeline began, and keeps
/// counting across resets.
struct Moments {
  std::uint64_t first = 0;    ///< The earliest moment that is still kept.
  std::uint64_t shown = 0;    ///< The moment that the live views show.
  std::uint64_t present = 0;  ///< The moment that the run has reached.
  std::uint64_t last = 0;     ///< The moment at which the run will end, or `present` if unknown.
};

/// An event on the timeline.
struct TimedEvent {
  std::uint64_t moment = 0;  ///< The moment at the end of the event's step.
  Event event;
};

/// The service that keeps a run's past. Use it on the stepping thread.
class Timeline {
 public:
  static constexpr std::string_view service_name = "paddock.timeline";

  /// Starts recording the past. The engine calls this itself when a live view is first polled.
  virtual void start() noexcept = 0;
  /// Returns whether the past is being recorded. It is not before `start`, if a live system steers
  /// the run, or if the run can't be saved.
  virtual bool is_on() const noexcept = 0;
  /// Returns why the timeline is off or may show a wrong past, or an empty string if all is well.
  virtual std::string_view problem() const noexcept = 0;

  virtual Moments moments() const noexcept = 0;
  /// Returns the events in order. At least the last 100,000 are kept.
  virtual std::span<const TimedEvent> events() const noexcept = 0;
  virtual bool can_undo() const noexcept = 0;
  /// Returns how often a person's input has changed the run. Input from a recording doesn't count.
  virtual std::uint64_t interventions() const noexcept = 0;

  /// Makes the live views show this moment, or the nearest moment that is kept.
  virtual void show(std::uint64_t moment) noexcept = 0;
  /// Tells the timeline how many steps the run has left, so that a person can skip ahead.
  virtual void expect_steps(std::uint64_t count) noexcept = 0;

 protected:
  ~Timeline() = default;
};

}  // namespace paddock
