// Input events from any thread, waiting for the stepping one.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "paddock/input.hpp"
#include "paddock/services.hpp"

namespace paddock::core {

class Inbox final : public service::Inbox {
 public:
  struct Kept {
    InputEvent event;  // whose name and text are these
    std::string name, text;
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

}  // namespace paddock::core
