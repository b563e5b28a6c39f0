// Moving along the timeline, and what the panel shows of it.
#pragma once

#include "pacer.hpp"

namespace teleoperation {

/// With an `object`, only the events that it takes part in count.
struct Scrubbing {
  Timeline& timeline;
  ObjectId object = nobody;

  /// Pauses there. A moment that the run has yet to reach is run to at full speed.
  void seek(double moment, Pacer& pacer) const;
  /// Carries out back, last_event or next_event, and passes over other commands.
  void obey(std::string_view command, Pacer& pacer) const;
  void fill_panel(const World& shown, bool is_paused, Frame& frame) const;

 private:
  bool counts(const Event& event) const;
  std::optional<std::uint64_t> last_event() const;
  std::optional<std::uint64_t> next_event() const;
  std::vector<Scrubber::Tick> ticks() const;
  void tell_events(const World& shown, Frame& frame) const;
};

}  // namespace teleoperation
