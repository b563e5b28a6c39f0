#include <fmt/core.h>

#include <algorithm>

#include "bench/timing.hpp"
#include "common/builtin.hpp"
#include "common/json.hpp"
#include "common/options.hpp"

namespace paddock::tools {
namespace {

constexpr int most_frames = 1'000'000;  // the time of each is kept

struct BenchFrame {
  std::string path;
  int steps = 50;
  WorldOptions world_options;
  bool json = false;

  static constexpr std::array params{
      param<&BenchFrame::path>("world", "The world file").positional().required(),
      param<&BenchFrame::steps>("steps", "Number of steps; a frame is built after each")
          .in("N")
          .between(1, most_frames),
      include<&BenchFrame::world_options>(),
      param<&BenchFrame::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const {
    const auto world = world_options.load(host, path, {.headless = true});
    std::vector<double> step_ms, frame_ms;
    for (int k = 0; k < steps; ++k) {
      step_ms.push_back(milliseconds([&] { world->step(); }));
      frame_ms.push_back(milliseconds([&] { world->picture(); }));
    }
    std::ranges::sort(step_ms);
    std::ranges::sort(frame_ms);
    const double ms_per_frame = frame_ms[frame_ms.size() / 2];
    const double ms_per_step = step_ms[step_ms.size() / 2];
    const std::size_t primitives = world->picture()->primitives.size();
    if (json) {
      fmt::print("{}", json_line({{"ms_per_frame", ms_per_frame},
                                  {"ms_per_step", ms_per_step},
                                  {"primitives", primitives}}));
    } else {
      fmt::print("{:.4g} ms per frame, {:.4g} ms per step; {} primitives\n", ms_per_frame,
                 ms_per_step, primitives);
    }
    return 0;
  }
};

}  // namespace

constexpr Descriptor bench_frame_tool = tool<BenchFrame>(
    "bench frame", "Compare the median times of building a frame and of a step, on one thread");

}  // namespace paddock::tools
