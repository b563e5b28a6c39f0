#include "occupancy.hpp"

#include <algorithm>

namespace ros {
namespace {

using namespace paddock;

constexpr double most_cells = 1 << 24;
constexpr double default_resolution = 0.05;  // m
/// In cells. It keeps what lies exactly on a border from counting on both sides.
constexpr double hair = 1e-3;

void copy_grid(const Grid& grid, Occupancy& map) {
  const Vec2 size = grid.extent.size();
  // The grid's cells that one of ours overlaps, along one axis.
  const auto span = [&](std::size_t k, double offset, double whole, std::size_t count) {
    const auto at = [&](double edge) {
      const double metres = offset + (static_cast<double>(k) + edge) * map.resolution;
      const auto last = static_cast<double>(count);
      return std::clamp(metres / whole * last, 0.0, last);
    };
    return std::pair(static_cast<std::size_t>(at(hair)),
                     static_cast<std::size_t>(std::ceil(at(1 - hair))));
  };
  for (std::size_t j = 0; j < map.rows; ++j) {
    const auto [bottom, top] = span(j, map.origin.y - grid.extent.low.y, size.y, grid.rows);
    for (std::size_t i = 0; i < map.columns; ++i) {
      const auto [left, right] = span(i, map.origin.x - grid.extent.low.x, size.x, grid.columns);
      std::int8_t& cell = map.cells[j * map.columns + i];
      for (std::size_t row = bottom; row < top; ++row) {
        for (const std::uint8_t own : grid.cells.subspan(row * grid.columns + left, right - left)) {
          if (own == 0 || cell == Occupancy::occupied) continue;
          cell = own == Grid::unknown ? Occupancy::unknown : Occupancy::occupied;
        }
      }
    }
  }
}

struct Block {
  std::size_t left, bottom, right, top;
};

/// Halves the block for as long as something touches it.
void mark_shapes(const Geometry& geometry, Filter filter, Block block, Occupancy& map) {
  // A hair to one side, so that a line on a border marks one cell; at the far edges, the last.
  const auto edge = [&](std::size_t k, std::size_t count) {
    return map.resolution * (static_cast<double>(k) + (k == count ? hair : -hair));
  };
  const Vec2 low{edge(block.left, map.columns), edge(block.bottom, map.rows)};
  const Vec2 size = Vec2{edge(block.right, map.columns), edge(block.top, map.rows)} - low;
  const std::array corners = Box{{}, size}.corners();
  const Part part{Part::Form::polygon, corners};
  if (geometry.is_free({{&part, 1}, 0.5 * size, length(size) / 2},
                       {map.origin.x + low.x, map.origin.y + low.y}, filter))
    return;
  Block other = block;
  if (block.right - block.left > block.top - block.bottom) {
    other.left = (block.left + block.right) / 2;
    block.right = other.left;
  } else if (block.top - block.bottom > 1) {
    other.bottom = (block.bottom + block.top) / 2;
    block.top = other.bottom;
  } else {
    map.cells[block.bottom * map.columns + block.left] = Occupancy::occupied;
    return;
  }
  for (const Block& half : {block, other}) mark_shapes(geometry, filter, half, map);
}

}  // namespace

Occupancy::Occupancy(const World& world, std::optional<double> cell_size)
    : origin(world.extent().low) {
  const Grid& grid = world.geometry().grid();
  const Vec2 size = world.extent().high - origin;
  const double natural =
      grid.cells.empty() ? default_resolution : std::min(grid.cell_size().x, grid.cell_size().y);
  const double finest =
      std::max(std::sqrt(size.x * size.y / most_cells), (size.x + size.y) / most_cells);
  if (cell_size.value_or(finest) < finest)
    throw Error("at this resolution the map has more than the limit of 4096 by 4096 cells",
                "map_resolution");
  resolution = cell_size.value_or(std::max(natural, finest));
  const auto cells_along = [&](double metres) {
    constexpr double rounding = 1e-6;  // cells
    return static_cast<std::size_t>(std::max(std::ceil(metres / resolution - rounding), 1.0));
  };
  columns = cells_along(size.x);
  rows = cells_along(size.y);
  cells.assign(columns * rows, free);
  Filter filter{.skip = flag::unobstructed | flag::mobile | flag::robot};
  if (!grid.cells.empty()) {
    copy_grid(grid, *this);
    const Bodies& bodies = world.bodies();
    for (auto i = static_cast<Index>(bodies.moving); i < bodies.size; ++i) {
      if (bodies.is(i, flag::map)) filter.ignore = i;
    }
  }
  mark_shapes(world.geometry(), filter, {0, 0, columns, rows}, *this);
}

}  // namespace ros
