#include "survey.hpp"

#include <algorithm>
#include <paddock/sensor_cost.hpp>

namespace coverage {
namespace {

/// For each line of points, from where to where walls cross it.
struct Crossings {
  std::vector<double> first, last;

  explicit Crossings(std::size_t lines) : first(lines, infinity), last(lines, -infinity) {}

  /// x runs along the lines, and line k lies at y = k.
  void add(Vec2 a, Vec2 b, double radius, double metres_per_line) {
    const double low = std::max(std::ceil(std::min(a.y, b.y) - radius / metres_per_line), 0.0);
    const double high = std::min(std::max(a.y, b.y) + radius / metres_per_line,
                                 static_cast<double>(first.size()) - 1);
    for (auto line = static_cast<std::size_t>(low); static_cast<double>(line) <= high; ++line) {
      const double x =
          a.y == b.y ? a.x : a.x + (b.x - a.x) * (static_cast<double>(line) - a.y) / (b.y - a.y);
      first[line] = std::min(first[line], x);
      last[line] = std::max(last[line], x);
    }
  }
  bool surround(std::size_t line, double place) const {
    return first[line] < place && place < last[line];
  }
};

/// A circle is an edge of no length with a radius.
double length_of(const Wall& edge) { return length(edge.b - edge.a) + 2 * pi * edge.radius; }

/// In the shape's own frame. A line has an edge for each of its sides.
std::vector<Wall> edges_of(const Shape& shape) {
  std::vector<Wall> edges;
  for (const Part& part : shape.parts) {
    const bool is_line = part.form == Part::Form::polyline;
    for (std::size_t k = 0; k + (is_line ? 1 : 0) < part.points.size(); ++k) {
      const Vec2 a = part.points[k], b = part.points[(k + 1) % part.points.size()];
      edges.push_back({a, b, part.radius});
      if (is_line) edges.push_back({b, a});
    }
  }
  return edges;
}

/// Just outside an edge, so that the edge itself doesn't hide it.
Vec2 point_beside(const Wall& edge, double along) {
  constexpr double standoff = 0.002;  // m
  if (edge.radius > 0) return edge.a + (edge.radius + standoff) * direction(along / edge.radius);
  const Vec2 way = 1 / length_of(edge) * (edge.b - edge.a);
  return edge.a + (along * way + standoff * Vec2{way.y, -way.x});
}

bool has_default_name(const World& world, Index i) {
  const std::string kind = world.bodies().is(i, flag::robot) ? "robot_" : "obstacle_";
  return world.object(i).name == kind + std::to_string(to_number(world.bodies().id[i]));
}

}  // namespace

bool is_free(const World& world, Vec2 point, Filter filter) {
  return world.geometry().is_free(point_shape, {point.x, point.y}, filter);
}

bool Region::contains(Vec2 point) const {
  bool inside = false;
  for (std::size_t k = 0; k < outline.size(); ++k) {
    const Vec2 a = outline[k], b = outline[(k + 1) % outline.size()];
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y))
      inside = !inside;
  }
  return inside;
}

bool is_in_any(std::span<const Region> regions, Vec2 point) {
  return std::ranges::any_of(regions, [&](const Region& region) { return region.contains(point); });
}

std::optional<PlacedSensor> placed_sensor(const World& world, Index object, std::size_t slot,
                                          Pose pose) {
  const SensorInfo info = world.sensor(object, slot);
  const std::span<const double> stated = info.values<double>(view::channel),
                                cost = info.values<double>(view::cost);
  if (stated.size() < view::size) return std::nullopt;
  const Vec2 mount{stated[view::mount_x], stated[view::mount_y]};
  return PlacedSensor{.type = std::string(info.type),
                      .label = std::string(world.object(object).name),
                      .position = pose.position() + rotate(mount, direction(pose.theta)),
                      .theta = pose.theta + stated[view::mount_theta],
                      .angle = stated[view::angle],
                      .range_min = stated[view::range_min],
                      .range_max = stated[view::range_max],
                      .cost = cost.empty() ? 1 : cost[0],
                      .carrier = object,
                      .placed = pose};
}

