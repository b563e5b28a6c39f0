#include "geometry/figure.hpp"

#include <algorithm>

#include "geometry/simple_polygon.hpp"
#include "paddock/numpy_random.hpp"

namespace paddock::core {
namespace {

// Relative; well above that of a few operations on doubles.
constexpr double rounding_error = 1e-12;
constexpr double usual_longest_edge = 8;  // m; a float holds that to a micrometre

/// The centre of the smallest circle round the points, by Welzl's method.
Vec2 enclosing_center(std::vector<Vec2> points) {
  // A random order makes the expected time linear, which only matters for many points.
  constexpr std::size_t few = 16;
  if (points.size() > few) NumpyRandom(0).shuffle(std::span(points));
  Vec2 center = points[0];
  double radius = 0;
  const auto outside = [&](Vec2 point) {
    return length(point - center) > radius * (1 + rounding_error);
  };
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (!outside(points[i])) continue;
    center = points[i];
    radius = 0;
    for (std::size_t j = 0; j < i; ++j) {
      if (!outside(points[j])) continue;
      const Vec2 u = points[j] - points[i];
      center = points[i] + 0.5 * u;
      radius = 0.5 * length(u);
      for (std::size_t k = 0; k < j; ++k) {
        const Vec2 v = points[k] - points[i];
        if (!outside(points[k])) continue;
        const bool collinear = std::abs(cross(u, v)) <= rounding_error * length(u) * length(v);
        if (collinear) continue;
        // The circle through all three.
        const Vec2 w = dot(u, u) * v - dot(v, v) * u;
        center = points[i] + 0.5 / cross(u, v) * Vec2{w.y, -w.x};
        radius = length(center - points[i]);
      }
    }
  }
  return center;
}

void enclose(Shape& shape) {
  std::vector<Vec2> points;
  for (const Part& part : shape.parts) {
    if (part.form != Part::Form::disc || shape.parts.size() == 1) {
      points.insert(points.end(), part.points.begin(), part.points.end());
    } else {
      // Points round a disc. They only place the centre, and the radius is exact.
      constexpr int samples = 64;
      for (int k = 0; k < samples; ++k)
        points.push_back(part.points[0] + part.radius * direction(k * pi / (samples / 2.0)));
    }
  }
  shape.center = enclosing_center(std::move(points));
  for (const Part& part : shape.parts) {
    for (const Vec2 point : part.points)
      shape.radius = std::max(shape.radius, length(point - shape.center) + part.radius);
  }
}

/// Where parts overlap, that area counts twice.
Vec2 centroid_of(const Shape& shape) {
  if (shape.parts.size() == 1 && shape.parts[0].form == Part::Form::disc)
    return shape.parts[0].points[0];
  const Vec2 base = shape.parts[0].points[0];
  Vec2 moment;
  double total = 0;
  for (const Part& part : shape.parts) {
    for (std::size_t k = 0; k < edge_count(part); ++k) {
      const Vec2 a = edge_of(part, k).a - base, b = edge_of(part, k).b - base;
      const bool is_polygon = part.form == Part::Form::polygon;
      // A polygon's edge makes a triangle with `base`. Any other edge has its centroid halfway.
      const double weight =
          is_polygon ? cross(a, b) / 2 : length(b - a) + pi * part.radius * part.radius;
      moment = moment + weight / (is_polygon ? 3 : 2) * (a + b);
      total += weight;
    }
  }
  // Polygons of no area leave only rounding errors in the sums.
  return total > rounding_error * shape.radius * shape.radius ? base + 1 / total * moment
                                                              : shape.center;
}

/// Edges that are float32 relative to a sensor must be short to stay precise, but not countless.
double longest_edge(std::span<const Edge> edges, double wanted) {
  constexpr std::size_t most_added_edges = 4096;
  double total = 0;
  for (const Edge& edge : edges) total += length(edge.b - edge.a);
  return std::max(wanted, total / static_cast<double>(most_added_edges + edges.size()));
}

std::unique_ptr<const EdgeTree> make_edge_tree(std::span<const Part> parts) {
  constexpr std::size_t few = 64;  // edges; trying them all beats a tree
  std::size_t count = 0;
  for (const Part& part : parts) count += edge_count(part);
  if (count <= few) return nullptr;
  std::vector<Capsule> capsules;
  std::vector<EdgeTree::Place> places;
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    for (std::uint32_t k = 0; k < edge_count(parts[part]); ++k) {
      const auto [a, b] = edge_of(parts[part], k);
      capsules.push_back({a, b, parts[part].radius});
      places.push_back({part, k});
    }
  }
  return std::make_unique<EdgeTree>(EdgeTree{detail::CapsuleTree(capsules), std::move(places)});
}

}  // namespace

Figure::Figure(std::vector<OwnedPart> parts) : owned_(std::move(parts)) {
  for (OwnedPart& part : owned_) {
    if (part.form == Part::Form::polygon && twice_area(part.points) < 0)
      std::ranges::reverse(part.points);
    parts_.push_back({part.form, part.points, part.radius});
  }
  shape_.parts = parts_;
  enclose(shape_);
  shape_.centroid = centroid_of(shape_);
  lever_ = lever_of(shape_);
  edges_ = make_edge_tree(parts_);
  cut_into_pieces();
}

Figure::Figure(Grid layout, std::vector<std::uint8_t> cells, std::span<const Edge> walls)
    : cells_(std::move(cells)), walls_(walls.begin(), walls.end()), grid_(layout) {
  grid_.cells = cells_;
  if (!cells_.empty()) {
    const double cell = std::max(grid_.cell_size().x, grid_.cell_size().y);
    const std::vector<Edge> boundary = trace_boundary(grid_);
    constexpr double most_cells_per_edge = 64;  // so that a fine map has pieces to match
    const double wanted = std::min(most_cells_per_edge * cell, usual_longest_edge);
    outline_.add_edges(boundary, longest_edge(boundary, wanted), tag::wall | tag::cells, 0);
  }
  outline_.add_edges(walls, longest_edge(walls, usual_longest_edge), tag::wall, infinity);
  if (cells_.empty()) return;
  map_cells_ = std::make_unique<const MapCells>(grid_, outline_);
  sightlines_ = std::make_unique<SightlinesByRange>(*map_cells_);
}

void Figure::cut_into_pieces() {
  const bool open = parts_[0].form == Part::Form::polyline;
  const std::uint32_t compound = parts_.size() > 1 ? tag::compound : 0;
  std::vector<Edge> edges;
  for (const Part& part : parts_) {
    if (part.form == Part::Form::disc) {
      outline_.pieces.push_back(
          {.center = part.points[0], .radius = part.radius, .tags = compound});
      continue;
    }
    for (std::size_t k = 0; k < edge_count(part); ++k) edges.push_back(edge_of(part, k));
  }
  outline_.add_edges(edges, longest_edge(edges, usual_longest_edge), open ? tag::wall : compound,
                     open ? infinity : 2 * shape_.radius);

  // Most bodies are a single piece, which then also stands for the whole.
  if (outline_.pieces.size() > 1) outline_.pieces.push_back({.tags = tag::hidden | compound});
  Piece& whole = outline_.pieces.back();
  whole.center = shape_.center;
  whole.radius = shape_.radius;
  whole.tags |= open ? tag::whole : tag::whole | tag::solid;
  if (!open) whole.inside_radius = static_cast<float>(shape_.radius);
}

double lever_of(const Shape& shape) {
  double lever = 0;
  for (const Part& part : shape.parts) {
    for (const Vec2 point : part.points) lever = std::max(lever, length(point));
  }
  return lever;
}

}  // namespace paddock::core
