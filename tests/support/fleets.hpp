// What the tests of multi-robot planning and traffic share.
#pragma once

#include "support/files.hpp"
#include "support/navigation.hpp"

namespace test {

/// A map's rows from the top, with '.' for a free cell.
using MapRows = std::vector<std::string>;

inline std::string movingai_text(const MapRows& rows) {
  return fmt::format("type octile\nheight {}\nwidth {}\nmap\n{}\n", rows.size(), rows[0].size(),
                     fmt::join(rows, "\n"));
}

/// The middles of its free cells, in m.
inline std::vector<Vec2> free_cells(const MapRows& rows) {
  std::vector<Vec2> cells;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = 0; x < rows[y].size(); ++x) {
      if (rows[y][x] == '.')
        cells.push_back({static_cast<double>(x) + 0.5, static_cast<double>(rows.size() - y) - 0.5});
    }
  }
  return cells;
}

/// So many different ones.
inline std::vector<Vec2> sample_of(std::vector<Vec2> points, std::size_t count, Random& random) {
  for (std::size_t k = 0; k < count; ++k)
    std::swap(points[k], points[k + random.bits() % (points.size() - k)]);
  points.resize(count);
  return points;
}

/// The keys of a warehouse robot, but for its shape.
inline const std::string warehouse_drive =
    "kinematics: diff, vel_min: [-1, -2], vel_max: [1, 2], acce: [1, 4]";

}  // namespace test
