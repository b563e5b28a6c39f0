// What it takes to repeat any part of a run: saved states, and the requests of each step.
#pragma once

#include <deque>

#include "paddock/timeline.hpp"
#include "step/request_queue.hpp"

namespace paddock::core {

/// A world between two steps.
struct Snapshot {
  std::string state;
  // What a state file leaves out, and the next step may depend on.
  std::vector<std::byte> controls;
  std::vector<Event> events;
  bool has_begun_early = false;

  std::size_t bytes() const {
    return state.size() + controls.size() + events.size() * sizeof(Event);
  }
};

struct Checkpoint {
  std::uint64_t moment = 0;
  Snapshot snapshot;
  /// The steps from the checkpoint before lead here too, so this one only saves time.
  bool is_shortcut = false;
  std::optional<Snapshot> before_edit;  // if a person's edit made it

  std::size_t bytes() const { return snapshot.bytes() + (before_edit ? before_edit->bytes() : 0); }
};

class History {
 public:
  /// Beyond this it drops shortcuts, and then the oldest part of the run.
  static constexpr std::size_t most_bytes = std::size_t{256} << 20;

  std::uint64_t first() const { return present_ - digests_.size(); }
  std::uint64_t present() const { return present_; }
  std::span<const TimedEvent> events() const { return events_; }
  bool has_edit() const;

  /// The last one that is not after this moment.
  const Checkpoint& checkpoint_for(std::uint64_t moment) const;
  /// Those of the step that ended at this moment, or null if it had none.
  const RequestList* requests_of(std::uint64_t moment) const;
  std::uint32_t digest_at(std::uint64_t moment) const { return digests_[moment - first() - 1]; }

  /// At the present moment.
  void add_checkpoint(Checkpoint checkpoint);
  /// `digest` tells a faithful repeat of the step from another.
  void add_step(const RequestList& requests, std::span<const Event> events, std::uint32_t digest);
  /// Makes this moment the present.
  void drop_after(std::uint64_t moment);
  /// Drops the last edit and all that came after it, and gives the world as it was before.
  Snapshot drop_last_edit();
  /// Drops everything. The moments go on counting.
  void clear();

 private:
  struct StepRequests {
    std::uint64_t moment;
    RequestList requests;
  };

  void keep_within_limits();
  bool drop_a_shortcut();
  void drop_first_checkpoint();

  std::uint64_t present_ = 0;
  std::deque<Checkpoint> checkpoints_;
  std::deque<StepRequests> requests_;
  std::size_t request_bytes_ = 0;
  std::deque<std::uint32_t> digests_;  // one for each step after `first`
  std::vector<TimedEvent> events_;
};

}  // namespace paddock::core
