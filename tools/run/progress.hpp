#pragma once

#include <chrono>
#include <cstdint>

namespace paddock::tools {

/// A line on standard error that rewrites itself. It shows only on a terminal, after half a second.
class Progress {
 public:
  /// If `exact`, the run will take all its `steps`, so the time left can be told.
  Progress(std::uint64_t steps, bool exact, const char* noun = "step");
  void hide() { next_refresh_ = UINT64_MAX; }
  /// Makes way for other text.
  void clear();
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(std::uint64_t done) {
    if (done >= next_refresh_) refresh(done);
  }

 private:
  void refresh(std::uint64_t done);

  std::uint64_t steps_, next_refresh_;
  const char* noun_;
  bool exact_, shown_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace paddock::tools
