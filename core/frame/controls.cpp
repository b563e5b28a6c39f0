#include "frame/controls.hpp"

namespace paddock::core {
namespace {

using Restart = Response::Restart;

/// All but the live controls, until one takes the event.
void ask_plugins(const LiveWorld& world, Response& response) {
  for (const Batch* batch : world.batches.all) {
    if (!response.taken && !is_live_controls(batch->plugin().descriptor()))
      batch->plugin().call(&Descriptor::respond, response, "respond");
  }
}

}  // namespace

NextAction Controls::poll(bool is_over, FunctionRef<bool(const InputEvent&)> intercept,
                          Faults& faults) noexcept {
  if (!display_.is_watched()) return is_over ? NextAction::stop : NextAction::step;
  return detail::guard(faults, [&] {
    if (display_.has_live_view()) timeline_.start();
    const bool has_input = take_input(intercept);
    if (has_input || is_over != was_over_) display_.invalidate_live_views();
    was_over_ = is_over;
    // The caller must look again at whether its run is over.
    if (has_input) return NextAction::wait;

    const bool shows_past = timeline_.shows_past();
    Pacing pacing{live_.view, is_over && !shows_past, !systems_are_ready(), has_had_input_,
                  display_.has_live_view()};
    live_.controls().call(&Descriptor::pace, pacing, "pace");
    display_.set_pace(pacing.draws, pacing.state);
    if (shows_past && pacing.action == NextAction::step) {
      // The views catch up with the run before it goes on.
      timeline_.show(timeline_.moments().shown + 1);
      if (pacing.draws) display_.invalidate_live_views();
    } else if (pacing.action != NextAction::wait) {
      return pacing.action;
    }
    display_.update_live_views();
    if (pacing.longest_wait > 0) inbox.wait(pacing.longest_wait);
    return NextAction::wait;
  });
}

void Controls::apply(const InputEvent& event, Faults& faults) noexcept {
  detail::guard(faults, [&] { dispatch(event, true); });
}

bool Controls::take_input(FunctionRef<bool(const InputEvent&)> intercept) {
  bool has_input = false;
  for (const Inbox::Kept& kept : inbox.take()) {
    has_input = has_input || kept.event.kind != InputEvent::Kind::hover;
    if (!intercept || !intercept(kept.event)) dispatch(kept.event, false);
  }
  has_had_input_ = has_had_input_ || has_input;
  return has_input;
}

void Controls::dispatch(const InputEvent& event, bool is_replay) {
  if (event.kind == InputEvent::Kind::hover) {
    // These come too often to save the world for each.
    Response response{live_.view, event, is_replay};
    ask_plugins(live_, response);
    if (response.taken) timeline_.note_change();
    else ask_controls(response);
    restart(response.restart);
    apply_requests();
    return;
  }
  if (event.kind != InputEvent::Kind::key_up) display_.refusal.clear();
  live_.controls();  // starts them, so that their state can be compared
  LiveWorld& shown = timeline_.shown_world();
  const bool has_changed_run = &shown == &live_ ? dispatch_in_present(event, is_replay)
                                                : dispatch_in_past(shown, event, is_replay);
  if (has_changed_run && !is_replay) timeline_.note_intervention();
}

bool Controls::dispatch_in_present(const InputEvent& event, bool is_replay) {
  std::optional<Snapshot> before = timeline_.take_snapshot(live_);
  const std::vector<std::byte> controls_before = state_of_controls(live_);
  const bool had_requests = live_.queue.any_waiting();
  Response response{live_.view, event, is_replay};
  ask_plugins(live_, response);
  const bool was_taken = response.taken;
  if (!was_taken) ask_controls(response);

  const std::optional<Snapshot> after = timeline_.take_snapshot(live_);
  const bool is_reset =
      response.restart == Restart::reset || response.restart == Restart::reset_with_edits;
  const bool is_edit = is_reset || live_.queue.any_waiting() != had_requests ||
                       (before && after && before->state != after->state);
  const bool has_changed_run = is_edit || was_taken || response.restart != Restart::none ||
                               controls_before != state_of_controls(live_);
  if (has_changed_run) timeline_.note_change();
  restart(response.restart);
  if (is_edit && before && response.restart != Restart::reload) {
    const bool is_accepted = try_edit(*before);
    if (is_accepted && !event.continues) timeline_.note_edit(std::move(*before));
  } else {
    apply_requests();
  }
  return has_changed_run;
}

/// The event is tried on the copy. If it changes anything there, the run goes on from that moment.
bool Controls::dispatch_in_past(LiveWorld& past, const InputEvent& event, bool is_replay) {
  const Moments moments = timeline_.moments();
  std::optional<Snapshot> before = timeline_.take_snapshot(past);
  if (!before) return dispatch_in_present(event, is_replay);
  const std::vector<std::byte> controls_before = state_of_controls(live_);
  Response response{past.view, event, is_replay};
  ask_plugins(past, response);
  if (response.taken) {
    // The plugin may keep things that it doesn't save, so the real one must get the event too.
    timeline_.go_on_from(*before);
    dispatch_in_present(event, is_replay);
    return true;
  }
  ask_controls(response);
  const std::optional<Snapshot> after = timeline_.take_snapshot(past);
  if (!after) return false;
  const bool is_edit = before->state != after->state;
  if (is_edit || response.restart == Restart::from_shown_moment ||
      controls_before != state_of_controls(live_)) {
    timeline_.show(moments.shown);
    timeline_.go_on_from(*after);
    const bool is_accepted = try_edit(*before);
    if (is_accepted && is_edit) timeline_.note_edit(std::move(*before));
    return true;
  }
  if (response.restart == Restart::none) return false;
  // A reset, a reload or an undo is about the run as a whole, so it drops nothing.
  timeline_.show(moments.present);
  return dispatch_in_present(event, is_replay);
}

void Controls::ask_controls(Response& response) {
  live_.controls().call(&Descriptor::respond, response, "respond");
}

void Controls::apply_requests() {
  if (live_.queue.any_waiting()) timeline_.note_change();
  edits_.apply_early();
}

bool Controls::try_edit(const Snapshot& before) {
  try {
    apply_requests();
    return true;
  } catch (const Error& error) {
    timeline_.go_on_from(before);
    display_.refusal = fmt::format("That edit was undone: {}", first_line_of(error.what()));
    return false;
  }
}

/// A file that can't be read again leaves the world as it is, and the person is told.
void Controls::restart(Restart how) {
  detail::Fault fault;
  if (how == Restart::before_last_edit) timeline_.undo();
  if (how == Restart::reset) stepping_.reset({}, fault);
  if (how == Restart::reset_with_edits) stepping_.reset({.keep_edits = true}, fault);
  if (how == Restart::reload) stepping_.reload(live_.state.clock.seed, true, fault);
  if (!fault.failed) return;
  if (live_.is_half_changed) fault.rethrow();
  display_.load_warnings = {std::string(first_line_of(fault.message)),
                            "The world was not changed."};
}

bool Controls::systems_are_ready() {
  bool all_are_ready = true;
  for (const Batch* batch : live_.batches.live_systems) {
    bool ready = true;
    batch->plugin().call(&Descriptor::ready, ready, "ready");
    all_are_ready = all_are_ready && ready;
  }
  if (!all_are_ready) apply_requests();
  return all_are_ready;
}

}  // namespace paddock::core
