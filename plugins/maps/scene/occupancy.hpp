// The cells of a grid that solids reach into between two heights.
#pragma once

#include "solids.hpp"

namespace scene {

struct BandGrid {
  Vec2 origin;                 // m; the lower left corner
  double resolution = 0;       // m
  double bottom = 0, top = 0;  // m
  std::size_t columns = 0, rows = 0;
  std::span<std::uint8_t> cells;
};

/// Marks each cell that the surface passes through, and those inside it where it is closed and
/// faces outward. A cell that it only touches stays free. The solid lies within the grid.
void mark_solid(const Solid& solid, const BandGrid& grid);

}  // namespace scene
