// Passes a person's input to the plugins, and lets the live controls pace the run.
#pragma once

#include "frame/display.hpp"
#include "frame/inbox.hpp"
#include "step/edits.hpp"

namespace paddock::core {

class Controls final : public service::Controls {
 public:
  Controls(LiveWorld& live, Edits& edits, Display& display, TimelineService& timeline,
           service::Stepping& stepping)
      : live_(live), edits_(edits), display_(display), timeline_(timeline), stepping_(stepping) {}

  NextAction poll(bool is_over, FunctionRef<bool(const InputEvent&)> intercept,
                  Faults& faults) noexcept override;
  void apply(const InputEvent& event, Faults& faults) noexcept override;

  Inbox inbox;

 private:
  /// Gives whether there was any but the pointer's motion.
  bool take_input(FunctionRef<bool(const InputEvent&)> intercept);
  void dispatch(const InputEvent& event, bool is_replay);
  /// Each of these two gives whether the event has changed the run.
  bool dispatch_in_present(const InputEvent& event, bool is_replay);
  bool dispatch_in_past(LiveWorld& past, const InputEvent& event, bool is_replay);
  void ask_controls(Response& response);
  void apply_requests();
  /// If a plugin can't work with the edit, this goes back to `before` and gives false.
  bool try_edit(const Snapshot& before);
  void restart(Response::Restart how);
  bool systems_are_ready();

  LiveWorld& live_;
  Edits& edits_;
  Display& display_;
  TimelineService& timeline_;
  service::Stepping& stepping_;
  bool has_had_input_ = false, was_over_ = false;
};

}  // namespace paddock::core
