// The loop of the commands that run a world.
#pragma once

#include <fmt/core.h>

#include <paddock/sdk.hpp>

#include "run/interruption.hpp"
#include "run/progress.hpp"
#include "run/until.hpp"

namespace paddock::tools {

inline constexpr std::int64_t default_step_limit = 10'000;

struct LoopEnd {
  /// By a count of steps, by an event, by the person who watches, or by a signal.
  bool was_cut_short = false;
  std::string remark;  // for standard error
};

/// Exactly `steps`, or else until the world is done, but at most `limit` unless a person is
/// watching. An `event`, as `--until` gives it, ends the run sooner.
struct RunLength {
  std::optional<std::int64_t> steps;
  std::uint64_t limit = default_step_limit;
  std::string event;
  FunctionRef<bool()> is_over;  // in place of the world's being done
};

/// Calls `step()` for so long. A person who watches, or a signal, may end it sooner.
template <class Step>
LoopEnd run_loop(Simulation& world, const RunLength& length, const Interruption& interruption,
                 const Step& step, FunctionRef<bool(const InputEvent&)> intercept = {}) {
  const std::optional<std::int64_t>& steps = length.steps;
  std::uint64_t limit = length.limit;
  std::optional<EventWatch> watch;
  if (!length.event.empty()) watch.emplace(length.event, world);
  const auto remark = [&] { return watch ? watch->remark() : ""; };
  const bool watched = world.is_watched();
  if (steps) limit = static_cast<std::uint64_t>(*steps);
  else if (watched) limit = UINT64_MAX;
  if (steps) world.service<Timeline>()->expect_steps(limit);
  Progress progress(limit, steps.has_value());
  if (watched) progress.hide();
  std::uint64_t done = 0;
  while (done < limit && interruption.signal() == 0) {
    const bool is_over = length.is_over ? length.is_over() : !steps && world.done();
    const NextAction action = world.poll_controls(is_over, intercept);
    if (action == NextAction::stop) return {steps || !world.done(), remark()};
    if (action == NextAction::wait) continue;
    step();
    ++done;
    progress.update(done);
    if (watch && watch->observe(world)) return {true, remark()};
  }
  if (interruption.signal() != 0)
    return {steps || !world.done(), fmt::format("interrupted after {} steps\n", done)};
  if (steps || world.done()) return {steps.has_value(), remark()};
  return {false, fmt::format("{}the world is not done after {} steps; --steps N runs longer\n",
                             remark(), done)};
}

}  // namespace paddock::tools
