#include "frame/controls.hpp"

namespace paddock::core {

void Inbox::send(const InputEvent& event) noexcept {
  constexpr std::size_t most_waiting = 4096;  // perhaps nobody polls
  const std::scoped_lock lock(mutex_);
  if (!waiting_.empty() && waiting_.back().event.kind == InputEvent::Kind::hover)
    waiting_.pop_back();
  if (waiting_.size() < most_waiting) waiting_.push_back({event, std::string(event.name)});
  arrival_.notify_one();
}

std::vector<Inbox::Kept> Inbox::take() {
  const std::scoped_lock lock(mutex_);
  std::vector<Kept> taken;
  taken.swap(waiting_);
  for (Kept& kept : taken) kept.event.name = kept.name;
  return taken;
}

void Inbox::wait(double seconds) {
  constexpr double longest = 0.015;  // s; the caller must look at signals and at its views again
  std::unique_lock lock(mutex_);
  arrival_.wait_for(lock, std::chrono::duration<double>(std::fmin(seconds, longest)),
                    [&] { return !waiting_.empty(); });
}

NextAction Controls::poll(bool is_over, FunctionRef<bool(const InputEvent&)> intercept,
                          Faults& faults) noexcept {
  if (!display_.is_watched()) return is_over ? NextAction::stop : NextAction::step;
  return detail::guard(faults, [&] {
    const bool has_input = take_input(intercept);
    if (has_input || is_over != was_over_) display_.invalidate_live_views();
    was_over_ = is_over;
    if (has_input)
      return NextAction::wait;  // the caller must look again at whether its run is over

    Pacing pacing{live_.view, is_over, !systems_are_ready(), has_had_input_,
                  display_.has_live_view()};
    live_.system_with(&Descriptor::pace, alias::for_pacing).call(&Descriptor::pace, pacing, "pace");
    display_.set_pace(pacing.draws, pacing.state);
    if (pacing.action != NextAction::wait) return pacing.action;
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
  const Instance& controls = live_.system_with(&Descriptor::pace, alias::for_pacing);
  Response response{live_.view, event, is_replay};
  for (const Batch* batch : live_.batches.all) {
    if (!response.taken && &batch->plugin() != &controls)
      batch->plugin().call(&Descriptor::respond, response, "respond");
  }
  if (!response.taken) controls.call(&Descriptor::respond, response, "respond");
  restart(response.restart);
  edits_.apply_early();
}

/// A file that can't be read again leaves the world as it is, and the person is told.
void Controls::restart(Response::Restart how) {
  detail::Fault fault;
  if (how == Response::Restart::reset) stepping_.reset({}, fault);
  if (how == Response::Restart::reset_with_edits) stepping_.reset({.keep_edits = true}, fault);
  if (how == Response::Restart::reload) stepping_.reload(live_.state.clock.seed, true, fault);
  if (!fault.failed) return;
  if (live_.is_half_changed) fault.rethrow();
  display_.load_warnings = {std::string(split(fault.message, '\n').front()),
                            "The world goes on as it was."};
}

bool Controls::systems_are_ready() {
  bool all_are_ready = true;
  for (const Batch* batch : live_.batches.live_systems) {
    bool ready = true;
    batch->plugin().call(&Descriptor::ready, ready, "ready");
    all_are_ready = all_are_ready && ready;
  }
  if (!all_are_ready) edits_.apply_early();
  return all_are_ready;
}

}  // namespace paddock::core
