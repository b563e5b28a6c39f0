#include "laying.hpp"

#include "lines.hpp"
#include "passages.hpp"

namespace roadmap {
namespace {

/// The side of the map's cells, if each holds one robot and no more.
std::optional<double> side_of_fitting_cells(const Grid& grid, const Request& request) {
  if (grid.cells.empty()) return std::nullopt;
  constexpr double least_room = 1.005;
  const Vec2 size = grid.cell_size();
  const bool is_square = std::abs(size.x - size.y) < 1e-9 * size.x;
  const bool holds_one = size.x >= least_room * request.spacing;
  const bool holds_two = size.x >= 2 * (request.spacing + request.gap) && request.radius > 0;
  return is_square && holds_one && !holds_two ? std::optional(size.x) : std::nullopt;
}

std::vector<double> middles_of_cells(double low, double side, std::size_t count) {
  std::vector<double> middles;
  for (std::size_t k = 0; k < count; ++k)
    middles.push_back(low + side * (static_cast<double>(k) + 0.5));
  return middles;
}

/// Robots stay wholly in the world's extent, unless some must start or end beyond it.
Box area_for(Box extent, const Request& request) {
  const Vec2 middle = extent.low + 0.5 * extent.size(), inset{request.radius, request.radius};
  Box area = Box{middle, middle}.including(extent.low + inset).including(extent.high - inset);
  const Vec2 room = 2 * Vec2{request.spacing + request.gap, request.spacing + request.gap};
  for (const Vec2 landmark : request.landmarks) {
    area = area.including(landmark);
    const bool is_outside = extent.including(landmark).size() != extent.size();
    if (is_outside) area = area.including(landmark - room).including(landmark + room);
  }
  return area;
}

bool has_shapes_in_the_way(const World& world, Filter filter) {
  const Bodies& bodies = world.bodies();
  for (auto i = static_cast<Index>(bodies.moving); i < bodies.size; ++i) {
    if (!bodies.is(i, filter.skip | flag::map)) return true;
  }
  return false;
}

Roadmap cross_lines(std::span<const double> xs, std::span<const double> ys, const Probe& probe,
                    double spacing, double gap) {
  constexpr Place none = std::numeric_limits<Place>::max();
  std::vector<Vec2> positions;
  std::vector<Neighbors> neighbors;
  std::vector<Place> latest(xs.size(), none);  // in each column
  for (const double y : ys) {
    for (std::size_t column = 0; column < xs.size(); ++column) {
      const Vec2 position{xs[column], y};
      const Place left = column > 0 ? latest[column - 1] : none, below = latest[column];
      latest[column] = none;
      if (!probe.fits(position)) continue;
      const auto place = static_cast<Place>(positions.size());
      latest[column] = place;
      positions.push_back(position);
      neighbors.push_back({place, place, place, place});
      for (const Place other : {left, below}) {
        if (other == none || !probe.passes(positions[other], position)) continue;
        link(neighbors[place], place, other);
        link(neighbors[other], other, place);
      }
    }
  }
  return {std::move(positions), std::move(neighbors), {}, spacing, gap};
}

}  // namespace

Roadmap lay(const World& world, const Request& request, GridLines& lines) {
  const Geometry& geometry = world.geometry();
  const Grid& grid = geometry.grid();
  const bool has_lines = !lines.xs.empty() && !lines.ys.empty();
  const Box area = has_lines ? lines.area : area_for(world.extent(), request);
  const std::optional<double> cell = side_of_fitting_cells(grid, request);

  // In a vast world, or for points, the places lie further apart than the robots need.
  const double most_places = request.radius > 0 ? 1e6 : 1e4;
  const double least_spacing = std::max(std::sqrt(area.size().x * area.size().y / most_places),
                                        length(area.size()) / most_places);
  const double gap = cell ? std::min(request.gap, 0.9 * (*cell - request.spacing)) : request.gap;
  const double spacing = cell.value_or(std::max(request.spacing + gap, least_spacing));

  // Tests of whole moves ask for a little less room than pixels have, to allow for their rounding.
  const Probe probe(geometry, request.radius + 0.4 * gap, request.filter);
  std::optional<FreeSpace> space;
  if (!cell || (request.with_passages && has_shapes_in_the_way(world, request.filter)))
    space.emplace(geometry, request.filter, area, request.radius + gap / 2, spacing);

  const auto lines_along = [&](double Vec2::*coordinate, std::size_t cells) {
    return cell ? middles_of_cells(grid.extent.low.*coordinate, *cell, cells)
                : choose_lines(*space, coordinate, spacing, request.landmarks);
  };
  if (!has_lines)
    lines = {area, lines_along(&Vec2::x, grid.columns), lines_along(&Vec2::y, grid.rows)};
  Roadmap crossings = cross_lines(lines.xs, lines.ys, probe, spacing, gap);
  if (!space || !request.with_passages) return crossings;
  return add_passages(std::move(crossings), *space, probe, 2 * request.radius + 0.8 * gap);
}

}  // namespace roadmap
