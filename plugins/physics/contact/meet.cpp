#include <algorithm>

#include "convex.hpp"

namespace contact {
namespace {

struct Face {
  double gap = -infinity;
  std::size_t index = 0;
};

/// `best_face` by rotating calipers: as the faces of `owner` turn, the point of `other` that lies
/// deepest behind them moves the same way round.
Face best_face_of_many(const Piece& owner, const Piece& other) {
  const auto height = [&](Vec2 point, std::size_t face) {
    return dot(point - owner.points[face], owner.normals[face]);
  };
  const std::size_t size = other.points.size();
  auto deepest = static_cast<std::size_t>(
      std::ranges::min_element(other.points, {}, [&](Vec2 point) { return height(point, 0); }) -
      other.points.begin());
  Face best;
  for (std::size_t k = 0; k < owner.points.size(); ++k) {
    for (std::size_t steps = 0; steps < size; ++steps) {
      if (dot(next_of(other, deepest) - other.points[deepest], owner.normals[k]) > 0) break;
      deepest = (deepest + 1) % size;
    }
    if (const double gap = height(other.points[deepest], k); gap > best.gap) best = {gap, k};
  }
  return best;
}

/// The face of `owner` that `other` lies furthest outside of.
Face best_face(const Piece& owner, const Piece& other) {
  constexpr std::size_t few = 64;
  if (std::min(owner.points.size(), other.points.size()) > few) [[unlikely]]
    return best_face_of_many(owner, other);
  Face best;
  for (std::size_t k = 0; k < owner.points.size(); ++k) {
    double gap = infinity;
    for (const Vec2 point : other.points)
      gap = std::min(gap, dot(point - owner.points[k], owner.normals[k]));
    if (gap > best.gap) best = {gap, k};
  }
  return best;
}

/// Cuts the edge of `other` that faces `face` to the width of that face.
Meeting meet_face(const Piece& owner, Face face, const Piece& other) {
  const Vec2 normal = owner.normals[face.index], base = owner.points[face.index],
             along{-normal.y, normal.x};
  const auto facing = static_cast<std::size_t>(
      std::ranges::min_element(other.normals, {}, [&](Vec2 own) { return dot(own, normal); }) -
      other.normals.begin());
  // In the face's frame: x along it, and y out of it.
  const auto local = [&](Vec2 point) {
    return Vec2{dot(point - base, along), dot(point - base, normal)};
  };
  const Vec2 p = local(other.points[facing]), q = local(next_of(other, facing));
  const double width = local(next_of(owner, face.index)).x;
  const double slope = std::abs(q.x - p.x) > least_length ? (q.y - p.y) / (q.x - p.x) : 0;
  const auto cut = [&](Vec2 end) {
    const double x = std::min(std::max(end.x, 0.0), width);
    return Vec2{x, end.y + slope * (x - end.x)};
  };
  Vec2 deep = cut(p), shallow = cut(q);
  if (shallow.y < deep.y) std::swap(deep, shallow);
  // The point moves smoothly from a corner to the middle of the shared stretch as the faces become
  // parallel; a jump would set a box rocking.
  constexpr double touching = 1e-5;  // m
  const double ratio =
      std::clamp((touching - shallow.y) / std::max(touching - deep.y, least_length), 0.0, 1.0);
  const double x = deep.x + ratio / (1 + ratio) * (shallow.x - deep.x);
  return {face.gap, normal, base + x * along + face.gap / 2 * normal};
}

Meeting flipped(const Meeting& meeting) {
  return {meeting.gap, -1 * meeting.normal, meeting.point};
}

}  // namespace

Meeting meet(const Piece& first, const Piece& second, double limit) {
  if (second.points.size() == 1) return meet_disc(first, second.points[0], second.radius, limit);
  if (first.points.size() == 1)
    return flipped(meet_disc(second, first.points[0], first.radius, limit));
  const Face own = best_face(first, second);
  if (own.gap > limit) return {own.gap};
  const Face other = best_face(second, first);
  if (other.gap > limit) return {other.gap};
  // Two segments in one line have no face between them.
  const bool are_segments = first.points.size() == 2 && second.points.size() == 2;
  if (are_segments && std::abs(cross(first.normals[0], second.normals[0])) < parallel_sine) {
    const Vec2 along{-first.normals[0].y, first.normals[0].x};
    const auto [low, high] = std::minmax({dot(second.points[0] - first.points[0], along),
                                          dot(second.points[1] - first.points[0], along)});
    if (const double apart = std::max(-high, low - length(first.points[1] - first.points[0]));
        apart > limit)
      return {apart};
  }
  constexpr double tie = 1e-9;  // m, so that rounding doesn't choose between parallel faces
  return other.gap > own.gap + tie ? flipped(meet_face(second, other, first))
                                   : meet_face(first, own, second);
}

}  // namespace contact
