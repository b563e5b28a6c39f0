#include "hull.hpp"

#include <algorithm>

namespace contact {
namespace {

using Polygon = std::vector<Vec2>;

constexpr double flat = 1e-12;       // area over perimeter squared, below which a polygon is a line
constexpr double least_size = 1e-9;  // m
constexpr std::size_t few_pieces = 64;

double bend_at(std::span<const Vec2> polygon, std::size_t k) {
  const std::size_t size = polygon.size();
  return cross(polygon[k] - polygon[(k + size - 1) % size], polygon[(k + 1) % size] - polygon[k]);
}

/// An estimate, which is exact for a square and for a long strip.
double half_width_of(double area, double perimeter) {
  // 2 area / perimeter is a square's half width, but a strip's whole width. The root makes up for
  // that: it runs from 1 for a square down to a half for a strip.
  const double squareness = std::min(16 * area / (perimeter * perimeter), 1.0);
  return 2 * area / perimeter * std::sqrt(squareness * 0.75 + 0.25);
}

/// The index of a vertex that an inward corner can be joined to through the inside. The ray that
/// halves the corner meets some edge; of the vertices that hide that edge's end, the one nearest to
/// the ray in angle is in plain view.
std::size_t partner_of(const Polygon& polygon, std::size_t corner) {
  const std::size_t size = polygon.size();
  const Vec2 apex = polygon[corner], before = apex - polygon[(corner + size - 1) % size],
             after = apex - polygon[(corner + 1) % size];
  const Vec2 ray = 1 / length(before) * before + 1 / length(after) * after;
  double nearest = infinity;
  std::size_t partner = corner;
  for (std::size_t k = 0; k < size; ++k) {
    const std::size_t next = (k + 1) % size;
    const Vec2 a = polygon[k] - apex, b = polygon[next] - apex;
    if (k == corner || next == corner || cross(ray, a) > 0 || cross(ray, b) < 0 ||
        cross(ray, b - a) == 0)
      continue;
    const double along = cross(a, b) / cross(ray, b - a);
    if (along <= 0 || along >= nearest) continue;
    nearest = along;
    partner = dot(a, ray) / length(a) > dot(b, ray) / length(b) ? k : next;
  }
  const Vec2 hit = nearest * ray, end = polygon[partner] - apex;
  const double side = cross(hit, end) >= 0 ? 1 : -1;
  const auto merit = [&](Vec2 way) { return std::pair(dot(way, ray) / length(way), -length(way)); };
  for (std::size_t k = 0; k < size && nearest < infinity; ++k) {
    const Vec2 way = polygon[k] - apex;
    const bool hides = k != corner && dot(way, ray) > 0 && side * cross(hit, way) >= 0 &&
                       side * cross(way, end) >= 0 && side * cross(end - hit, way - hit) > 0;
    if (hides && merit(way) > merit(polygon[partner] - apex)) partner = k;
  }
  return partner;
}

/// Some inward corner, or the polygon's size if it is convex.
std::size_t find_inward_corner(const Polygon& polygon, Random& random) {
  // Always cutting at the first would shave a comb's teeth off one by one, in quadratic time.
  constexpr std::size_t few = 4096;
  const std::size_t size = polygon.size(), start = size > few ? random.bits() % size : 0;
  for (std::size_t k = 0; k < size; ++k) {
    if (const std::size_t corner = (start + k) % size; bend_at(polygon, corner) < 0) return corner;
  }
  return size;
}

std::vector<Polygon> split_into_convex(std::span<const Vec2> whole) {
  std::vector<Polygon> open{{whole.begin(), whole.end()}}, done;
  Random random(0);
  while (!open.empty()) {
    Polygon polygon = std::move(open.back());
    open.pop_back();
    const std::size_t corner = find_inward_corner(polygon, random);
    const std::size_t partner = corner < polygon.size() ? partner_of(polygon, corner) : corner;
    const auto low = static_cast<std::ptrdiff_t>(std::min(corner, partner)),
               high = static_cast<std::ptrdiff_t>(std::max(corner, partner));
    if (high - low < 2 || high - low > std::ssize(polygon) - 2) {
      done.push_back(std::move(polygon));
      continue;
    }
    open.emplace_back(polygon.begin() + low, polygon.begin() + high + 1);
    polygon.erase(polygon.begin() + low + 1, polygon.begin() + high);
    open.push_back(std::move(polygon));
  }
  return done;
}

}  // namespace

Capsule enclose(std::span<const Vec2> corners, double radius) {
  thread_local std::vector<Capsule> discs;
  discs.clear();
  for (const Vec2 corner : corners) discs.push_back({corner, corner, radius});
  return detail::enclose(discs);
}

bool is_convex(std::span<const Vec2> polygon) {
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    if (bend_at(polygon, k) < 0) return false;
  }
  return true;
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
  constexpr double radius_per_thickness = 20;  // a line has no width, so its size stands in
  thickness = std::min(thickness, shape_radius / radius_per_thickness);
  if (corners.size() == 1) add(corners, 0);
  for (std::size_t k = 1; k < corners.size(); ++k) add(corners.subspan(k - 1, 2), 0);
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
      double area = 0, moment = 0, perimeter = 0;
      for (std::size_t k = 0; k < corners.size(); ++k) {
        const Vec2 a = corners[k], b = corners[(k + 1) % corners.size()];
        area += cross(a, b) / 2;
        moment += cross(a, b) * (dot(a, a) + dot(a, b) + dot(b, b)) / 12;
        perimeter += length(b - a);
      }
      if (area <= flat * perimeter * perimeter) {
        add_line(corners, shape.radius);
        continue;
      }
      if (shape.parts.size() == 1) gyration = moment / area;
      thickness = std::min(thickness, half_width_of(area, perimeter));
      for (const Polygon& piece : split_into_convex(corners)) add(piece, 0);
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
