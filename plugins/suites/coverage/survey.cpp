#include "survey.hpp"

#include <paddock/sensor_cost.hpp>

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

}  // namespace

bool is_open(const World& world, Vec2 point, Filter filter) {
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

std::optional<Eye> eye_of(const World& world, Index object, std::size_t slot, Pose pose) {
  const SensorInfo sensor = world.sensor(object, slot);
  const std::span<const double> stated = sensor.values<double>(view::channel),
                                cost = sensor.values<double>(view::cost);
  if (stated.size() < view::size) return std::nullopt;
  return Eye{std::string(sensor.type),
             std::string(world.object(object).name),
             pose.position() +
                 rotate({stated[view::mount_x], stated[view::mount_y]}, direction(pose.theta)),
             pose.theta + stated[view::mount_theta],
             stated[view::angle],
             stated[view::range_min],
             stated[view::range_max],
             cost.empty() ? 1 : cost[0],
             object,
             pose};
}

std::vector<Eye> mounted_eyes(const World& world) {
  std::vector<Eye> eyes;
  for (const Index i : world.in_id_order()) {
    for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
      if (std::optional<Eye> eye = eye_of(world, i, slot, world.bodies().pose(i)))
        eyes.push_back(std::move(*eye));
    }
  }
  return eyes;
}

Survey::Survey(const World& world, const SampleKeys& keys, std::span<const Region> only_in)
    : extent(world.extent()), world_(world) {
  const Vec2 size = extent.size(), count{std::max(std::round(size.x / keys.resolution), 1.0),
                                         std::max(std::round(size.y / keys.resolution), 1.0)};
  if (count.x * count.y > 5e7)
    throw Error("that is more than the limit of 50 million points; give a larger resolution",
                "resolution");
  columns = static_cast<std::size_t>(count.x);
  rows = static_cast<std::size_t>(count.y);
  const auto is_wanted = [&](Vec2 point) {
    return (only_in.empty() ||
            std::ranges::any_of(only_in,
                                [&](const Region& region) { return region.contains(point); })) &&
           is_open(world, point);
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
  if (keys.area == SampleKeys::Area::all ||
      (keys.area == SampleKeys::Area::automatic &&
       3 * std::count(enclosed.begin(), enclosed.end(), true) < std::ssize(points)))
    return;
  std::size_t kept = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    points[kept] = points[k];
    cells[kept] = cells[k];
    kept += enclosed[k] ? 1U : 0U;
  }
  points.resize(kept);
  cells.resize(kept);
}

void Survey::sample_surfaces(FunctionRef<bool(Vec2)> is_wanted) {
  constexpr int most = 64;
  constexpr double standoff = 0.002;  // m
  const Bodies& bodies = world_.bodies();
  for (const Index i : world_.in_id_order()) {
    const std::string name(world_.object(i).name);
    if (name == (bodies.is(i, flag::robot) ? "robot_" : "obstacle_") + std::to_string(to_number(bodies.id[i])))
      continue;
    std::vector<Wall> edges;
    double perimeter = 0;
    const auto length_of = [](const Wall& edge) {
      return length(edge.b - edge.a) + 2 * pi * edge.radius;
    };
    for (const Part& part : world_.geometry().shape(i).parts) {
      const bool is_line = part.form == Part::Form::polyline;
      for (std::size_t k = 0; k + (is_line ? 1 : 0) < part.points.size(); ++k) {
        const Vec2 a = part.points[k], b = part.points[(k + 1) % part.points.size()];
        perimeter += length_of(edges.emplace_back(Wall{a, b, part.radius}));
        if (is_line) perimeter += length_of(edges.emplace_back(Wall{b, a}));
      }
    }
    const std::size_t first = points.size();
    double along = perimeter / most / 2;
    for (const Wall& edge : edges) {
      for (; along < length_of(edge); along += perimeter / most) {
        const Vec2 way = 1 / length_of(edge) * (edge.b - edge.a);
        const Vec2 own =
            edge.a + (edge.radius > 0 ? (edge.radius + standoff) * direction(along / edge.radius)
                                      : along * way + standoff * Vec2{way.y, -way.x});
        if (const Vec2 point = bodies.position(i) + rotate(own, bodies.heading(i));
            is_wanted(point))
          points.push_back(point);
      }
      along -= length_of(edge);
    }
    if (points.size() > first) surfaces.push_back({name, first, points.size() - first});
  }
}

}  // namespace coverage