std::vector<PlacedSensor> mounted_sensors(const World& world) {
  std::vector<PlacedSensor> sensors;
  for (const Index i : world.in_id_order()) {
    for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
      if (std::optional<PlacedSensor> sensor =
              placed_sensor(world, i, slot, world.bodies().pose(i)))
        sensors.push_back(std::move(*sensor));
    }
  }
  return sensors;
}

Survey::Survey(const World& world, const SampleKeys& keys, std::span<const Region> only_in)
    : extent(world.extent()), world_(world) {
  const Vec2 size = extent.size(), count{std::max(std::round(size.x / keys.resolution), 1.0),
                                         std::max(std::round(size.y / keys.resolution), 1.0)};
  constexpr double most_points = 50'000'000;
  if (count.x * count.y > most_points)
    throw Error("that is more than the limit of 50 million points; give a larger resolution",
                "resolution");
  columns = static_cast<std::size_t>(count.x);
  rows = static_cast<std::size_t>(count.y);
  const auto is_wanted = [&](Vec2 point) {
    return (only_in.empty() || is_in_any(only_in, point)) && is_free(world, point);
  };
  if (keys.sample != SampleKeys::Sample::objects) sample_area(keys, is_wanted);
  if (keys.sample != SampleKeys::Sample::volume) sample_surfaces(is_wanted);
  if (points.empty())
    throw Error("there is no point to look at: no free area, and no named object", "sample");
}

void Survey::sample_area(const SampleKeys& keys, FunctionRef<bool(Vec2)> is_wanted) {
  const Vec2 size = extent.size(),
             cell{size.x / static_cast<double>(columns), size.y / static_cast<double>(rows)};
  Crossings across(rows), up(columns);
  world_.geometry().walls(extent.low + 0.5 * size, length(size), {}, [&](const Wall& wall) {
    const auto in_row = [&](Vec2 point) {
      return Vec2{point.x, (point.y - extent.low.y) / cell.y - 0.5};
    };
    const auto in_column = [&](Vec2 point) {
      return Vec2{point.y, (point.x - extent.low.x) / cell.x - 0.5};
    };
    across.add(in_row(wall.a), in_row(wall.b), wall.radius, cell.y);
    up.add(in_column(wall.a), in_column(wall.b), wall.radius, cell.x);
  });
  std::vector<bool> enclosed;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const Vec2 point = extent.low + Vec2{(static_cast<double>(column) + 0.5) * cell.x,
                                           (static_cast<double>(row) + 0.5) * cell.y};
      if (!is_wanted(point)) continue;
      points.push_back(point);
      cells.push_back(static_cast<std::uint32_t>(row * columns + column));
      enclosed.push_back(across.surround(row, point.x) && up.surround(column, point.y));
    }
  }
  if (keys.area == SampleKeys::Area::all) return;
  const bool is_under_a_third =
      3 * std::count(enclosed.begin(), enclosed.end(), true) < std::ssize(points);
  if (keys.area == SampleKeys::Area::automatic && is_under_a_third) return;
  std::size_t kept = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (!enclosed[k]) continue;
    points[kept] = points[k];
    cells[kept] = cells[k];
    ++kept;
  }
  points.resize(kept);
  cells.resize(kept);
}

void Survey::sample_surfaces(FunctionRef<bool(Vec2)> is_wanted) {
  constexpr int points_per_object = 64;
  const Bodies& bodies = world_.bodies();
  for (const Index i : world_.in_id_order()) {
    if (has_default_name(world_, i)) continue;
    const std::vector<Wall> edges = edges_of(world_.geometry().shape(i));
    double perimeter = 0;
    for (const Wall& edge : edges) perimeter += length_of(edge);
    const double spacing = perimeter / points_per_object;
    const std::size_t first = points.size();
    double along = spacing / 2;
    for (const Wall& edge : edges) {
      for (; along < length_of(edge); along += spacing) {
        const Vec2 point =
            bodies.position(i) + rotate(point_beside(edge, along), bodies.heading(i));
        if (is_wanted(point)) points.push_back(point);
      }
      along -= length_of(edge);
    }
    if (points.size() > first)
      surfaces.push_back({std::string(world_.object(i).name), first, points.size() - first});
  }
}

}  // namespace coverage
