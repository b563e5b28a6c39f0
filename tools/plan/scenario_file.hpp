// The .scen files of the Moving AI benchmarks.
#pragma once

#include <fmt/core.h>

#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

namespace paddock::tools {

struct Problem {
  Pose start, goal;  // the middles of cells of 1 m, with y up
  double optimum;
};

inline std::vector<Problem> read_scenarios(const std::string& path, const Grid& map) {
  const std::string text = decode_text(read_file(path, std::size_t{256} << 20));
  std::vector<Problem> problems;
  for (std::size_t line = 0; std::string_view row : split(text, '\n')) {
    ++line;
    if ((row = trim(row)).empty() || lower_case(row).starts_with("version")) continue;
    const auto fail = [&](std::string_view why) {
      return Error(fmt::format("{}:{}: error: {}", path, line, why));
    };
    // From the end, as the map's name may have spaces.
    std::array<double, 7> numbers{};
    for (std::size_t k = numbers.size(); k-- > 0;) {
      const std::size_t gap = row.find_last_of(" \t");
      numbers[k] =
          gap == std::string_view::npos ? -1 : parse_number(row.substr(gap + 1)).value_or(-1);
      if (!(numbers[k] >= 0) || (k < 6 && numbers[k] != std::floor(numbers[k])))
        throw fail("a line is: bucket, map, width, height, start x and y, goal x and y, length");
      row = trim(row.substr(0, gap));
    }
    const auto [width, height, x, y, goal_x, goal_y, optimum] = numbers;
    if (width != static_cast<double>(map.columns) || height != static_cast<double>(map.rows)) {
      throw fail(fmt::format("this is for a map of {} by {} cells, and the one given has {} by {}",
                             width, height, map.columns, map.rows));
    }
    if (std::max(x, goal_x) >= width || std::max(y, goal_y) >= height)
      throw fail("the start or the goal is outside the map");
    problems.push_back(
        {{x + 0.5, height - y - 0.5}, {goal_x + 0.5, height - goal_y - 0.5}, optimum});
  }
  if (problems.empty()) throw Error(path + ": error: the file has no scenarios");
  return problems;
}

}  // namespace paddock::tools
