#include <paddock/output_file.hpp>

#include "batch/recording_file.hpp"
#include "common/builtin.hpp"
#include "common/memory_file.hpp"
#include "common/repeat.hpp"
#include "common/replace.hpp"
#include "run/loop.hpp"

namespace paddock::tools {
namespace {

/// Whoever watches a replay may pace it and end it, but not steer it.
bool steers(const InputEvent& gesture) {
  constexpr std::array<std::string_view, 12> pacing{
      "space", "pause", "n", "f5", "step", "-", "slower", "+", "=", "faster", "escape", "quit"};
  return std::ranges::find(pacing, gesture.name) == pacing.end();
}

struct Replay {
  std::string path;
  bool partial = false;
  Repeat repeat;

  static constexpr std::array params{
      param<&Replay::path>("recording", "The file that 'sim run --record' wrote")
          .positional()
          .required(),
      param<&Replay::partial>("partial",
                              "Of a damaged recording, replay what comes before the damage"),
      include<&Replay::repeat>()};

  int run(Host& host) const {
    refuse_overwrite(repeat.output, path);
    const Recording recording = read_recording(path, partial);
    fmt::print(stderr, "{}", recording.warning);
    const MemoryFile file;  // as the world is read again where the person reloaded it
    file.replace_content(recording.world);
    const Interruption interruption;
    const std::unique_ptr<Simulation> world = open(host, file, recording.seed);
    if (!world->has_fingerprint(parse_hex(recording.fingerprint)))
      throw Error(path +
                  ":1: error: the world, or a file that it names, has changed since the recording");

    std::uint64_t steps = 0;
    auto next = recording.gestures.begin();
    const auto apply_due_gestures = [&] {
      for (; next != recording.gestures.end() && next->after == steps; ++next) {
        if (!next->world.empty()) file.replace_content(next->world);
        world->apply_input(next->event());
      }
    };
    apply_due_gestures();
    const auto step = [&] {
      world->step();
      ++steps;
      apply_due_gestures();
    };
    run_loop(*world, {recording.steps}, interruption, step,
             [](const InputEvent& gesture) { return steers(gesture); });
    return repeat.conclude(*world, steps == recording.steps ? recording.hash : "",
                           recording.version, interruption);
  }

  /// Its errors name the recording, and not the file in memory.
  std::unique_ptr<Simulation> open(Host& host, const MemoryFile& file, std::uint64_t seed) const {
    try {
      return repeat.load(host, {.path = file.path(), .seed = seed});
    } catch (const Error& error) {
      throw Error(replace_all(error.what(), file.path(), path + " (its world)"));
    }
  }
};

}  // namespace

constexpr Descriptor batch_replay_tool =
    tool<Replay>("batch replay", "Repeat a run that a person steered, and compare its hash");

}  // namespace paddock::tools
