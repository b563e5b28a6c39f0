#include "run/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace paddock::tools {
namespace {

/// Replaces the line. A terminal that has closed must not cost the run its files, so this can't
/// fail.
void show(const std::string& line) {
  static_cast<void>(std::fputs(("\r\x1b[K" + line).c_str(), stderr));
}

}  // namespace

Progress::Progress(std::uint64_t steps, bool exact, const char* noun)
    : steps_(steps),
      next_look_(isatty(STDERR_FILENO) != 0 ? 1 : std::numeric_limits<std::uint64_t>::max()),
      noun_(noun),
      exact_(exact) {}

void Progress::clear() {
  if (std::exchange(shown_, false)) show("");
}

void Progress::look(std::uint64_t done) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const double rate = static_cast<double>(done) / std::max(seconds, 1e-6);
  // Reading the clock costs a tenth of a small world's step, so look about ten times a second.
  next_look_ = done + std::clamp<std::uint64_t>(static_cast<std::uint64_t>(rate / 10), 1, done);
  if (seconds < 0.5) return;
  shown_ = true;
  if (!exact_)
    return show(fmt::format("{} {} of at most {}, {:.0f} {}s/s", noun_, done, steps_, rate, noun_));
  const double share = std::min(static_cast<double>(done) / static_cast<double>(steps_), 1.0);
  const double left = seconds / share - seconds;
  show(fmt::format("[{:<20}] {} {} of {} ({}%), {} left, {:.{}f} {}s/s",
                   std::string(static_cast<std::size_t>(20 * share), '#'), noun_, done, steps_,
                   static_cast<int>(100 * share),
                   left < 120    ? fmt::format("{:.0f} s", left)
                   : left < 7200 ? fmt::format("{:.0f} min", left / 60)
                                 : fmt::format("{:.1f} h", left / 3600),
                   rate, rate < 10 ? 2 : 0, noun_));
}

}  // namespace paddock::tools
