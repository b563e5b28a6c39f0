// Shapes and maps cut into small pieces, which are what the spatial index holds.
#pragma once

#include <algorithm>
#include <vector>

#include "paddock/geometry.hpp"

namespace paddock::core {

/// A ray ignores an outline that it starts on, which is one nearer than this, in m.
inline constexpr double least_ray_range = 1e-9;

/// Whatever is solid lies on the left of the way from `a` to `b`.
struct Edge {
  Vec2 a, b;
};

inline Box bounding_box(std::span<const Vec2> points) {
  Box box{points[0], points[0]};
  for (const Vec2 point : points) box = box.including(point);
  return box;
}

/// What a piece is for. The bits lie above those of `Flags`, and the index keeps both together.
namespace tag {
inline constexpr std::uint32_t whole = 1 << 16;     // encloses its object; each has one
inline constexpr std::uint32_t solid = 1 << 17;     // what meets this circle may touch the object
inline constexpr std::uint32_t wall = 1 << 18;      // only what meets these edges does
inline constexpr std::uint32_t hidden = 1 << 19;    // rays pass through it
inline constexpr std::uint32_t compound = 1 << 20;  // its edges may lie inside other parts
inline constexpr std::uint32_t cells = 1 << 21;     // its edges bound a map's occupied cells
}  // namespace tag

/// A disc, or a circle round a few edges.
struct Piece {
  static constexpr std::size_t max_edges = 16;  // one AVX-512 vector

  Vec2 center;
  double radius = 0;
  std::uint32_t first_edge = 0, edge_count = 0, tags = 0;
  float inside_radius = 0;  // m; a sensor further than this from `center` can't see an edge's back
};

struct Outline {
  std::vector<Piece> pieces;
  std::vector<Edge> edges;

  /// Cuts edges to at most `longest`, and groups those that lie together.
  void add_edges(std::span<const Edge> whole_edges, double longest, std::uint32_t tags,
                 double inside_radius);
};

/// The boundary of a grid's occupied region, with each straight run as one edge. It throws if
/// there are more edges than the limit.
std::vector<Edge> trace_boundary(const Grid& grid);

/// With a `margin`, at any corner of a square that reaches so far from the point.
bool is_occupied(const Grid& grid, Vec2 point, double margin = 0);

}  // namespace paddock::core
