#include <paddock/output_file.hpp>
#include <paddock/text.hpp>

#include "batch/hash_check.hpp"
#include "batch/recording_file.hpp"
#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "common/hash_text.hpp"
#include "common/memory_file.hpp"
#include "common/options.hpp"
#include "common/replace.hpp"
#include "run/loop.hpp"
#include "run/report.hpp"

namespace paddock::tools {
namespace {

struct Replay {
  std::string path;
  std::vector<std::string> render;
  std::string output;
  bool partial = false, json = false;

  static constexpr std::array params{
      param<&Replay::path>("recording", "The file that 'sim run --record' wrote")
          .positional()
          .required(),
      param<&Replay::partial>("partial", "Replay a damaged recording up to the damage"),
      param<&Replay::render>("render", "Show the run: window, web or terminal").in("NAME"),
      param<&Replay::output>("output", "Draw the run into a .png, .svg, .pdf, .gif or .mp4")
          .in("FILE")
          .short_option('o'),
      param<&Replay::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const {
    refuse_overwrite(output, path);
    const Recording recording = read_recording(path, partial);
    fmt::print(stderr, "{}", recording.warning);
    const MemoryFile file;  // as the world is read again where the person reloaded it
    file.replace_content(recording.world);
    const Interruption interruption;
    const std::unique_ptr<Simulation> world = open(host, file, recording.seed);
    if (!world->has_fingerprint(parse_hex(recording.fingerprint)))
      throw Error(path +
                  ":1: error: the world, or a file that it names, has changed since the recording");

    Timeline& timeline = *world->service<Timeline>();
    timeline.start();  // the person may have gone back in time
    timeline.expect_steps(recording.steps);
    std::uint64_t steps = 0;
    std::optional<std::uint64_t> last_hash;
    const auto is_taken_over = [&] { return timeline.interventions() > 0; };
    auto next = recording.gestures.begin();
    const auto apply_due_gestures = [&] {
      for (; next != recording.gestures.end() && next->after == steps; ++next) {
        if (!next->world.empty()) file.replace_content(next->world);
        if (next->moment) timeline.show(*next->moment);
        world->apply_input(next->event());
        timeline.show(timeline.moments().present);
      }
      if (steps == recording.steps) last_hash = world->hash();
    };
    const auto step = [&] {
      world->step();
      ++steps;
      if (is_taken_over()) timeline.expect_steps(0);
      else apply_due_gestures();
    };
    const auto is_over = [&] { return is_taken_over() ? world->done() : steps >= recording.steps; };
    apply_due_gestures();
    run_loop(*world, {.limit = recording.steps, .is_over = is_over}, interruption, step);
    if (is_taken_over() && !last_hash)
      fmt::print(stderr, "you took control of the run, so its hash is not compared\n");
    return conclude(*world, recording, last_hash, interruption);
  }

  /// Prints how it ended, and gives the exit status.
  int conclude(Simulation& world, const Recording& recording,
               std::optional<std::uint64_t> last_hash, const Interruption& interruption) const {
    const Report report(world, /*was_cut_short=*/true);
    world.shutdown();
    fmt::print("{}", json ? report.json() : report.text());
    if (interruption.signal() != 0) return exit_status::interrupted + interruption.signal();
    if (!last_hash || recording.hash.empty()) return exit_status::success;
    return compare_with_first_run(*last_hash, recording.hash, recording.version);
  }

  /// Its errors name the recording, and not the file in memory.
  std::unique_ptr<Simulation> open(Host& host, const MemoryFile& file, std::uint64_t seed) const {
    const std::string image = image_renderer(output);
    std::vector<std::string_view> renderers(render.begin(), render.end());
    if (!output.empty()) renderers.push_back(image);
    const std::string world_path = file.path();
    LoadOptions options{.path = world_path, .seed = seed};
    options.threads = 0;
    options.headless = true;  // the world's own logs are those of another run
    options.renderers = renderers;
    options.on_warning = discard;  // the first run has given them
    try {
      return host.load(options);
    } catch (const Error& error) {
      throw Error(replace_all(error.what(), world_path, path + " (its world)"));
    }
  }
};

}  // namespace

constexpr Descriptor batch_replay_tool =
    tool<Replay>("batch replay", "Repeat a run that a person steered, and compare its hash");

}  // namespace paddock::tools
