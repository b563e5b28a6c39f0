// What a person at a terminal sees of a long run, and how they end it.
#pragma once

#include <chrono>
#include <csignal>
#include <cstdint>

namespace paddock::tools {

/// A line on standard error that rewrites itself. It shows only on a terminal, after half a second.
class Progress {
 public:
  /// If `exact`, the run will take all its `steps`, so the time left can be told.
  Progress(std::uint64_t steps, bool exact, const char* noun = "step");
  void hide() { next_look_ = UINT64_MAX; }
  /// Makes way for other text.
  void clear();
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(std::uint64_t done) {
    if (done >= next_look_) look(done);
  }

 private:
  void look(std::uint64_t done);

  std::uint64_t steps_, next_look_;
  const char* noun_;
  bool exact_, shown_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// While this lives, Ctrl-C or SIGTERM only asks the run to end. Another, two seconds or more
/// later, ends the program at once.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// The signal that came, or 0.
  int signal() const;
};

}  // namespace paddock::tools
