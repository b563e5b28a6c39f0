#include "frame/history.hpp"

namespace paddock::core {

bool History::has_edit() const {
  return std::ranges::any_of(checkpoints_, [](const Checkpoint& checkpoint) {
    return checkpoint.before_edit.has_value();
  });
}

const Checkpoint& History::checkpoint_for(std::uint64_t moment) const {
  return *std::prev(std::ranges::upper_bound(checkpoints_, moment, {}, &Checkpoint::moment));
}

const RequestList* History::requests_of(std::uint64_t moment) const {
  const auto found = std::ranges::lower_bound(requests_, moment, {}, &StepRequests::moment);
  return found != requests_.end() && found->moment == moment ? &found->requests : nullptr;
}

void History::add_checkpoint(Checkpoint checkpoint) {
  checkpoint.moment = present_;
  // A moment is shown as it was last left, so an earlier checkpoint of it is good only for undoing.
  if (!checkpoints_.empty() && checkpoints_.back().moment == present_) {
    Checkpoint& earlier = checkpoints_.back();
    earlier.snapshot = {};
    if (!checkpoint.before_edit) checkpoint.before_edit.swap(earlier.before_edit);
    if (!earlier.before_edit) checkpoints_.pop_back();
  }
  checkpoints_.push_back(std::move(checkpoint));
  keep_within_limits();
}

void History::add_step(const RequestList& requests, std::span<const Event> events,
                       std::uint32_t digest) {
  constexpr std::ptrdiff_t least_events = 100'000;
  ++present_;
  digests_.push_back(digest);
  if (!requests.empty()) {
    requests_.push_back({present_, requests});
    request_bytes_ += requests.bytes();
  }
  for (const Event& event : events) events_.push_back({present_, event});
  if (std::ssize(events_) > 2 * least_events)
    events_.erase(events_.begin(), events_.end() - least_events);
}

void History::drop_after(std::uint64_t moment) {
  digests_.resize(moment - first());
  present_ = moment;
  while (!checkpoints_.empty() && checkpoints_.back().moment > moment) checkpoints_.pop_back();
  while (!events_.empty() && events_.back().moment > moment) events_.pop_back();
  while (!requests_.empty() && requests_.back().moment > moment) {
    request_bytes_ -= requests_.back().requests.bytes();
    requests_.pop_back();
  }
}

Snapshot History::drop_last_edit() {
  while (!checkpoints_.back().before_edit) checkpoints_.pop_back();
  Checkpoint edit = std::move(checkpoints_.back());
  checkpoints_.pop_back();
  drop_after(edit.moment);
  return std::move(edit.before_edit).value_or(Snapshot());
}

void History::clear() {
  const std::uint64_t present = present_;
  *this = {};
  present_ = present;
}

void History::keep_within_limits() {
  constexpr std::size_t most_shortcuts = 256, most_checkpoints = 10'000;
  while (checkpoints_.size() > 1) {
    std::size_t shortcuts = 0, shortcut_bytes = 0;
    std::size_t other_bytes = request_bytes_ + digests_.size() * sizeof(std::uint32_t);
    for (const Checkpoint& checkpoint : checkpoints_) {
      if (checkpoint.is_shortcut) {
        ++shortcuts;
        shortcut_bytes += checkpoint.bytes();
      } else {
        other_bytes += checkpoint.bytes();
      }
    }
    // Shortcuts come by the clock. They have a half of their own, so that they don't decide how far
    // back a run can go, which its recording must be able to repeat.
    if (shortcuts > most_shortcuts || shortcut_bytes > most_bytes / 2) {
      if (drop_a_shortcut()) continue;
    }
    if (other_bytes <= most_bytes / 2 && checkpoints_.size() - shortcuts <= most_checkpoints)
      return;
    drop_first_checkpoint();
  }
}

/// The one whose loss leaves the shortest gap. Gaps count for less in the far past.
bool History::drop_a_shortcut() {
  std::size_t best = 0;
  double least_cost = infinity;
  for (std::size_t k = 1; k + 1 < checkpoints_.size(); ++k) {
    if (!checkpoints_[k].is_shortcut) continue;
    const auto gap = static_cast<double>(checkpoints_[k + 1].moment - checkpoints_[k - 1].moment);
    const auto age = static_cast<double>(present_ - checkpoints_[k].moment + 1);
    const double cost = gap / std::sqrt(age);
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = k;
  }
  if (best > 0) checkpoints_.erase(checkpoints_.begin() + static_cast<std::ptrdiff_t>(best));
  return best > 0;
}

void History::drop_first_checkpoint() {
  checkpoints_.pop_front();
  checkpoints_.front().is_shortcut = false;
  const std::uint64_t moment = checkpoints_.front().moment;
  digests_.erase(digests_.begin(),
                 digests_.begin() + static_cast<std::ptrdiff_t>(moment - first()));
  events_.erase(events_.begin(),
                std::ranges::lower_bound(events_, moment, {}, &TimedEvent::moment));
  while (!requests_.empty() && requests_.front().moment <= moment) {
    request_bytes_ -= requests_.front().requests.bytes();
    requests_.pop_front();
  }
}

}  // namespace paddock::core
