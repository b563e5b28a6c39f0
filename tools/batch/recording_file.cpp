#include "batch/recording_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <paddock/text.hpp>

#include "common/hash_text.hpp"
#include "common/limits.hpp"
#include "run/recording.hpp"

namespace paddock::tools {
namespace {

// A long line of many keys must not take quadratic time, as it would with ordered keys.
using Line = nlohmann::json;

constexpr std::size_t largest_file_bytes = std::size_t{1} << 30;
constexpr std::uint64_t largest_version = 1'000'000;  // more is damage, and no later format
constexpr std::size_t longest_cause = 200;  // in bytes; the parser quotes what it has read

std::uint64_t whole(const Line& line, const char* key, std::uint64_t most) {
  const Line& value = line.at(key);
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > most)
    throw Error(fmt::format("'{}' must be a whole number from 0 to {}", key, most));
  return value;
}

void read_first_line(const Line& line, Recording& recording) {
  recording.format = whole(line, "paddock_recording", largest_version);
  if (recording.format > recording_version)
    throw Error("this recording is from a newer version of Paddock; upgrade Paddock");
  recording.seed = whole(line, "seed", UINT64_MAX);
  recording.version = line.at("version");
  recording.fingerprint = line.at("fingerprint");
  recording.world = line.at("world");
  if (recording.world.empty()) throw Error("the world is empty");
}

std::string read_hash(const Line& line) {
  std::string text = line.at("hash");
  if (text != hex(parse_hex(text))) throw Error("the hash is damaged");
  return text;
}

Recording::Gesture read_gesture(const Line& line, std::uint64_t after, std::uint64_t format) {
  const auto* const kind = std::ranges::find(gesture_names, line.at("gesture").get<std::string>());
  if (kind == gesture_names.end()) throw Error("'gesture' is not a known kind of input event");
  const auto coordinate = [&](std::size_t k) {
    const Line& value = line.at("position").at(k);
    return value.is_null() ? std::nan("") : value.get<double>();
  };
  ObjectId object = nobody;
  if (line.contains("object")) object = static_cast<ObjectId>(whole(line, "object", UINT32_MAX));
  return {
      .after = after,
      .kind = static_cast<InputEvent::Kind>(kind - gesture_names.begin()),
      .name = line.at("name"),
      .position = {coordinate(0), coordinate(1)},
      .object = object,
      // In version 1, a plain click did what one with Shift does now.
      .with_shift = line.value("shift", format == 1),
      .continues = line.value("continues", false),
      .text = line.value("text", ""),
      .moment = line.contains("at") ? std::optional(whole(line, "at", most_steps)) : std::nullopt,
      .world = line.value("world", "")};
}

void read_later_line(const Line& line, Recording& recording) {
  const std::uint64_t after = whole(line, "after", most_steps);
  if (!recording.hash.empty() || after < recording.steps) throw Error("this line is out of order");
  if (line.contains("hash")) recording.hash = read_hash(line);
  else recording.gestures.push_back(read_gesture(line, after, recording.format));
  recording.steps = after;
}

/// Gives what is wrong with the line, and then has kept nothing of it.
std::string try_read_line(std::string_view line, bool lacks_line_end, Recording& recording) {
  try {
    if (recording.world.empty()) read_first_line(Line::parse(line), recording);
    else read_later_line(Line::parse(line), recording);
    return {};
  } catch (const Line::exception& error) {
    const bool is_cut = lacks_line_end && line.starts_with('{') && !Line::accept(line);
    if (is_cut) return "the recording is cut short";
    const std::string_view what = error.what();  // its first word is the exception's id
    return "this is not a valid line of a recording: " +
           printable(what.substr(what.find(' ') + 1, longest_cause));
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

Recording read_recording(const std::string& path, bool accepts_damage) {
  const std::string text = decode_text(read_file(path, largest_file_bytes));
  const std::vector<std::string_view> lines = split(text, '\n');
  Recording recording;
  std::size_t line_number = 1;  // of the last line that was read
  std::string problem;
  for (std::size_t k = 0; k < lines.size() && problem.empty(); ++k) {
    if (trim(lines[k]).empty()) continue;
    line_number = k + 1;
    problem = try_read_line(lines[k], line_number == lines.size(), recording);
  }
  if (problem.empty() && recording.hash.empty()) problem = "the recording is cut short";
  if (problem.empty()) return recording;

  const std::string place = fmt::format("{}:{}", path, line_number);
  if (recording.world.empty()) throw Error(fmt::format("{}: error: {}", place, problem));
  if (!accepts_damage) {
    throw Error(fmt::format("{}: error: {}; use --partial to replay the intact lines up to here",
                            place, problem));
  }
  recording.warning = fmt::format("{}: warning: {}; the replay ends after step {}\n", place,
                                  problem, recording.steps);
  return recording;
}

}  // namespace paddock::tools
