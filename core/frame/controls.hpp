// Passes a person's input to the plugins, and lets the live controls pace the run.
#pragma once

#include <condition_variable>

#include "frame/display.hpp"
#include "step/edits.hpp"

namespace paddock::core {

/// Input events from any thread, waiting for the stepping one.
class Inbox final : public service::Inbox {
 public:
  struct Kept {
    InputEvent event;  // whose name is `name`
    std::string name;
  };

  void send(const InputEvent& event) noexcept override;
  std::vector<Kept> take();
  /// Until an event comes, but no longer than this.
  void wait(double seconds);

 private:
  std::mutex mutex_;
  std::condition_variable arrival_;
  std::vector<Kept> waiting_;
};

class Controls final : public service::Controls {
 public:
  Controls(LiveWorld& live, Edits& edits, Display& display, service::Stepping& stepping)
      : live_(live), edits_(edits), display_(display), stepping_(stepping) {}

  NextAction poll(bool is_over, FunctionRef<bool(const InputEvent&)> intercept,
                  Faults& faults) noexcept override;
  void apply(const InputEvent& event, Faults& faults) noexcept override;

  Inbox inbox;

 private:
  /// Gives whether there was any but the pointer's motion.
  bool take_input(FunctionRef<bool(const InputEvent&)> intercept);
  void dispatch(const InputEvent& event, bool is_replay);
  void restart(Response::Restart how);
  bool systems_are_ready();

  LiveWorld& live_;
  Edits& edits_;
  Display& display_;
  service::Stepping& stepping_;
  bool has_had_input_ = false, was_over_ = false;
};

}  // namespace paddock::core
