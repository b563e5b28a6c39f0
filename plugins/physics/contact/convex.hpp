// Convex pieces, and how two of them meet.
#pragma once

#include <paddock/sdk.hpp>

namespace contact {

using namespace paddock;

/// A disc (one point), a segment (two), or an anticlockwise polygon.
struct Piece {
  std::span<const Vec2> points, normals;  // normal k is that of the edge from point k
  double radius = 0;
};

struct Meeting {
  double gap = infinity;  // m; negative where they overlap, and never above the true gap
  Vec2 normal, point;     // from the first toward the second, and halfway through the overlap
};

/// Only `gap` is set if that is above `limit`.
Meeting meet(const Piece& first, const Piece& second, double limit);

/// A shape as convex pieces, about its centroid.
struct Hull {
  struct Span {
    std::size_t first, count;
    double radius;
  };

  explicit Hull(const Shape& shape);

  std::vector<Span> pieces;
  std::vector<Vec2> points, normals;
  double reach = 0;             // m from the centroid to the furthest point
  double thickness = infinity;  // m; half the width of its narrowest part
  double gyration = 0;          // m^2: inertia for each kg

 private:
  void add(std::span<const Vec2> corners, double radius);
};

bool is_convex(std::span<const Vec2> polygon);

}  // namespace contact
