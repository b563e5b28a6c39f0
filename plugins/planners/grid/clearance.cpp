#include "clearance.hpp"

namespace planning {
namespace {

constexpr float no_room = -1;

/// The map's, or else 0.1 m as long as that makes no more than 4 million cells.
double default_cell(const World& world) {
  constexpr double usual_cell = 0.1, most_cells = 4e6;
  const Grid& grid = world.geometry().grid();
  if (grid.columns > 0) return grid.cell_size().x;
  const Vec2 size = world.extent().size();
  return std::max(usual_cell, std::sqrt(size.x * size.y / most_cells));
}

}  // namespace

ClearanceField::ClearanceField(const World& world, Filter filter, double largest_radius,
                               std::optional<double> resolution)
    : largest(largest_radius) {
  lay_out(world, resolution);
  const Grid& grid = world.geometry().grid();
  if (grid.columns > 0 && (filter.skip & (flag::map | flag::obstacle | flag::fixed)) == 0)
    mark_cells(grid);
  mark_walls(world, filter);
}

void ClearanceField::lay_out(const World& world, std::optional<double> resolution) {
  constexpr double longest_side = 32'000;  // cells, so that a jump fits 16 bits
  constexpr double most_cells = 1 << 26;
  const Vec2 size = world.extent().size();
  cell = resolution.value_or(default_cell(world));
  const double columns = std::floor(size.x / cell + 0.5), rows = std::floor(size.y / cell + 0.5);
  if (std::max(columns, rows) > longest_side || columns * rows > most_cells)
    throw Error(
        "the grid would have more than 2^26 cells, or 32000 a side; give a larger resolution",
        "resolution");
  width = static_cast<int>(columns) + 2;
  height = static_cast<int>(rows) + 2;
  origin = world.extent().low - Vec2{cell / 2, cell / 2};
  radius_limit.assign(static_cast<std::size_t>(width) * static_cast<std::size_t>(height), no_room);
  for (std::ptrdiff_t row = 1; row + 1 < height; ++row)
    std::fill_n(radius_limit.begin() + row * width + 1, width - 2, static_cast<float>(infinity));
}

void ClearanceField::mark_cells(const Grid& grid) {
  const Vec2 size = grid.extent.size(), map_cell = grid.cell_size();
  const auto index_of = [](double cells, std::size_t count) {
    return std::min(static_cast<std::size_t>(cells), count - 1);
  };
  for (int row = 1; row + 1 < height; ++row) {
    const double y = origin.y + cell * row - grid.extent.low.y;
    if (y < 0 || y >= size.y) continue;
    const std::size_t map_row = index_of(y / size.y * static_cast<double>(grid.rows), grid.rows);
    for (int column = 1; column + 1 < width; ++column) {
      const double x = origin.x + cell * column - grid.extent.low.x;
      if (x < 0 || x >= size.x) continue;
      const int node = row * width + column;
      if (grid.cells[map_row * grid.columns + index_of(x / map_cell.x, grid.columns)] != 0)
        radius_limit[static_cast<std::size_t>(node)] = no_room;
    }
  }
}

void ClearanceField::mark_walls(const World& world, Filter filter) {
  const Grid& grid = world.geometry().grid();
  const Box extent = world.extent();
  constexpr double offset_tolerance = 1e-6, size_tolerance = 1e-9;  // in cells, for rounding
  const auto is_whole = [&](double metres) {
    return std::abs(metres / cell - std::round(metres / cell)) < offset_tolerance;
  };
  const auto is_one_cell = [&](double metres) {
    return std::abs(metres - cell) < size_tolerance * cell;
  };
  const bool aligned =
      grid.columns > 0 && is_one_cell(grid.cell_size().x) && is_one_cell(grid.cell_size().y) &&
      is_whole(grid.extent.low.x - extent.low.x) && is_whole(grid.extent.low.y - extent.low.y);
  const auto mark = [&](const Wall& wall) {
    // A move may pass nearer to a wall than its ends are, but not where the map's cells are ours.
    const bool is_cell_side =
        aligned && !wall.two_sided && world.bodies().is(wall.object, flag::map);
    const double slack = is_cell_side ? 0 : cell * cell / 2;  // m^2
    const double thickness = wall.radius + 2 * touch_distance;
    // A little further, so that rounding can't make a node's freedom depend on `largest`.
    constexpr double spare = 1.001;
    const double reach = spare * (largest + thickness);
    near(wall, std::sqrt(reach * reach + slack), [&](std::size_t node, double square) {
      const auto limit = static_cast<float>(std::sqrt(std::max(square - slack, 0.0)) - thickness);
      radius_limit[node] = std::min(radius_limit[node], limit);
    });
  };
  world.geometry().walls(0.5 * (extent.low + extent.high),
                         length(extent.size()) / 2 + largest + cell, filter, mark);
}

}  // namespace planning
