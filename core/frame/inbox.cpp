#include "frame/inbox.hpp"

#include <chrono>
#include <cmath>

namespace paddock::core {

void Inbox::send(const InputEvent& event) noexcept {
  constexpr std::size_t most_waiting = 4096;  // perhaps nobody polls
  const std::scoped_lock lock(mutex_);
  if (!waiting_.empty()) {
    const InputEvent::Kind last = waiting_.back().event.kind;
    const bool is_outdated =
        last == InputEvent::Kind::hover || (last == InputEvent::Kind::seek && event.kind == last);
    if (is_outdated) waiting_.pop_back();
  }
  if (waiting_.size() < most_waiting)
    waiting_.push_back({event, std::string(event.name), std::string(event.text)});
  arrival_.notify_one();
}

std::vector<Inbox::Kept> Inbox::take() {
  const std::scoped_lock lock(mutex_);
  std::vector<Kept> taken;
  taken.swap(waiting_);
  for (Kept& kept : taken) {
    kept.event.name = kept.name;
    kept.event.text = kept.text;
  }
  return taken;
}

void Inbox::wait(double seconds) {
  constexpr double longest = 0.015;  // s; the caller must look at signals and at its views again
  std::unique_lock lock(mutex_);
  arrival_.wait_for(lock, std::chrono::duration<double>(std::fmin(seconds, longest)),
                    [&] { return !waiting_.empty(); });
}

}  // namespace paddock::core
