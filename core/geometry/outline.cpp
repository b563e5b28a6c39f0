#include "geometry/outline.hpp"

#include <algorithm>
#include <string>

#include "base/limits.hpp"
#include "paddock/error.hpp"

namespace paddock::core {
namespace {

/// Splits a range of edges until each part is few and close enough for one piece, like `piece`.
void group_into_pieces(Outline& outline, std::size_t first, std::size_t count, double longest,
                       Piece piece) {
  const std::span<Edge> edges = std::span(outline.edges).subspan(first, count);
  Box box{edges[0].a, edges[0].a};
  for (const Edge& edge : edges) box = box.including(edge.a).including(edge.b);
  const Vec2 size = box.size();
  if (count == 1 || (count <= Piece::max_edges && length(size) <= 2 * longest)) {
    piece.center = box.low + 0.5 * size;
    for (const Edge& edge : edges) {
      piece.radius =
          std::max({piece.radius, length(edge.a - piece.center), length(edge.b - piece.center)});
    }
    piece.first_edge = static_cast<std::uint32_t>(first);
    piece.edge_count = static_cast<std::uint32_t>(count);
    outline.pieces.push_back(piece);
    return;
  }
  // Halve across the longer side, in whole vectors where there are enough edges.
  const std::size_t unit = count > Piece::max_edges ? Piece::max_edges : 1;
  const std::size_t half = (count / 2 + unit - 1) / unit * unit;
  const Vec2 axis = size.x > size.y ? Vec2{1, 0} : Vec2{0, 1};
  std::nth_element(
      edges.begin(), edges.begin() + static_cast<std::ptrdiff_t>(half), edges.end(),
      [&](const Edge& e, const Edge& f) { return dot(e.a + e.b, axis) < dot(f.a + f.b, axis); });
  group_into_pieces(outline, first, half, longest, piece);
  group_into_pieces(outline, first + half, count - half, longest, piece);
}

}  // namespace

void Outline::add_edges(std::span<const Edge> whole_edges, double longest, std::uint32_t tags,
                        double inside_radius) {
  const std::size_t first = edges.size();
  for (const Edge& edge : whole_edges) {
    const auto cuts = static_cast<std::size_t>(std::ceil(length(edge.b - edge.a) / longest));
    Vec2 from = edge.a;
    for (std::size_t k = 1; k < cuts; ++k) {
      const Vec2 to =
          edge.a + static_cast<double>(k) / static_cast<double>(cuts) * (edge.b - edge.a);
      edges.push_back({from, to});
      from = to;
    }
    edges.push_back({from, edge.b});
  }
  if (edges.size() == first) return;
  group_into_pieces(*this, first, edges.size() - first, longest,
                    {.tags = tags, .inside_radius = static_cast<float>(inside_radius)});
}

std::vector<Edge> trace_boundary(const Grid& grid) {
  const Vec2 size = grid.extent.size();
  const auto corner = [&](std::size_t i, std::size_t j) {
    return grid.extent.low +
           Vec2{size.x * static_cast<double>(i) / static_cast<double>(grid.columns),
                size.y * static_cast<double>(j) / static_cast<double>(grid.rows)};
  };
  // An index of -1 wraps round, and so is out of range too.
  const auto cell = [&](std::size_t i, std::size_t j) {
    return i < grid.columns && j < grid.rows && grid.cells[j * grid.columns + i] != 0 ? 1 : 0;
  };
  std::vector<Edge> edges;
  const auto add = [&](Vec2 from, Vec2 to, int side) {
    if (edges.size() == limit::edges) {
      throw Error("the map's outline has more than the limit of " + std::to_string(limit::edges) +
                  " edges");
    }
    edges.push_back(side > 0 ? Edge{from, to} : Edge{to, from});
  };

  struct Run {
    std::size_t start = 0;
    int side = 0;  // +1 if the occupied cells are on its left, -1 on its right, 0 if no boundary
  };
  std::vector<Run> upward(grid.columns + 1);
  for (std::size_t j = 0; j <= grid.rows; ++j) {
    Run rightward;
    for (std::size_t i = 0; i <= grid.columns; ++i) {
      if (const int side = cell(i, j) - cell(i, j - 1); side != rightward.side) {
        if (rightward.side != 0) add(corner(rightward.start, j), corner(i, j), rightward.side);
        rightward = {i, side};
      }
      if (const int side = cell(i - 1, j) - cell(i, j); side != upward[i].side) {
        if (upward[i].side != 0) add(corner(i, upward[i].start), corner(i, j), upward[i].side);
        upward[i] = {j, side};
      }
    }
  }
  return edges;
}

bool is_occupied(const Grid& grid, Vec2 point, double margin) {
  if (grid.cells.empty()) return false;
  const Vec2 offset = point - grid.extent.low, size = grid.extent.size();
  const auto columns = static_cast<double>(grid.columns), rows = static_cast<double>(grid.rows);
  const auto is_set = [&](double i, double j) {
    const bool in_grid = i >= 0 && j >= 0 && i < columns && j < rows;
    if (!in_grid) return false;
    return grid.cells[static_cast<std::size_t>(j) * grid.columns + static_cast<std::size_t>(i)] !=
           0;
  };
  const double left = (offset.x - margin) * columns / size.x;
  const double low = (offset.y - margin) * rows / size.y;
  if (margin == 0) return is_set(left, low);
  const double right = (offset.x + margin) * columns / size.x;
  const double high = (offset.y + margin) * rows / size.y;
  return is_set(left, low) || is_set(right, low) || is_set(left, high) || is_set(right, high);
}

}  // namespace paddock::core
