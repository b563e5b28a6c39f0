// Opt-in: exact distances between a robot's shape and the obstacles that it knows of.
#pragma once

#include <algorithm>
#include <vector>

#include "paddock/navigation.hpp"
#include "paddock/world.hpp"

namespace paddock {

/// Returns the distance in m from a point to the obstacle's surface. It is negative inside.
inline double distance_between(Vec2 point, const Obstacle& obstacle) {
  return length(Wall{obstacle.a, obstacle.b}.nearest_to(point) - point) - obstacle.radius;
}

/// Returns the obstacle as it will be after `time` seconds at its current velocity.
inline Obstacle predicted(Obstacle obstacle, double time) {
  obstacle.a = obstacle.a + time * obstacle.velocity;
  obstacle.b = obstacle.b + time * obstacle.velocity;
  return obstacle;
}

/// Interpolates between two poses, sliding and turning evenly. `share` runs from 0 to 1.
inline Pose between(Pose from, Pose to, double share) {
  const Vec2 place = from.position() + share * (to.position() - from.position());
  return {place.x, place.y, from.theta + share * wrap_angle(to.theta - from.theta)};
}

/// A robot's shape, prepared for distance queries. The `Shape` must outlive the footprint.
class Footprint {
 public:
  explicit Footprint(const Shape& shape);

  /// Returns the gap in m between the robot at this pose and the obstacle; 0 or less if they
  /// overlap.
  double gap(Vec2 position, Vec2 heading, const Obstacle& obstacle) const;
  /// Returns the smallest gap in m to any of the obstacles, but at most `limit`.
  double least_gap(Pose pose, std::span<const Obstacle> obstacles, double limit) const;
  /// Returns how far any point of the outline can move between two poses, in m.
  double travel(Pose from, Pose to) const {
    const double turn = is_round() ? 0 : std::abs(wrap_angle(to.theta - from.theta));
    return length(to.position() - from.position()) + turn * reach;
  }
  /// Returns whether the shape covers the same area at every heading.
  bool is_round() const { return reach - inscribed < 1e-9; }

  const Shape& shape;
  double reach = 0;       ///< The distance from its origin to its furthest point, in m.
  double inscribed = 0;   ///< The radius of the largest disc about its origin that it covers, in m.
  double half_width = 0;  ///< The distance from its centre line to its furthest side, in m.

 private:
  double distance_to(Vec2 point) const;
  double distance_to(Vec2 a, Vec2 b) const;
};

/// A copy of a shape that is `gap` metres larger all round.
class PaddedShape {
 public:
  PaddedShape(const Shape& given, double gap) : parts_(given.parts.begin(), given.parts.end()) {
    for (Part& part : parts_) part.radius += gap;
    shape = {parts_, given.center, given.radius + gap, given.centroid};
  }
  PaddedShape(const PaddedShape&) = delete;
  PaddedShape& operator=(const PaddedShape&) = delete;

  Shape shape;

 private:
  std::vector<Part> parts_;
};

namespace detail {

/// Calls `visit(a, b)` for each edge. A disc has one, with both ends at its centre.
template <class Visitor>
void for_each_edge(const Part& part, const Visitor& visit) {
  const std::span<const Vec2> points = part.points;
  if (part.form != Part::Form::polyline) visit(points.back(), points.front());
  for (std::size_t k = 1; k < points.size(); ++k) visit(points[k - 1], points[k]);
}

inline double square_distance(Vec2 place, Vec2 a, Vec2 b) {
  const Vec2 offset = Wall{a, b}.nearest_to(place) - place;
  return dot(offset, offset);
}

inline bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  return cross(b - a, c - a) * cross(b - a, d - a) < 0 &&
         cross(d - c, a - c) * cross(d - c, b - c) < 0;
}

}  // namespace detail

inline Footprint::Footprint(const Shape& of_robot) : shape(of_robot) {
  for (const Part& part : shape.parts) {
    for (const Vec2 point : part.points) {
      reach = std::max(reach, length(point) + part.radius);
      half_width = std::max(half_width, std::abs(point.y) + part.radius);
    }
  }
  inscribed = std::max(-distance_to({}), 0.0);
}

inline double Footprint::distance_to(Vec2 point) const {
  double least = infinity;
  for (const Part& part : shape.parts) {
    double square = infinity;
    bool is_inside = false;
    detail::for_each_edge(part, [&](Vec2 a, Vec2 b) {
      square = std::min(square, detail::square_distance(point, a, b));
      const bool spans_row = (a.y > point.y) != (b.y > point.y);
      if (spans_row && (cross(b - a, point - a) > 0) == (b.y > a.y)) is_inside = !is_inside;
    });
    const double sign = is_inside && part.form == Part::Form::polygon ? -1 : 1;
    least = std::min(least, sign * std::sqrt(square) - part.radius);
  }
  return least;
}

inline double Footprint::distance_to(Vec2 a, Vec2 b) const {
  double least = std::min(distance_to(a), distance_to(b));
  for (const Part& part : shape.parts) {
    double square = infinity;
    for (const Vec2 corner : part.points)
      square = std::min(square, detail::square_distance(corner, a, b));
    detail::for_each_edge(
        part, [&](Vec2 c, Vec2 d) { square = detail::segments_cross(a, b, c, d) ? 0 : square; });
    least = std::min(least, std::sqrt(square) - part.radius);
  }
  return least;
}

inline double Footprint::gap(Vec2 position, Vec2 heading, const Obstacle& obstacle) const {
  if (is_round()) return distance_between(position, obstacle) - reach;
  const Vec2 a = unrotate(obstacle.a - position, heading);
  if (obstacle.a == obstacle.b) return distance_to(a) - obstacle.radius;
  return distance_to(a, unrotate(obstacle.b - position, heading)) - obstacle.radius;
}

inline double Footprint::least_gap(Pose pose, std::span<const Obstacle> obstacles,
                                   double limit) const {
  const Vec2 position = pose.position(), heading = is_round() ? Vec2{1, 0} : direction(pose.theta);
  for (const Obstacle& obstacle : obstacles) {
    const double range = std::max(limit + reach + obstacle.radius, 0.0);
    if (detail::square_distance(position, obstacle.a, obstacle.b) < range * range)
      limit = std::min(limit, gap(position, heading, obstacle));
  }
  return limit;
}

/// Visits the walls, and the edges of what can move, that come within `distance` of a point.
inline void for_each_obstacle(const World& world, Vec2 point, double distance, Filter filter,
                              FunctionRef<void(const Obstacle&)> visit) {
  const Geometry& geometry = world.geometry();
  const Bodies& bodies = world.bodies();
  geometry.walls(point, distance, filter, [&](const Wall& wall) {
    visit({wall.a, wall.b, wall.radius});
  });
  if ((filter.skip & flag::mobile) != 0) return;
  const Filter movers{filter.ignore, static_cast<Flags>(filter.skip | flag::fixed)};
  geometry.neighbors(point, distance, movers, [&](Index i) {
    const auto placed = [&](Vec2 own) {
      return bodies.position(i) + rotate(own, bodies.heading(i));
    };
    for (const Part& part : geometry.shape(i).parts) {
      detail::for_each_edge(part, [&](Vec2 a, Vec2 b) {
        visit({placed(a), placed(b), part.radius, {bodies.vx[i], bodies.vy[i]}, true});
      });
    }
  });
}

}  // namespace paddock
