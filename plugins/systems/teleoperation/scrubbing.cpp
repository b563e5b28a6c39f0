#include "scrubbing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace teleoperation {

void Scrubbing::seek(double moment, Pacer& pacer) const {
  const Moments moments = timeline.moments();
  if (!timeline.is_on() || std::isnan(moment)) return;
  const auto wanted = static_cast<std::uint64_t>(
      std::round(std::clamp(moment, 0.0, static_cast<double>(moments.last))));
  timeline.show(wanted);
  pacer.pause_after(wanted > moments.present ? wanted - moments.present : 0);
}

void Scrubbing::obey(std::string_view command, Pacer& pacer) const {
  std::optional<std::uint64_t> wanted;
  if (command == "back") wanted = std::max<std::uint64_t>(timeline.moments().shown, 1) - 1;
  if (command == "last_event") wanted = last_event();
  if (command == "next_event") wanted = next_event();
  if (wanted) seek(static_cast<double>(*wanted), pacer);
}

bool Scrubbing::counts(const Event& event) const {
  return object == nobody || event.object == object || event.other == object;
}

std::optional<std::uint64_t> Scrubbing::last_event() const {
  const std::span<const TimedEvent> events = timeline.events();
  auto place = std::ranges::lower_bound(events, timeline.moments().shown, {}, &TimedEvent::moment);
  while (place != events.begin()) {
    --place;
    if (counts(place->event)) return place->moment;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> Scrubbing::next_event() const {
  const std::span<const TimedEvent> events = timeline.events();
  auto place = std::ranges::upper_bound(events, timeline.moments().shown, {}, &TimedEvent::moment);
  for (; place != events.end(); ++place) {
    if (counts(place->event)) return place->moment;
  }
  return std::nullopt;
}

/// Events that would lie on one spot of the bar share a tick.
std::vector<Scrubber::Tick> Scrubbing::ticks() const {
  constexpr std::uint64_t most_ticks = 300;
  const Moments moments = timeline.moments();
  const std::uint64_t spacing = (moments.last - moments.first) / most_ticks;
  std::vector<Scrubber::Tick> all;
  for (const auto& [moment, event] : timeline.events()) {
    if (!counts(event)) continue;
    if (all.empty() || moment > all.back().moment + spacing) all.push_back({moment});
    if (event.kind == "collision") all.back().is_trouble = true;
  }
  return all;
}

void Scrubbing::tell_events(const World& shown, Frame& frame) const {
  const std::uint64_t now = timeline.moments().shown;
  const std::span<const TimedEvent> events = timeline.events();
  std::string text;
  std::size_t count = 0;
  for (auto place = std::ranges::lower_bound(events, now, {}, &TimedEvent::moment);
       place != events.end() && place->moment == now; ++place) {
    const Event& event = place->event;
    if (!counts(event)) continue;
    ++count;
    if (count > 1) continue;
    text = event.kind;
    if (const Index i = shown.index_of(event.object); i != nobody)
      text += fmt::format(" of {}", shown.object(i).name);
    if (const Index i = shown.index_of(event.other); i != nobody)
      text += fmt::format(" and {}", shown.object(i).name);
  }
  if (count > 1) text += fmt::format("; {} more", count - 1);
  if (count > 0) frame.add_note(fmt::format("In this step: {}.", text));
}

void Scrubbing::fill_panel(const World& shown, bool is_paused, Frame& frame) const {
  if (!timeline.problem().empty()) frame.add_warning(timeline.problem());
  if (!timeline.is_on()) return;
  const Moments moments = timeline.moments();
  const std::vector<Scrubber::Tick> all_ticks = ticks();
  frame.set_scrubber({moments, all_ticks});
  const std::uint64_t steps_back = moments.present - moments.shown;
  if (steps_back > 0) {
    frame.add_note(fmt::format("This was {} step{} ago. An edit here drops what came after.",
                               steps_back, steps_back == 1 ? "" : "s"));
  }
  if (is_paused) tell_events(shown, frame);
  const auto add_button = [&](std::string_view name, std::string_view label, bool is_enabled) {
    frame.add_button(name, label);
    if (!is_enabled) frame.disable_button(name);
  };
  add_button("back", "Back", moments.shown > moments.first);
  add_button("last_event", "Last event", last_event().has_value());
  add_button("next_event", "Next event", next_event().has_value());
  add_button("go_on", "Go on here", steps_back > 0);
  add_button("undo", "Undo", timeline.can_undo());
}

}  // namespace teleoperation
