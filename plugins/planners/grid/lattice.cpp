#include "lattice.hpp"

namespace planning {

Lattice::Lattice(const World& world, Filter filter, double robot_radius,
                 std::optional<double> resolution)
    : radius(robot_radius) {
  const Geometry& geometry = world.geometry();
  const Grid& grid = geometry.grid();
  const Box extent = world.extent();
  const Vec2 size = extent.size(), map_size = grid.extent.size();
  const double map_cell = grid.columns > 0 ? grid.cell_size().x : 0;
  cell = resolution.value_or(grid.columns > 0 ? map_cell
                                              : std::max(0.1, std::sqrt(size.x * size.y / 4e6)));
  const double columns = std::floor(size.x / cell + 0.5), rows = std::floor(size.y / cell + 0.5);
  if (std::max(columns, rows) > 32'000 || columns * rows > 1 << 26)
    throw Error(
        "the grid would have more than 2^26 cells, or 32000 a side; give a larger resolution",
        "resolution");
  width = static_cast<int>(columns) + 2;
  height = static_cast<int>(rows) + 2;
  origin = extent.low - Vec2{cell / 2, cell / 2};
  free.resize(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
  const bool heeds_map =
      grid.columns > 0 && (filter.skip & (flag::map | flag::obstacle | flag::fixed)) == 0;
  for (int row = 1; row + 1 < height; ++row) {
    for (int node = row * width + 1; node + 1 < (row + 1) * width; ++node) {
      const Vec2 at = position(node) - grid.extent.low;
      const bool occupied =
          heeds_map && at.x >= 0 && at.y >= 0 && at.x < map_size.x && at.y < map_size.y &&
          grid.cells[std::min(static_cast<std::size_t>(at.y / map_size.y *
                                                       static_cast<double>(grid.rows)),
                              grid.rows - 1) *
                         grid.columns +
                     std::min(static_cast<std::size_t>(at.x / map_cell), grid.columns - 1)] != 0;
      free[static_cast<std::size_t>(node)] = occupied ? 0 : 1;
    }
  }

  // Where the map's cells are the lattice's, a move comes no nearer to them than its ends do.
  const auto is_whole = [&](double metres) {
    return std::abs(metres / cell - std::round(metres / cell)) < 1e-6;
  };
  const bool aligned = grid.columns > 0 && std::abs(map_cell - cell) < 1e-9 * cell &&
                       std::abs(grid.cell_size().y - cell) < 1e-9 * cell &&
                       is_whole(grid.extent.low.x - extent.low.x) &&
                       is_whole(grid.extent.low.y - extent.low.y);
  geometry.walls(0.5 * (extent.low + extent.high), length(size) / 2 + radius + cell, filter,
                 [&](const Wall& wall) {
                   const bool is_cell_side =
                       aligned && !wall.two_sided && world.bodies().is(wall.object, flag::map);
                   const double reach = radius + wall.radius + 2 * touch_distance;
                   block_near(wall,
                              is_cell_side ? reach : std::hypot(reach, cell / std::sqrt(2.0)));
                 });
}

void Lattice::add_movers(const World& world, Filter filter) {
  const Bodies& bodies = world.bodies();
  for (Index i = 0; i < bodies.moving; ++i) {
    if (i == filter.ignore || bodies.is(i, filter.skip)) continue;
    for (const Part& part : world.geometry().shape(i).parts) {
      const auto place = [&](std::size_t k) {
        return bodies.position(i) + rotate(part.points[k % part.points.size()], bodies.heading(i));
      };
      for (std::size_t k = part.form == Part::Form::polyline ? 1 : 0; k < part.points.size(); ++k) {
        block_near({place(k + part.points.size() - 1), place(k)},
                   std::hypot(radius + part.radius + 2 * touch_distance, cell / std::sqrt(2.0)));
      }
    }
  }
}

int Lattice::node_at(Vec2 point) const {
  return static_cast<int>(std::clamp(std::round((point.y - origin.y) / cell), 0.0, height - 1.0)) *
             width +
         static_cast<int>(std::clamp(std::round((point.x - origin.x) / cell), 0.0, width - 1.0));
}

void Lattice::block_near(const Wall& wall, double distance) {
  const Vec2 way = wall.b - wall.a;
  const int top = node_at({0, std::max(wall.a.y, wall.b.y) + distance}) / width;
  for (int row = node_at({0, std::min(wall.a.y, wall.b.y) - distance}) / width; row <= top; ++row) {
    // Only the stretch of the wall that is near this row matters to it.
    const double y = origin.y + row * cell;
    const auto x_at = [&](double side) {
      return wall.a.x +
             way.x * (way.y != 0 ? std::clamp((y + side * distance - wall.a.y) / way.y, 0.0, 1.0)
                                 : (side + 1) / 2);
    };
    const auto [left, right] = std::minmax({x_at(-1), x_at(1)});
    for (int node = node_at({left - distance, y}), last = node_at({right + distance, y});
         node <= last; ++node) {
      const Vec2 at{origin.x + (node - row * width) * cell, y}, gap = wall.nearest_to(at) - at;
      if (dot(gap, gap) <= distance * distance) free[static_cast<std::size_t>(node)] = 0;
    }
  }
}

std::shared_ptr<const Lattice> Lattices::get(const PlanQuery& query, double radius,
                                             std::optional<double> resolution,
                                             void (*prepare)(Lattice&)) const {
  const World& world = query.world;
  const Bodies& bodies = world.bodies();
  const Filter fixed{query.filter.ignore >= bodies.moving ? query.filter.ignore : nobody,
                     static_cast<Flags>(query.filter.skip | flag::mobile)};
  const auto [low, high] = world.extent();
  const decltype(Entry::key) key{world.geometry().revision(),
                                 radius,
                                 fixed.skip,
                                 fixed.ignore,
                                 {low.x, low.y, high.x, high.y}};
  std::shared_ptr<const Lattice> kept;
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_,
                  [&](const Entry& entry) { return std::get<0>(entry.key) != std::get<0>(key); });
    if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
      kept = found->lattice;
    } else {
      const auto made = std::make_shared<Lattice>(world, fixed, radius, resolution);
      if (prepare != nullptr) prepare(*made);
      if (entries_.size() == 8) entries_.erase(entries_.begin());
      kept = entries_.emplace_back(Entry{key, made}).lattice;
    }
  }
  if ((query.filter.skip & flag::mobile) != 0 ||
      bodies.moving == (query.filter.ignore < bodies.moving ? 1U : 0U))
    return kept;
  const auto present = std::make_shared<Lattice>(*kept);
  present->add_movers(world, query.filter);
  if (prepare != nullptr) prepare(*present);
  return present;
}

}  // namespace planning
