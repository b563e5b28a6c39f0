#include <fmt/core.h>

#include <algorithm>

#include "bench/timing.hpp"
#include "common/builtin.hpp"
#include "common/json.hpp"
#include "common/options.hpp"

namespace paddock::tools {
namespace {

/// Over every sensor's "ranges"; NaN if there are none.
double mean_range(const World& world) {
  double sum = 0, count = 0;
  for (Index i = 0; i < world.bodies().size; ++i) {
    for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
      const SensorInfo sensor = world.sensor(i, slot);
      for (const ChannelData* channel : sensor.channels) {
        if (channel->name != "ranges") continue;
        channel->visit_row(sensor.row, [&](auto ranges) {
          for (const auto range : ranges) sum += static_cast<double>(range);
          count += static_cast<double>(ranges.size());
        });
      }
    }
  }
  return count > 0 ? sum / count : std::nan("");
}

struct BenchStep {
  std::string path;
  std::int64_t steps = 100;
  WorldOptions world_options;
  int threads = 1;
  bool json = false;

  static constexpr std::array params{
      param<&BenchStep::path>("world", "The world file").positional().required(),
      param<&BenchStep::steps>("steps", "Steps in each repeat").in("N").at_least(1),
      include<&BenchStep::world_options>(), threads_option<&BenchStep::threads>(),
      param<&BenchStep::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const {
    std::unique_ptr<Simulation> world;
    const double load_ms = milliseconds(
        [&] { world = world_options.load(host, path, {.threads = threads, .headless = true}); });
    const auto count = static_cast<std::uint64_t>(steps);
    const auto per_step = 1 / static_cast<double>(steps);

    constexpr int least_repeats = 3;
    constexpr double least_total_ms = 500;
    double best_ms = infinity, total_ms = 0, range = 0;
    for (int repeat = 0; repeat < least_repeats || total_ms < least_total_ms; ++repeat) {
      const double ms = milliseconds([&] { world->step(count); });
      if (repeat == 0) range = mean_range(*world);  // later repeats have other noise
      best_ms = std::min(best_ms, ms);
      const double reset_ms = milliseconds([&] { world->reset(); });
      total_ms += ms + reset_ms;
    }
    // Timing the phases slows a small world down, so it has a run of its own.
    std::array<double, phase_names.size()> seconds{};
    world->step_timed(count, seconds);
    const auto phase_ms = [&](std::size_t k) { return 1e3 * seconds[k] * per_step; };

    if (json) {
      Json phases = Json::object();
      for (std::size_t k = 0; k < seconds.size(); ++k)
        phases[std::string(phase_names[k])] = phase_ms(k);
      fmt::print("{}", json_line({{"ms_per_step", best_ms * per_step},
                                  {"mean_range", range},
                                  {"load_ms", load_ms},
                                  {"simd", host.simd()},
                                  {"threads", world->threads()},
                                  {"phases", phases}}));
      return 0;
    }
    fmt::print("{:.4g} ms per step ({}, threads: {})\n", best_ms * per_step, host.simd(),
               world->threads());
    for (std::size_t k = 0; k < seconds.size(); ++k)
      fmt::print("  {:<11}{:.4g} ms\n", phase_names[k], phase_ms(k));
    fmt::print("loaded in {:.4g} ms{}\n", load_ms,
               std::isnan(range) ? "" : fmt::format("; mean range {:.4f} m", range));
    return 0;
  }
};

}  // namespace

constexpr Descriptor bench_step_tool =
    tool<BenchStep>("bench step", "Time a world's steps, as the best of several repeats");

}  // namespace paddock::tools
