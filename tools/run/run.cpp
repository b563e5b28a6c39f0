#include <fmt/core.h>

#include <filesystem>
#include <paddock/text.hpp>

#include "common/builtin.hpp"
#include "common/world_options.hpp"
#include "run/actions.hpp"
#include "run/progress.hpp"
#include "run/trace.hpp"

namespace paddock::tools {
namespace {

struct Run {
  static constexpr std::uint64_t step_limit = 10'000;

  std::string path, trace_path, actions_path;
  std::optional<std::int64_t> steps;
  WorldOptions world_options;
  int threads = 0;
  std::vector<std::string> render;
  bool json = false;

  static constexpr std::array params{
      param<&Run::path>("world", "The world file").positional().required(),
      param<&Run::steps>(
          "steps", "Run exactly N steps; by default, until the world is done or 10000 have run")
          .in("N")
          .between(0, 1e15),
      include<&Run::world_options>(),
      threads_option<&Run::threads>(),
      param<&Run::render>("render", "Show the run with a renderer plugin").in("NAME"),
      param<&Run::trace_path>("trace", "Write every step's state and readings as JSON lines")
          .in("FILE"),
      param<&Run::actions_path>(
          "actions", "Take commands from a CSV file with the header step,object,u0,u1,u2")
          .in("FILE"),
      param<&Run::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const {
    for (const std::string& input : {path, actions_path}) {
      std::error_code absent;
      if (std::filesystem::equivalent(input, trace_path, absent))
        throw Error(trace_path + ": error: the trace would overwrite this input");
    }
    const std::vector<std::string_view> renderers(render.begin(), render.end());
    const std::unique_ptr<Simulation> world =
        world_options.load(host, path, {.threads = threads, .renderers = renderers});
    std::optional<Actions> actions;
    if (!actions_path.empty()) actions.emplace(actions_path, *world);
    const Interruption interruption;
    std::optional<Trace> trace;
    if (!trace_path.empty()) trace.emplace(trace_path).record(*world);

    const std::uint64_t limit = steps ? static_cast<std::uint64_t>(*steps) : step_limit;
    std::uint64_t done = 0;
    for (Progress progress(limit, steps.has_value());
         done < limit && interruption.signal() == 0 && (steps || !world->done());) {
      if (actions) actions->post(*world);
      world->step();
      if (trace) trace->record(*world);
      progress.update(++done);
    }
    if (trace) trace->finish();
    const std::uint64_t hash = world->hash();
    world->shutdown();

    if (interruption.signal() != 0) fmt::print(stderr, "interrupted after {} steps\n", done);
    else if (!steps && !world->done())
      fmt::print(stderr, "the world is not done after {} steps; --steps N runs longer\n", done);
    report(*world, hash);
    return interruption.signal() != 0 ? 128 + interruption.signal() : 0;
  }

  void report(const Simulation& world, std::uint64_t hash) const {
    const Clock& clock = world.clock();
    const std::size_t robots = count_flagged(world.bodies(), flag::robot);
    const std::size_t arrived = count_flagged(world.bodies(), flag::robot | flag::ever_arrived);
    const std::size_t collided = count_flagged(world.bodies(), flag::robot | flag::ever_collided);
    const std::string status = quote(world.status());
    if (json) {
      fmt::print(
          R"({{"steps":{},"time":{:.15g},"status":{},"seed":{},"robots":{},"arrived":{},"collided":{},"hash":"{:016x}"}})"
          "\n",
          clock.step, clock.time, status, clock.seed, robots, arrived, collided, hash);
    } else {
      fmt::print(
          "{} after {} steps ({:.15g} s)\nrobots {}, arrived {}, collided {}\nseed {}, hash "
          "{:016x}\n",
          status.substr(1, status.size() - 2), clock.step, clock.time, robots, arrived, collided,
          clock.seed, hash);
    }
  }
};

}  // namespace

constexpr Descriptor run_tool = tool<Run>("run", "Run a world, and print how it ended");

}  // namespace paddock::tools
