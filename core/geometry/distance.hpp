// Exact tests between two shapes, in double precision.
#pragma once

#include <optional>
#include <utility>

#include "geometry/edge_tree.hpp"

namespace paddock::core {

/// The shortest vector from a point of `e` to a point of `f`.
Vec2 separation(const Edge& e, const Edge& f);

/// A shape at a pose.
struct Placed {
  const Shape* shape = nullptr;
  Vec2 position, heading{1, 0};
  const Grid* filled = nullptr;     // for the map: its shape is some of the boundary of these cells
  const EdgeTree* edges = nullptr;  // only a shape of many edges has one
  double padding = 0;               // m by which the parts' radii may exceed those in `edges`

  Placed moved_to(Vec2 new_position, Vec2 new_heading) const {
    return {shape, new_position, new_heading, filled, edges, padding};
  }
  Vec2 to_world(Vec2 point) const { return position + rotate(point, heading); }
  Vec2 to_body(Vec2 point) const { return unrotate(point - position, heading); }
};

bool contains(const Placed& body, Vec2 point);

/// The distance between two bodies: 0 if they overlap, and `limit` if it is at least that.
double gap(const Placed& a, const Placed& b, double limit);

inline bool touches(const Placed& a, const Placed& b) {
  return gap(a, b, 2 * touch_distance) <= touch_distance;
}

/// Takes a candidate that is nearer than both `nearest` and `limit`. A tie goes to the lower index,
/// so that the order of a search doesn't matter.
inline void keep_nearer(Clearance& nearest, Clearance candidate, double limit) {
  if (candidate.distance >= limit) return;
  if (std::pair(candidate.distance, candidate.object) < std::pair(nearest.distance, nearest.object))
    nearest = candidate;
}

/// A body that slides and turns evenly from time 0, to arrive at time 1 unless it halts before.
struct Sweep {
  Placed start;
  Vec2 shift;       // m
  double turn = 0;  // rad
  double halt = 1;  // the time at which it stops

  Placed at(double time) const;
};

/// When two bodies first come within `margin` of each other, if they do by time 1. They must begin
/// further apart than that.
std::optional<double> first_touch(const Sweep& a, const Sweep& b, double margin = 0);

/// How far a ray goes before it enters the union of a body's parts or, from inside, leaves it.
double cast_ray(const Placed& body, Vec2 origin, Vec2 direction);

}  // namespace paddock::core
