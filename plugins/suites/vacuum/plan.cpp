#include "plan.hpp"

namespace vacuum {

Plan::Plan(Box extent) : corner(extent.low) {
  const Vec2 sides = extent.size(), whole{std::round(sides.x), std::round(sides.y)};
  if (length(sides - whole) > rounding || whole.x * whole.y < 1 || whole.x * whole.y > most_tiles)
    throw Error("the world's width and height must be whole metres, for at most 65535 tiles",
                "name");
  columns = static_cast<std::size_t>(whole.x);
  rows = static_cast<std::size_t>(whole.y);
  patterns.resize(columns * rows);
  for (Tile tile = 0; tile < size(); ++tile) {
    for (unsigned side = 0; side < side_count; ++side)
      patterns[tile] |= static_cast<std::uint8_t>(is_border(tile, side) ? 1U << side : 0);
  }
}

Plan::Plan(const World& world) : Plan(world.extent()) {
  for (Tile tile = 0; tile < size(); ++tile) {
    for (const unsigned side : {east, north})
      set_wall(tile, side,
               !is_clear(world.geometry(), center_of(tile), center_of(tile) + ways[side]));
  }
}

bool Plan::is_border(Tile tile, unsigned side) const {
  return std::array{tile % columns == columns - 1, tile / columns == rows - 1, tile % columns == 0,
                    tile < columns}[side];
}

Vec2 Plan::center_of(Tile tile) const {
  const std::size_t row = tile / columns;
  return corner + Vec2{static_cast<double>(tile % columns) + 0.5, static_cast<double>(row) + 0.5};
}

Tile Plan::tile_at(Vec2 point) const {
  const Vec2 at = point - corner;
  const bool is_inside = at.x >= 0 && at.y >= 0 && at.x < static_cast<double>(columns) &&
                         at.y < static_cast<double>(rows);
  return is_inside ? static_cast<Tile>(at.y) * columns + static_cast<Tile>(at.x) : no_tile;
}

void Plan::set_wall(Tile tile, unsigned side, bool is_there) {
  if (is_border(tile, side) || is_open(tile, side) != is_there) return;
  patterns[tile] ^= static_cast<std::uint8_t>(1U << side);
  patterns[beside(tile, side)] ^= static_cast<std::uint8_t>(1U << opposite(side));
}

void Plan::set_pattern(Tile tile, unsigned pattern) {
  for (unsigned side = 0; side < side_count; ++side)
    set_wall(tile, side, (pattern >> side & 1U) != 0);
}

std::vector<std::string> Plan::text() const {
  std::vector<std::string> lines(rows);
  for (Tile tile = 0; tile < size(); ++tile)
    lines[rows - 1 - tile / columns] += pattern_digits[patterns[tile]];
  return lines;
}

unsigned Flood::first_side(const Plan& plan, Tile goal) const {
  unsigned side = 0;
  for (Tile tile = goal; distance_[tile] > 0; tile = plan.beside(tile, side)) {
    side = 0;
    while (!plan.is_open(tile, side) || distance_[plan.beside(tile, side)] + 1 != distance_[tile])
      ++side;
  }
  return opposite(side);
}

}  // namespace vacuum
