#include "survey.hpp"

#include <algorithm>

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

}  // namespace

bool has_default_name(const World& world, Index i) {
  const std::string kind = world.bodies().is(i, flag::robot) ? "robot_" : "obstacle_";
  return world.object(i).name == kind + std::to_string(to_number(world.bodies().id[i]));
}

bool is_free(const World& world, Vec2 point, Filter filter) {
  return world.geometry().is_free(point_shape, {point.x, point.y}, filter);
}

bool Region::contains(Vec2 point, std::optional<double> z) const {
  if (z && (*z < z_min || *z > z_max)) return false;
  bool inside = false;
  for (std::size_t k = 0; k < outline.size(); ++k) {
    const Vec2 a = outline[k], b = outline[(k + 1) % outline.size()];
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y))
      inside = !inside;
  }
  return inside;
}

bool is_in_any(std::span<const Region> regions, Vec2 point, std::optional<double> z) {
  return std::ranges::any_of(regions,
                             [&](const Region& region) { return region.contains(point, z); });
}

Survey::Survey(const World& world, const SampleKeys& keys, std::span<const Region> only_in,
               Rays3d* rays)
    : extent(world.extent()), world_(world), rays_(rays), resolution_(keys.resolution) {
  if (is_3d()) layers = heights_of(keys).size();
  const Vec2 size = extent.size(), count{std::max(std::round(size.x / keys.resolution), 1.0),
                                         std::max(std::round(size.y / keys.resolution), 1.0)};
  constexpr double most_points = 50'000'000;
  if (count.x * count.y * static_cast<double>(layers) > most_points)
    throw Error("that is more than the limit of 50 million points; give a larger resolution",
                "resolution");
  columns = static_cast<std::size_t>(count.x);
  rows = static_cast<std::size_t>(count.y);
  const auto is_wanted = [&](Vec2 point) {
    return (only_in.empty() || is_in_any(only_in, point)) && is_free(world, point);
  };
  const bool with_area = keys.sample != SampleKeys::Sample::objects;
  const bool with_objects = keys.sample != SampleKeys::Sample::volume;
  if (with_area && is_3d()) sample_volume(keys, only_in);
  else if (with_area) sample_area(keys, is_wanted);
  if (with_objects && is_3d()) sample_solids(only_in);
  else if (with_objects) sample_surfaces(is_wanted);
  if (points.empty())
    throw Error("there is no point to look at: the world has no free area and no named object",
                "sample");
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
      const Vec2 point = middle_of(column, row);
      if (!is_wanted(point)) continue;
      points.push_back(point);
      cells.push_back(static_cast<std::uint32_t>(row * columns + column));
      enclosed.push_back(across.surround(row, point.x) && up.surround(column, point.y));
    }
  }
  keep_enclosed(keys, enclosed);
}

Vec2 Survey::middle_of(std::size_t column, std::size_t row) const {
  const Vec2 cell{extent.size().x / static_cast<double>(columns),
                  extent.size().y / static_cast<double>(rows)};
  return extent.low + Vec2{(static_cast<double>(column) + 0.5) * cell.x,
                           (static_cast<double>(row) + 0.5) * cell.y};
}

void Survey::keep_enclosed(const SampleKeys& keys, const std::vector<bool>& enclosed) {
  if (keys.area == SampleKeys::Area::all) return;
  const bool is_under_a_third =
      3 * std::count(enclosed.begin(), enclosed.end(), true) < std::ssize(points);
  if (keys.area == SampleKeys::Area::automatic && is_under_a_third) return;
  std::size_t kept = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (!enclosed[k]) continue;
    points[kept] = points[k];
    cells[kept] = cells[k];
    if (is_3d()) z[kept] = z[k];
    ++kept;
  }
  points.resize(kept);
  cells.resize(kept);
  if (is_3d()) z.resize(kept);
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
