#include "hull.hpp"

#include <algorithm>

#include "convex_split.hpp"

namespace contact {
namespace {

constexpr double flat = 1e-12;       // area over perimeter squared, below which a polygon is a line
constexpr double least_size = 1e-9;  // m
constexpr std::size_t few_pieces = 64;  // trying this many beats a tree

}  // namespace

Capsule enclose(std::span<const Vec2> corners, double radius) {
  thread_local std::vector<Capsule> discs;
  discs.clear();
  for (const Vec2 corner : corners) discs.push_back({corner, corner, radius});
  return detail::enclose(discs);
}

void Hull::add(std::span<const Vec2> corners, double radius) {
  pieces.push_back({points.size(), corners.size(), radius});
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const Vec2 edge = corners[(k + 1) % corners.size()] - corners[k];
    points.push_back(corners[k]);
    normals.push_back(edge == Vec2{} ? Vec2{1, 0} : 1 / length(edge) * Vec2{edge.y, -edge.x});
  }
}

void Hull::add_line(std::span<const Vec2> corners, double shape_radius) {
  constexpr double length_per_thickness = 20;  // a line has none, but time steps are cut by it
  thickness = std::min(thickness, shape_radius / length_per_thickness);
  if (corners.size() == 1) add(corners, 0);
  for (std::size_t k = 1; k < corners.size(); ++k) add(corners.subspan(k - 1, 2), 0);
}

void Hull::add_polygon(std::span<const Vec2> corners, const Shape& shape) {
  double area = 0, perimeter = 0;
  double moment = 0;  // the second moment of area, about the centroid
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const Vec2 a = corners[k], b = corners[(k + 1) % corners.size()];
    area += cross(a, b) / 2;
    moment += cross(a, b) * (dot(a, a) + dot(a, b) + dot(b, b)) / 12;
    perimeter += length(b - a);
  }
  if (area <= flat * perimeter * perimeter) {
    add_line(corners, shape.radius);
    return;
  }
  if (shape.parts.size() == 1) gyration = moment / area;

  // Twice the area over the perimeter is the inscribed radius of a square, and up to twice that of
  // a strip. So it is scaled by a factor that runs from 1 for a square to 1/2 for a strip.
  const double squareness = std::min(16 * area / (perimeter * perimeter), 1.0);
  const double factor = std::sqrt(squareness * 0.75 + 0.25);
  thickness = std::min(thickness, 2 * area / perimeter * factor);
  for (const Polygon& piece : split_into_convex(corners)) add(piece, 0);
}

Hull::Hull(const Shape& shape) : gyration(shape.radius * shape.radius / 2) {
  for (const Part& part : shape.parts) {
    Polygon corners;
    for (const Vec2 point : part.points) {
      const Vec2 corner = point - shape.centroid;
      reach = std::max(reach, length(corner) + part.radius);
      if (corners.empty() || length(corner - corners.back()) > 0) corners.push_back(corner);
    }
    if (part.form == Part::Form::disc) {
      thickness = std::min(thickness, part.radius);
      add(corners, part.radius);
    } else if (part.form == Part::Form::polyline) {
      add_line(corners, shape.radius);
    } else {
      add_polygon(corners, shape);
    }
  }
  // Physics divides by these.
  reach = std::max(reach, least_size);
  thickness = std::max(thickness, least_size);
  gyration = std::max(gyration, least_size * least_size);
  if (pieces.size() <= few_pieces) return;
  std::vector<Capsule> bounds;
  for (const Span& piece : pieces)
    bounds.push_back(enclose(std::span(points).subspan(piece.first, piece.count), piece.radius));
  tree.emplace(bounds);
}

}  // namespace contact
