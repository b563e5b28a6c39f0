// Heeding a person or a live system that steers the run.
#include "paddock/text.hpp"
#include "step/live_world.hpp"

namespace paddock::core {

bool LiveWorld::is_watched() const noexcept {
  const auto is_live = [](const Batch* batch) { return batch->plugin().descriptor().live; };
  return std::ranges::any_of(batches_.renderers, is_live) || !batches_.live_systems.empty();
}

void LiveWorld::try_apply_input(const InputEvent& gesture, Faults& faults) noexcept {
  detail::guard(faults, [&] { carry_out(gesture, false); });
}

void LiveWorld::carry_out(const InputEvent& gesture, bool sets_pace) {
  Response response{*this, gesture};
  for (const Batch* batch : batches_.all) {
    if (!response.taken) batch->plugin().call(&Descriptor::respond, response, "respond");
  }
  if (!response.taken && sets_pace) studio_.console.set_pace(gesture);
  try {
    const Console::Order order = response.taken
                                     ? Console::Order::none
                                     : studio_.console.respond(gesture, *this, *model_, state_);
    if (order == Console::Order::reset) reset();
    if (order == Console::Order::reload) reload(state_.clock.seed);
  } catch (const Error& error) {
    if (failed_) throw;
    studio_.console.tell(std::string(split(error.what(), '\n').front()));
  }
  apply_requests_early();
}

bool LiveWorld::systems_are_ready() {
  bool all = true;
  for (const Batch* batch : batches_.live_systems) {
    bool ready = true;
    batch->plugin().call(&Descriptor::ready, ready, "ready");
    all = all && ready;
  }
  if (!batches_.live_systems.empty() && !all) apply_requests_early();
  return all;
}

Simulation::NextAction LiveWorld::try_poll_controls(bool is_over,
                                                    FunctionRef<bool(const InputEvent&)> intercept,
                                                    Faults& faults) noexcept {
  NextAction action = is_over ? NextAction::stop : NextAction::step;
  if (!is_watched()) return action;
  detail::guard(faults, [&] {
    bool has_gestures = false;
    for (const Console::Kept& kept : studio_.console.take()) {
      has_gestures = has_gestures || kept.gesture.kind != InputEvent::Kind::hover;
      if (!intercept || !intercept(kept.gesture)) carry_out(kept.gesture, true);
    }
    // After a gesture the caller must look again at whether its run is over.
    const bool is_held = !has_gestures && !systems_are_ready();
    action =
        has_gestures ? NextAction::wait : studio_.console.action(is_over, is_held, state_.clock.dt);
    const bool has_news = std::exchange(studio_.was_over, is_over) != is_over || has_gestures;
    studio_.behind.resize(batches_.renderers.size(), true);
    for (std::size_t k = 0; k < batches_.renderers.size() && has_news; ++k) {
      if (batches_.renderers[k]->plugin().descriptor().live) studio_.behind[k] = true;
    }
    if (action != NextAction::wait || has_gestures) return;
    draw(Audience::live);
    if (!is_held) studio_.console.wait();
  });
  return action;
}

}  // namespace paddock::core
