// Opt-in: a grid as the two files of a ROS map, as its map_saver writes them.
#pragma once

#include <filesystem>
#include <sstream>

#include "paddock/geometry.hpp"
#include "paddock/text.hpp"

namespace paddock {

/// Returns the path of the image that belongs to the YAML file at `path`.
inline std::string ros_image_path(const std::string& path) {
  return std::filesystem::path(path).replace_extension(".pgm");
}

/// Returns the contents of the map's PGM image.
inline std::string ros_image(const Grid& grid) {
  constexpr char free = '\xFE', occupied = '\0', unknown = '\xCD';
  std::string bytes =
      "P5\n" + std::to_string(grid.columns) + ' ' + std::to_string(grid.rows) + "\n255\n";
  for (std::size_t row = grid.rows; row > 0; --row) {
    for (const std::uint8_t cell : grid.cells.subspan((row - 1) * grid.columns, grid.columns))
      bytes += cell == 0 ? free : cell == Grid::unknown ? unknown : occupied;
  }
  return bytes;
}

/// Returns the contents of the map's YAML file, to be written at `path`. The cells must be square.
inline std::string ros_description(const Grid& grid, const std::string& path) {
  constexpr int digits = 12;
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(digits);
  text << "image: " << quote(std::filesystem::path(ros_image_path(path)).filename().string())
       << "\nmode: trinary\nresolution: " << grid.cell_size().x << "\norigin: ["
       << grid.extent.low.x << ", " << grid.extent.low.y << ", 0]\nnegate: 0\n"
       << "occupied_thresh: 0.65\nfree_thresh: 0.196\n";  // the unknown shade lies between these
  return text.str();
}

}  // namespace paddock
