#include "common/builtin.hpp"
#include "common/json.hpp"
#include "common/memory_file.hpp"
#include "common/repeat.hpp"
#include "run/loop.hpp"
#include "run/recording.hpp"

namespace paddock::tools {
namespace {

struct Recording {
  struct Gesture {
    std::uint64_t after;
    InputEvent event;
    std::string name, world;
  };

  /// With `accepts_damage`, it ends at the last line before any damage, and `damage` tells of that.
  Recording(const std::string& path, bool accepts_damage) {
    const std::string text = decode_text(read_file(path, std::size_t{1} << 30));
    const std::vector<std::string_view> lines = split(text, '\n');
    std::size_t number = 0;  // of the last line that was read, from 1
    std::string problem;
    for (std::size_t k = 0; k < lines.size() && problem.empty(); ++k) {
      if (trim(lines[k]).empty()) continue;
      number = k + 1;
      problem = try_read(lines[k], number == lines.size());
    }
    if (problem.empty() && hash.empty()) problem = "the recording is cut short";
    if (problem.empty()) return;

    const std::string place = fmt::format("{}:{}", path, std::max<std::size_t>(number, 1));
    if (world.empty()) throw Error(fmt::format("{}: error: {}", place, problem));
    if (!accepts_damage)
      throw Error(fmt::format("{}: error: {}; --partial replays its whole lines up to here", place,
                              problem));
    damage = fmt::format("{}: warning: {}; the replay ends after step {}\n", place, problem, steps);
  }

  /// Gives what is wrong with the line, and then has kept nothing of it.
  std::string try_read(std::string_view line, bool lacks_line_end) {
    try {
      read(Json::parse(line));
      return {};
    } catch (const Json::exception& error) {
      const bool is_cut = lacks_line_end && line.starts_with('{') && !Json::accept(line);
      if (is_cut) return "the recording is cut short";
      const std::string_view what = error.what();
      return "this is no line of a recording: " + printable(what.substr(what.find(' ') + 1, 200));
    } catch (const Error& error) {
      return error.what();
    }
  }

  static std::uint64_t whole(const Json& line, const char* key, std::uint64_t most) {
    const Json& value = line.at(key);
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > most)
      throw Error(fmt::format("'{}' must be a whole number from 0 to {}", key, most));
    return value;
  }

  void read(const Json& line) {
    if (world.empty()) {
      if (whole(line, "paddock_recording", 1'000'000) > recording_version)
        throw Error("this recording is from a later Paddock; upgrade this one");
      seed = whole(line, "seed", UINT64_MAX);
      line.at("version").get_to(version);
      line.at("fingerprint").get_to(fingerprint);
      if (line.at("world").get_to(world).empty()) throw Error("the world is empty");
      return;
    }
    const std::uint64_t after = whole(line, "after", 1'000'000'000'000'000);
    if (!hash.empty() || after < steps) throw Error("this line is out of order");
    if (line.contains("hash")) read_hash(line.at("hash"));
    else read_gesture(after, line);
    steps = after;
  }

  void read_hash(const std::string& text) {
    if (text.size() != hex(0).size() ||
        text.find_first_not_of("0123456789abcdef") != std::string::npos)
      throw Error("the hash is damaged");
    hash = text;
  }

  void read_gesture(std::uint64_t after, const Json& line) {
    const auto* const kind =
        std::ranges::find(gesture_names, line.at("gesture").get<std::string>());
    if (kind == gesture_names.end()) throw Error("there is no such gesture");
    const auto coordinate = [&](std::size_t k) {
      const Json& value = line.at("position").at(k);
      return value.is_null() ? std::nan("") : value.get<double>();
    };
    gestures.push_back(
        {after,
         {static_cast<InputEvent::Kind>(kind - gesture_names.begin()),
          {},
          {coordinate(0), coordinate(1)},
          line.contains("object") ? static_cast<ObjectId>(whole(line, "object", UINT32_MAX))
                                  : nobody},
         line.at("name"),
         line.value("world", "")});
  }

  std::string world, version, fingerprint, hash, damage;
  std::uint64_t seed = 0, steps = 0;
  std::vector<Gesture> gestures;
};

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
    const Recording recording(path, partial);
    fmt::print(stderr, "{}", recording.damage);
    const MemoryFile file;  // as the world is read again where the person reloaded it
    file.replace_content(recording.world);
    const Interruption interruption;
    const std::unique_ptr<Simulation> world = open(host, file, recording.seed);
    if (!world->has_fingerprint(std::strtoull(recording.fingerprint.c_str(), nullptr, 16)))
      throw Error(path +
                  ":1: error: the world, or a file that it names, has changed since the recording");

    std::uint64_t steps = 0;
    auto next = recording.gestures.begin();
    const auto act = [&] {
      for (; next != recording.gestures.end() && next->after == steps; ++next) {
        if (!next->world.empty()) file.replace_content(next->world);
        world->apply_input(
            {next->event.kind, next->name, next->event.position, next->event.object});
      }
    };
    act();
    const auto step = [&] {
      world->step();
      ++steps;
      act();
    };
    run_loop(*world, recording.steps, 0, interruption, step,
             [](const InputEvent& gesture) { return steers(gesture); });
    return repeat.conclude(*world, steps == recording.steps ? recording.hash : "",
                           recording.version, interruption);
  }

  std::unique_ptr<Simulation> open(Host& host, const MemoryFile& file, std::uint64_t seed) const
      try {
    return repeat.load(host, {.path = file.path(), .seed = seed});
  } catch (const Error& error) {
    std::string message = error.what();
    for (std::size_t at = 0; (at = message.find(file.path(), at)) != std::string::npos;
         at += path.size())
      message.replace(at, file.path().size(), path + " (its world)");
    throw Error(message);
  }
};

}  // namespace

constexpr Descriptor batch_replay_tool =
    tool<Replay>("batch replay", "Repeat a run that a person steered, and compare its hash");

}  // namespace paddock::tools
