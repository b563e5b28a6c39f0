#include "lines.hpp"

#include <algorithm>
#include <map>

namespace roadmap {
namespace {

struct Line {
  double coordinate = 0, worth = 0;
};

/// What a line through each row or column of pixels is worth. One across an open square is worth
/// 1, and one through a door that holds a single robot about 3.
std::vector<Line> lines_through_pixels(const FreeSpace& space, double Vec2::*coordinate,
                                       double spacing) {
  const bool is_x = coordinate == &Vec2::x;
  const std::size_t across = is_x ? space.columns() : space.rows();
  const std::size_t along = is_x ? space.rows() : space.columns();
  const std::size_t step_across = is_x ? 1 : space.columns(),
                    step_along = is_x ? space.columns() : 1;
  const double pixel_share = space.side() / spacing;

  std::vector<Line> lines;
  for (std::size_t k = 0; k < across; ++k)
    lines.push_back({space.middle_of(k * step_across).*coordinate});
  // Each cross-section of the free space shares out its worth among the lanes that it has room for.
  const auto add_section = [&](std::size_t first, std::size_t last) {
    const double lanes = std::floor(static_cast<double>(last - first) * pixel_share + 1e-9) + 1;
    const double worth = pixel_share * (1 / lanes + 2 / (lanes * lanes * lanes));
    for (std::size_t k = first; k <= last; ++k) {
      constexpr double for_room = 0.1;  // the most that keeping off the walls adds, as a share
      const double room = static_cast<double>(std::min(k - first, last - k)) * pixel_share;
      lines[k].worth += worth * (1 + for_room * std::min(2 * room, 1.0));
    }
  };
  for (std::size_t j = 0; j < along; ++j) {
    std::size_t first = 0;
    for (std::size_t k = 0; k < across; ++k) {
      if (space.is_free(j * step_along + k * step_across)) continue;
      if (k > first) add_section(first, k - 1);
      first = k + 1;
    }
  }
  return lines;
}

void add_lines_through_landmarks(std::vector<Line>& lines, const FreeSpace& space,
                                 double Vec2::*coordinate, std::span<const Vec2> landmarks) {
  std::map<double, int> counts;
  for (const Vec2 landmark : landmarks) ++counts[landmark.*coordinate];
  const std::size_t pixel_lines = lines.size();
  for (const auto& [value, count] : counts) {
    const double position = (value - lines[0].coordinate) / space.side();
    const std::size_t below = std::min(static_cast<std::size_t>(position), pixel_lines - 2);
    // A lone landmark only breaks ties, as its other coordinate is unlikely to get a line too.
    constexpr double for_one = 0.02, for_each_of_several = 0.5, most = 1.5;
    const double bonus = count == 1 ? for_one : std::min(for_each_of_several * count, most);
    const double worth = std::min(lines[below].worth, lines[below + 1].worth);
    lines.push_back({value, worth + bonus * std::max(worth, 1.0)});
  }
  std::ranges::sort(lines, {}, [](Line line) { return std::pair(line.coordinate, line.worth); });
}

}  // namespace

std::vector<double> choose_lines(const FreeSpace& space, double Vec2::*coordinate, double spacing,
                                 std::span<const Vec2> landmarks) {
  std::vector<Line> lines = lines_through_pixels(space, coordinate, spacing);
  add_lines_through_landmarks(lines, space, coordinate, landmarks);

  // `best[n]` is the most that a choice among the first n lines is worth. Line k goes with any
  // choice among the first `clear[k]`.
  const double least = spacing * (1 - 1e-6);
  std::vector<double> best{0};
  std::vector<std::size_t> clear;
  for (std::size_t k = 0, far_enough = 0; k < lines.size(); ++k) {
    while (lines[far_enough].coordinate + least <= lines[k].coordinate) ++far_enough;
    clear.push_back(far_enough);
    best.push_back(std::max(best[k], best[far_enough] + lines[k].worth));
  }
  std::vector<double> chosen;
  for (std::size_t count = lines.size(); count > 0;) {
    const std::size_t k = count - 1;
    const bool is_chosen = best[count] > best[k];
    if (is_chosen) chosen.push_back(lines[k].coordinate);
    count = is_chosen ? clear[k] : k;
  }
  std::ranges::reverse(chosen);
  return chosen;
}

}  // namespace roadmap
