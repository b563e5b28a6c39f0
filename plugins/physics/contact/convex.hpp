// Convex pieces, and how two of them meet.
#pragma once

#include "../common/hull.hpp"

namespace contact {

/// m. A shorter distance has no direction, and must not be divided by.
inline constexpr double least_length = 1e-12;
/// The sine of the angle up to which two edges are parallel.
inline constexpr double parallel_sine = 1e-9;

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

inline Vec2 next_of(const Piece& piece, std::size_t k) {
  return piece.points[k + 1 < piece.points.size() ? k + 1 : 0];
}

inline Meeting meet_disc(const Piece& first, Vec2 center, double radius, double limit) {
  Vec2 nearest = first.points[0], normal{1, 0};
  double distance = 0;
  if (first.points.size() > 1) {
    std::size_t face = 0;
    distance = -infinity;
    for (std::size_t k = 0; k < first.points.size(); ++k) {
      const double height = dot(center - first.points[k], first.normals[k]);
      if (height > distance) {
        distance = height;
        face = k;
      }
    }
    if (distance - radius > limit) return {distance - radius};
    normal = first.normals[face];
    const bool inside = distance <= 0 && first.points.size() > 2;
    nearest = inside ? center : Wall{first.points[face], next_of(first, face)}.nearest_to(center);
  }
  if (const double apart = length(center - nearest); apart > least_length) {
    distance = apart;
    normal = 1 / apart * (center - nearest);
  }
  const double gap = distance - radius - first.radius;
  return {gap, normal, center - (radius + gap / 2) * normal};
}

}  // namespace contact
