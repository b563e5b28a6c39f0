#include "base/thread_pool.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <chrono>
#include <optional>
#include <thread>
#include <vector>

namespace paddock::core {

struct ThreadPool::Arena {
  explicit Arena(int threads) : tasks(threads) {}

  std::optional<tbb::global_control> beyond_cores;  // oneTBB stops at the core count unless told
  tbb::task_arena tasks;
};

ThreadPool::ThreadPool(int threads)
    : count_(threads > 0 ? threads : tbb::info::default_concurrency()) {
  if (count_ == 1) return;
  arena_ = std::make_unique<Arena>(count_);
  if (count_ > tbb::info::default_concurrency()) {
    arena_->beyond_cores.emplace(tbb::global_control::max_allowed_parallelism,
                                 static_cast<std::size_t>(count_));
  }
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, std::size_t grain, Body body) {
  grain = std::max<std::size_t>(grain, 1);
  if (count_ == 1 || count / 2 < grain) {
    if (count > 0) body(0, count);
    return;
  }
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer can't see into the oneTBB library, and would take each of its hand-overs for a
  // race.
  const std::size_t parts = std::min(static_cast<std::size_t>(count_), count / grain);
  std::vector<std::jthread> threads;
  for (std::size_t k = 0; k < parts; ++k)
    threads.emplace_back(body, k * count / parts, (k + 1) * count / parts);
#else
  arena_->tasks.execute([&] {
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, count, grain),
        [&](const tbb::blocked_range<std::size_t>& range) { body(range.begin(), range.end()); });
  });
#endif
}

void ThreadPool::run_paced(LoopTiming& pace, std::size_t count, Body body) {
  constexpr double worthwhile = 12e-6;  // s; the least work that repays handing it to a thread
  // The first calls run on cold caches, so they are all timed.
  constexpr std::uint32_t cold_calls = 4, calls_per_timing = 64;
  const bool timed = pace.calls < cold_calls || pace.calls % calls_per_timing == 0;
  ++pace.calls;
  // The timed items run on this thread alone, so they are a small part of the loop.
  constexpr std::size_t items_per_timed_item = 8, most_timed_items = 512;
  const std::size_t sample =
      timed ? std::clamp<std::size_t>(count / items_per_timed_item, 1, most_timed_items) : 0;
  if (timed) {
    const auto start = std::chrono::steady_clock::now();
    body(0, sample);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    constexpr double least_seconds = 1e-10;  // a coarse clock may give 0
    const double measured = std::max(spent.count() / static_cast<double>(sample), least_seconds);
    // One interrupted sample must not send a small world to the threads.
    constexpr double most_growth = 1.5;
    pace.seconds_per_item =
        pace.calls == 1 ? measured : std::min(measured, most_growth * pace.seconds_per_item);
  }
  const auto grain = static_cast<std::size_t>(worthwhile / pace.seconds_per_item);
  run(count - sample, grain,
      [&](std::size_t begin, std::size_t end) { body(sample + begin, sample + end); });
}

}  // namespace paddock::core
