// The .scen files of the Moving AI benchmarks.
#pragma once

#include <fmt/format.h>

#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

#include "common/limits.hpp"

namespace paddock::tools {

struct Problem {
  Pose start, goal;  // the middles of cells of 1 m, with y up
  double optimum;
  std::size_t line = 0;

  bool is_optimal(double length) const {
    constexpr double tolerance = 1e-3;  // cells; the published lengths are rounded
    return std::abs(length - optimum) <= tolerance;
  }
};

/// The grid of a Moving AI map, whose cells are 1 m wide. It has its size even if no cell is
/// occupied, though `cells` is empty then.
inline Grid unit_grid_of(const World& world) {
  const Vec2 size = world.extent().size();
  return {world.extent(), static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y),
          world.geometry().grid().cells};
}

/// Throws what is wrong with the line, without its place.
inline Problem parse_problem(std::string_view line, const Grid& map) {
  constexpr std::array<std::string_view, 7> names{"width",  "height", "start x", "start y",
                                                  "goal x", "goal y", "length"};
  constexpr std::size_t field_count = 2 + names.size();  // the bucket and the map come first
  constexpr std::size_t most_bytes_shown = 40;
  if (line.find('\0') != std::string_view::npos)
    throw Error("this line has a NUL byte; save the file as UTF-8 text");
  if (line.find("\u00A0") != std::string_view::npos && line.find('\t') == std::string_view::npos)
    throw Error("this line has a no-break space; separate the fields with tabs");

  std::vector<std::string_view> words;
  for (const std::string_view field : split(line, '\t')) {
    for (const std::string_view word : split(field, ' ')) {
      if (!word.empty()) words.push_back(word);
    }
  }
  // The map's name may have spaces, so the numbers are counted from the end.
  const auto tabs = static_cast<std::size_t>(std::ranges::count(line, '\t'));
  const bool has_more_numbers = words.size() > field_count && tabs + 1 != field_count &&
                                parse_number(words[words.size() - names.size() - 1]);
  if (words.size() < field_count || has_more_numbers) {
    throw Error(fmt::format(
        "this line has {} field{}, but a scenario has {}, separated by tabs or spaces: bucket, "
        "map, {}",
        words.size(), words.size() == 1 ? "" : "s", field_count, fmt::join(names, ", ")));
  }

  std::array<double, names.size()> numbers{};
  for (std::size_t from_end = 1; from_end <= names.size(); ++from_end) {
    const std::size_t k = names.size() - from_end;
    const std::string_view word = words[words.size() - from_end];
    const double number = parse_number(word).value_or(-1);
    const bool is_length = from_end == 1;
    if (!(number >= 0 && number < infinity) || (!is_length && number != std::floor(number))) {
      throw Error(fmt::format(
          "the {} must be a {}number from 0 up, not {}{}", names[k], is_length ? "" : "whole ",
          quote(word.substr(0, most_bytes_shown)),
          is_length && word.find(',') != std::string_view::npos ? "; write a decimal point" : ""));
    }
    numbers[k] = number;
  }
  const auto [width, height, x, y, goal_x, goal_y, optimum] = numbers;
  if (width != static_cast<double>(map.columns) || height != static_cast<double>(map.rows)) {
    throw Error(fmt::format("this is for a map of {} by {} cells, and the one given has {} by {}",
                            width, height, map.columns, map.rows));
  }
  if (x >= width || y >= height)
    throw Error(fmt::format("the start ({}, {}) is outside the map", x, y));
  if (goal_x >= width || goal_y >= height)
    throw Error(fmt::format("the goal ({}, {}) is outside the map", goal_x, goal_y));
  return {{x + 0.5, height - y - 0.5}, {goal_x + 0.5, height - goal_y - 0.5}, optimum};
}

inline std::vector<Problem> read_scenarios(const std::string& path, const Grid& map) {
  const std::string text = decode_text(read_file(path, largest_text_file_bytes));
  std::vector<Problem> problems;
  for (std::size_t number = 0; const std::string_view raw : split(text, '\n')) {
    ++number;
    const std::string_view line = trim(raw);
    if (line.empty() || lower_case(line).starts_with("version")) continue;
    try {
      problems.push_back(parse_problem(line, map));
      problems.back().line = number;
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: error: {}", path, number, error.what()));
    }
  }
  if (problems.empty()) throw Error(path + ": error: the file has no scenarios");
  return problems;
}

}  // namespace paddock::tools
