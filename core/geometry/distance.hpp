// Exact tests between two shapes, in double precision.
#pragma once

#include <optional>

#include "geometry/outline.hpp"

namespace paddock::core {

/// A disc counts as one edge of no length.
inline std::size_t edge_count(const Part& part) {
  return part.form == Part::Form::polyline ? part.points.size() - 1 : part.points.size();
}

inline Edge edge_of(const Part& part, std::size_t k) {
  return {part.points[k], part.points[k + 1 < part.points.size() ? k + 1 : 0]};
}

/// The shortest vector from a point of `e` to a point of `f`.
Vec2 separation(const Edge& e, const Edge& f);

struct Placed {
  const Shape* shape = nullptr;
  Vec2 position, heading{1, 0};
  const Grid* filled = nullptr;  // for the map: its shape is some of the boundary of these cells

  Vec2 to_world(Vec2 point) const { return position + rotate(point, heading); }
  Vec2 to_body(Vec2 point) const { return unrotate(point - position, heading); }
};

bool contains(const Placed& body, Vec2 point);

/// The distance between two bodies: 0 if they overlap, and `limit` if it is at least that.
double gap(const Placed& a, const Placed& b, double limit);

inline bool touches(const Placed& a, const Placed& b) {
  return gap(a, b, 2 * touch_distance) <= touch_distance;
}

/// A body that slides and turns evenly from time 0, to arrive at time 1 unless it halts before.
struct Journey {
  Placed start;
  Vec2 shift;
  double turn = 0, halt = 1;

  Placed at(double time) const;
};

/// When two bodies that begin apart first touch, if they do by time 1.
std::optional<double> first_touch(const Journey& a, const Journey& b);

/// How far a ray goes before it enters the union of a body's parts or, from inside, leaves it.
double cast_ray(const Placed& body, Vec2 origin, Vec2 direction);

}  // namespace paddock::core
