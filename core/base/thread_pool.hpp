// A world's threads.
#pragma once

#include <memory>

#include "paddock/basics.hpp"

namespace paddock::core {

/// What one loop has been seen to cost. It decides how the loop is shared out, never its result.
struct LoopTiming {
  double seconds_per_item = 0;
  std::uint32_t calls = 0;
};

class ThreadPool {
 public:
  using Body = FunctionRef<void(std::size_t begin, std::size_t end)>;

  /// 0 for one on each core. No thread starts until a loop is worth it.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int count() const { return count_; }

  /// Covers [0, count) with calls of `body`, each on about `grain` items or more.
  void run(std::size_t count, std::size_t grain, Body body);

  /// The same, finding the grain by timing the loop now and then.
  void run(LoopTiming& pace, std::size_t count, Body body) {
    if (count_ > 1 && count > 1) run_paced(pace, count, body);
    else if (count > 0) body(0, count);
  }

 private:
  struct Arena;

  void run_paced(LoopTiming& pace, std::size_t count, Body body);

  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace paddock::core
