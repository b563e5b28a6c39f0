#include "run/run_options.hpp"

#include <fmt/core.h>

#include "common/exit_status.hpp"
#include "run/actions.hpp"
#include "run/loop.hpp"
#include "run/recording.hpp"
#include "run/report.hpp"
#include "run/trace.hpp"

namespace paddock::tools {
namespace {

/// The extent is no wall, as in IR-SIM, so nothing else would show that a robot has gone.
std::string outside_notice(const World& world) {
  std::vector<Index> outside;
  for (const Index i : world.in_id_order()) {
    if (world.bodies().is(i, flag::outside)) outside.push_back(i);
  }
  if (outside.empty()) return {};
  const Vec2 place = world.bodies().position(outside[0]);
  return fmt::format(
      "notice: {} ends outside the world, at ({:.6g}, {:.6g}){}; its edge is no wall\n",
      quote(world.object(outside[0]).name), place.x, place.y,
      outside.size() > 1 ? fmt::format(", as do {} more", outside.size() - 1) : "");
}

}  // namespace

std::unique_ptr<Simulation> RunOptions::load(Host& host, LoadOptions options) const {
  if (!record_path.empty() && !(actions_path.empty() && load_path.empty()))
    throw Error(
        "a recording holds only a person's input, so --record can't go with --actions or "
        "--load-state");
  if (clouds && frames_folder.empty()) throw Error("--clouds has no effect without --frames");

  if (plot.path.empty() && !(plot.channels.empty() && plot.objects.empty() && plot.size.empty()))
    throw Error("--channel, --of and --plot-size have no effect without --plot");
  const std::string image = image_renderer(output);
  std::vector<std::string_view> renderers(render.begin(), render.end());
  if (!output.empty()) renderers.push_back(image);
  options.threads = threads;
  options.renderers = renderers;
  options.state_path = load_path;
  std::unique_ptr<Simulation> world =
      view.added_to(world_options).load(host, options.path, options);
  if (world_options.seed &&
      static_cast<std::uint64_t>(*world_options.seed) != world->clock().seed) {
    throw Error(fmt::format("{}: error: the state is from a run with seed {}, not {}", load_path,
                            world->clock().seed, *world_options.seed));
  }
  return world;
}

void RunOptions::protect_inputs(const World& world) const {
  Outputs& outputs = *world.service<Outputs>();
  outputs.protect(actions_path);
  // A state may take the place of the one that it went on from.
  if (detail::canonical_path(save_path) != detail::canonical_path(load_path))
    outputs.protect(load_path);
}

std::optional<std::int64_t> RunOptions::count_steps(const Simulation& world) const {
  if (!until.before) return steps;
  std::optional<Actions> actions;
  if (!actions_path.empty()) actions.emplace(actions_path, world);
  return steps_before_event(world, until, steps.value_or(default_step_limit), steps.has_value(),
                            [&](Simulation& ahead) {
                              if (actions) actions->post(ahead);
                              ahead.step();
                            });
}

int RunOptions::execute(Host& host, Simulation& world, std::string_view name,
                        std::uint64_t* hash) const {
  protect_inputs(world);
  // Opened now, so that a wrong path doesn't cost the run.
  std::optional<OutputFile> state_file, junit_file;
  if (!save_path.empty()) state_file.emplace(save_path, world);
  if (!junit_path.empty()) junit_file.emplace(junit_path, world);
  std::optional<Actions> actions;
  if (!actions_path.empty()) actions.emplace(actions_path, world);
  const std::optional<std::int64_t> count = count_steps(world);
  std::optional<TimePlot> time_plot;
  if (!plot.path.empty()) time_plot.emplace(plot, world);
  const Interruption interruption;
  std::optional<Trace> trace;
  if (!trace_path.empty()) trace.emplace(trace_path, world);
  std::optional<FrameWriter> frames;
  if (!frames_folder.empty())
    frames.emplace(frames_folder, clouds.value_or(CloudFormat::ply), world);
  std::optional<Recorder> recorder;
  if (!record_path.empty()) recorder.emplace(record_path, world, host.version());
  std::optional<MetricsCollector> collector;
  // A state doesn't hold the way that its robots have come.
  if (json && load_path.empty()) collector.emplace(world);

  std::uint64_t last_step = world.clock().step;
  // After a reset, or going back on the timeline, the figures are those of the run that goes on.
  const auto follow_jump = [&] {
    if (world.clock().step == last_step) return;
    if (time_plot) time_plot->forget_after(world.clock().time);
    collector.reset();
    if (json && world.clock().step == 0) collector.emplace(world);
  };
  const auto step = [&] {
    follow_jump();
    if (actions) actions->post(world);
    if (recorder) recorder->count_step();
    world.step();
    last_step = world.clock().step;
    if (collector) collector->observe(world);
    if (trace) trace->record(world);
    if (frames) frames->record(world);
    if (time_plot) time_plot->record(world);
  };
  const auto note = [&](const InputEvent& gesture) {
    if (recorder) recorder->note(gesture);
    return false;  // the world gets it too
  };
  const auto [was_cut_short, remark] =
      run_loop(world, {count, default_step_limit, until.before ? "" : until.until}, interruption,
               step, note);
  follow_jump();
  if (trace) trace->finish();
  if (frames) frames->finish();
  if (time_plot) time_plot->finish();
  if (recorder) recorder->finish();
  if (state_file) state_file->commit_at_shutdown(world.save());
  const Report report(world, was_cut_short);
  if (hash != nullptr) *hash = world.hash();
  if (junit_file) junit_file->commit_at_shutdown(report.junit(name));
  std::vector<Metric> trips;
  if (collector) trips = collector->read(world);
  world.shutdown();

  fmt::print(stderr, "{}{}", remark, outside_notice(world));
  fmt::print("{}", json ? report.json(trips) : report.text());
  if (interruption.signal() != 0) return exit_status::interrupted + interruption.signal();
  return report.failed() ? exit_status::check_failed : exit_status::success;
}

}  // namespace paddock::tools
