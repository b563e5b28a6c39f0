#include "run/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

namespace paddock::tools {
namespace {

constexpr double quiet_seconds = 0.5;  // a shorter run shows nothing
// Reading the clock costs a tenth of a small world's step, so it isn't read at each.
constexpr double refreshes_per_second = 10;
constexpr std::size_t bar_width = 20;  // characters

/// Replaces the line. A terminal that has closed must not cost the run its files, so this can't
/// fail.
void show(const std::string& line) {
  static_cast<void>(std::fputs(("\r\x1b[K" + line).c_str(), stderr));
}

std::string format_duration(double seconds) {
  constexpr double minute = 60, hour = 60 * minute;
  if (seconds < 2 * minute) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * hour) return fmt::format("{:.0f} min", seconds / minute);
  return fmt::format("{:.1f} h", seconds / hour);
}

}  // namespace

Progress::Progress(std::uint64_t steps, bool exact, const char* noun)
    : steps_(steps),
      next_refresh_(isatty(STDERR_FILENO) != 0 ? 1 : std::numeric_limits<std::uint64_t>::max()),
      noun_(noun),
      exact_(exact) {}

void Progress::clear() {
  if (shown_) show("");
  shown_ = false;
}

void Progress::refresh(std::uint64_t done) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  constexpr double least_seconds = 1e-6;  // the clock may not have ticked yet
  const double rate = static_cast<double>(done) / std::max(seconds, least_seconds);
  const auto interval = static_cast<std::uint64_t>(rate / refreshes_per_second);
  next_refresh_ = done + std::clamp<std::uint64_t>(interval, 1, done);
  if (seconds < quiet_seconds) return;
  shown_ = true;
  if (!exact_) {
    show(fmt::format("{} {} of at most {}, {:.0f} {}s/s", noun_, done, steps_, rate, noun_));
    return;
  }
  const double share = std::min(static_cast<double>(done) / static_cast<double>(steps_), 1.0);
  const std::string bar(static_cast<std::size_t>(bar_width * share), '#');
  const int percent = static_cast<int>(100 * share);
  const int rate_decimals = rate < 10 ? 2 : 0;  // at least two digits
  show(fmt::format("[{:<{}}] {} {} of {} ({}%), {} left, {:.{}f} {}s/s", bar, bar_width, noun_,
                   done, steps_, percent, format_duration(seconds / share - seconds), rate,
                   rate_decimals, noun_));
}

}  // namespace paddock::tools
