#include "prisms.hpp"

#include <algorithm>

#include "hull.hpp"

namespace contact {
namespace {

Prism to_prism(std::span<const Vec2> points, double radius, double line_width) {
  if (points.size() == 1) {
    constexpr double least_radius = 1e-4;  // m; MuJoCo refuses a geom of no size
    radius = std::max(radius, least_radius);
    return {Prism::Form::disc, {points[0].x, points[0].y}, {radius, radius}};
  }
  const Vec2 along = points[1] - points[0], across = points.back() - points[0];
  const auto rectangle = [&](Vec2 center, double width) {
    return Prism{Prism::Form::rectangle,
                 {center.x, center.y, std::atan2(along.y, along.x)},
                 {length(along) / 2, width / 2}};
  };
  if (points.size() == 2) return rectangle(points[0] + 0.5 * along, line_width);
  constexpr double rounding = 1e-9;
  if (points.size() == 4 && std::abs(dot(along, across)) < rounding &&
      length(points[1] + across - points[2]) < rounding)
    return rectangle(points[0] + 0.5 * (along + across), length(across));
  return {.form = Prism::Form::polygon, .corners = {points.begin(), points.end()}};
}

}  // namespace

double Prism::area() const {
  if (form != Form::polygon) return (form == Form::disc ? pi : 4) * half_size.x * half_size.y;
  double sum = 0;
  for (std::size_t k = 0; k < corners.size(); ++k)
    sum += cross(corners[k], corners[(k + 1) % corners.size()]) / 2;
  return sum;
}

std::vector<Vec2> Prism::outline() const {
  std::vector<Vec2> points = corners;
  if (form == Form::rectangle) {
    for (const Vec2 corner : Box{-1 * half_size, half_size}.corners())
      points.push_back(pose.position() + rotate(corner, direction(pose.theta)));
  }
  constexpr int sides = 24;
  for (int k = 0; form == Form::disc && k < sides; ++k)
    points.push_back(pose.position() + half_size.x * direction(2 * pi * k / sides));
  return points;
}

std::vector<Prism> prisms_of(const Shape& shape, double line_width) {
  const Hull hull(shape);
  std::vector<Prism> prisms;
  for (const Hull::Span& piece : hull.pieces) {
    std::vector<Vec2> points;
    for (const Vec2 point : std::span(hull.points).subspan(piece.first, piece.count))
      points.push_back(point + shape.centroid);
    prisms.push_back(to_prism(points, piece.radius, line_width));
  }
  return prisms;
}

std::vector<Prism> prisms_of_map(const Geometry& geometry, double line_width) {
  const Grid& grid = geometry.grid();
  const Vec2 cell = grid.cell_size();
  std::vector<Prism> prisms;
  std::vector<std::uint8_t> left(grid.cells.begin(), grid.cells.end());
  for (std::size_t first = 0; first < left.size(); ++first) {
    if (left[first] == 0) continue;
    const std::size_t column = first % grid.columns, row = first / grid.columns;
    std::size_t width = 1, height = 0;
    while (column + width < grid.columns && left[first + width] != 0) ++width;
    for (; row + height < grid.rows; ++height) {
      const std::span<std::uint8_t> run(&left[first + height * grid.columns], width);
      if (std::ranges::count(run, 0) > 0) break;
      std::ranges::fill(run, 0);
    }
    const Vec2 half{cell.x * static_cast<double>(width) / 2,
                    cell.y * static_cast<double>(height) / 2};
    const Vec2 center =
        grid.extent.low +
        Vec2{cell.x * static_cast<double>(column), cell.y * static_cast<double>(row)} + half;
    prisms.push_back({Prism::Form::rectangle, {center.x, center.y}, half});
  }
  geometry.map_outline([&](const Wall& wall) {
    if (wall.two_sided && wall.a != wall.b)
      prisms.push_back(to_prism(std::array{wall.a, wall.b}, 0, line_width));
  });
  return prisms;
}

}  // namespace contact
