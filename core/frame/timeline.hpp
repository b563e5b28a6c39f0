// Keeps the history of a watched run, and brings a copy of the world to any moment of it.
#pragma once

#include <chrono>

#include "frame/history.hpp"
#include "step/live_world.hpp"

namespace paddock::core {

/// A clone, and its insides.
struct WorldCopy {
  std::unique_ptr<Simulation> simulation;
  LiveWorld* live = nullptr;
};

class TimelineService final : public Timeline {
 public:
  TimelineService(LiveWorld& live, std::function<WorldCopy()> make_copy)
      : live_(live), make_copy_(std::move(make_copy)) {}

  void start() noexcept override;
  bool is_on() const noexcept override { return history_ != nullptr; }
  std::string_view problem() const noexcept override { return problem_; }
  Moments moments() const noexcept override;
  std::span<const TimedEvent> events() const noexcept override;
  bool can_undo() const noexcept override { return is_on() && history_->has_edit(); }
  std::uint64_t interventions() const noexcept override { return interventions_; }
  void show(std::uint64_t moment) noexcept override;
  void expect_steps(std::uint64_t count) noexcept override { steps_left_ = count; }

  bool shows_past() const { return is_on() && shown_ < history_->present(); }
  /// The world itself, or the copy at the moment that is shown. If that fails, it shows the
  /// present.
  LiveWorld& shown_world();
  /// Of the world or its copy. Empty if the timeline is off, or goes off because this fails.
  std::optional<Snapshot> take_snapshot(LiveWorld& world);

  // What happens to the world itself.
  void before_step() {
    if (is_on() && has_unsaved_change_) [[unlikely]]
      add_checkpoint({});
  }
  void after_step(const RequestList& requests) {
    if (is_on()) [[unlikely]]
      add_step(requests);
  }
  /// For whatever changes it between two steps.
  void note_change();
  /// The same for what a person can undo.
  void note_edit(Snapshot before);
  void note_intervention() { ++interventions_; }
  /// It is another world now, to which no saved state fits.
  void note_reload();

  /// Makes the moment that is shown the present, with the world as the snapshot has it.
  void go_on_from(const Snapshot& snapshot);
  void undo();

 private:
  using Steady = std::chrono::steady_clock;

  void add_step(const RequestList& requests);
  void add_checkpoint(Checkpoint checkpoint);
  void bring_copy_to(std::uint64_t moment);
  void repeat_step(std::uint64_t moment);
  void restore_world(const Snapshot& snapshot);
  void turn_off(std::string_view why);

  LiveWorld& live_;
  std::function<WorldCopy()> make_copy_;
  std::unique_ptr<History> history_;
  bool was_started_ = false, has_unsaved_change_ = false;
  std::uint64_t shown_ = 0, steps_left_ = 0, interventions_ = 0;
  Steady::time_point shortcut_due_;
  WorldCopy copy_;
  std::optional<std::uint64_t> copy_moment_;  // empty if it is at none of the history
  std::string problem_;
};

/// Of an error, as a live view's panel has no room for the rest.
inline std::string_view first_line_of(std::string_view message) {
  return message.substr(0, message.find('\n'));
}

/// What the live controls have saved, such as how a robot is driven by hand.
std::vector<std::byte> state_of_controls(const LiveWorld& world);

}  // namespace paddock::core
