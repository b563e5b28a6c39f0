#include "geometry/distance.hpp"

#include <algorithm>
#include <array>

namespace paddock::core {
namespace {

bool is_disc(const Shape& shape) {
  return shape.parts.size() == 1 && shape.parts[0].form == Part::Form::disc;
}

/// The shortest vector from the point to the edge.
Vec2 toward_edge(Vec2 point, const Edge& edge) {
  const Vec2 along = edge.b - edge.a, offset = point - edge.a;
  const double projection = dot(offset, along), square = dot(along, along);
  if (projection <= 0) return edge.a - point;
  if (projection >= square) return edge.b - point;
  return projection / square * along - offset;
}

template <class Bound, class Visit>
[[gnu::noinline]] void search_tree(const Placed& body, const Bound& bound, const double& cutoff,
                                   const Visit& visit) {
  const auto padded_bound = [&](const Capsule& capsule) {
    return bound(Capsule{capsule.a, capsule.b, capsule.radius + body.padding});
  };
  body.edges->tree.search(padded_bound, cutoff, [&](std::uint32_t item) {
    const auto [part, edge] = body.edges->places[item];
    visit(body.shape->parts[part], edge_of(body.shape->parts[part], edge));
  });
}

/// Calls `visit(part, edge)` for the edges of a body until `cutoff` falls to 0. It may leave out
/// those in a capsule for which `bound` is no less than `cutoff`. All is in the body's frame.
template <class Bound, class Visit>
[[gnu::always_inline]] inline void search_edges(const Placed& body, const Bound& bound,
                                                const double& cutoff, const Visit& visit) {
  if (body.edges != nullptr) [[unlikely]] {
    search_tree(body, bound, cutoff, visit);
    return;
  }
  for (const Part& part : body.shape->parts) {
    for (std::size_t k = 0; k < edge_count(part); ++k) {
      visit(part, edge_of(part, k));
      if (cutoff <= 0) return;
    }
  }
}

/// How far a ray goes, at least, before it meets a capsule; infinity if it is sure to miss.
double ray_bound(Vec2 from, Vec2 way, const Capsule& capsule) {
  const Vec2 a = unrotate(capsule.a - from, way), b = unrotate(capsule.b - from, way);
  const bool misses = std::min(a.y, b.y) > capsule.radius || std::max(a.y, b.y) < -capsule.radius ||
                      std::max(a.x, b.x) < -capsule.radius;
  return misses ? infinity : std::min(a.x, b.x) - capsule.radius;
}

/// 1 if the edge goes up across the ray from the point toward +x, -1 if down across it, or else 0.
int winding_of(const Edge& edge, Vec2 point) {
  const auto [a, b] = edge;
  if ((a.y > point.y) == (b.y > point.y)) return 0;
  const bool goes_up = b.y > a.y;
  const bool point_is_left = cross(b - a, point - a) > 0;
  if (point_is_left != goes_up) return 0;
  return goes_up ? 1 : -1;
}

/// Whether one of a body's polygons has a point of the body's frame inside it.
bool encloses(const Placed& body, Vec2 point) {
  if (body.edges == nullptr) {
    return std::ranges::any_of(body.shape->parts, [&](const Part& part) {
      if (part.form != Part::Form::polygon) return false;
      int winding = 0;
      for (std::size_t k = 0; k < edge_count(part); ++k)
        winding += winding_of(edge_of(part, k), point);
      return winding % 2 != 0;
    });
  }
  if (body.shape->parts[0].form == Part::Form::polyline ||
      length(point - body.shape->center) > body.shape->radius)
    return false;
  // A figure's polygons all wind anticlockwise, so none cancels another.
  int winding = 0;
  constexpr Vec2 along_x{1, 0};
  const auto to_capsule = [&](const Capsule& capsule) {
    return ray_bound(point, along_x, capsule);
  };
  search_edges(body, to_capsule, infinity,
               [&](const Part&, const Edge& edge) { winding += winding_of(edge, point); });
  return winding != 0;
}

/// Whether one of `inner`'s parts begins inside one of `outer`'s polygons or cells.
bool contains_part_of(const Placed& outer, const Placed& inner) {
  if (is_disc(*outer.shape)) return false;
  for (const Part& part : inner.shape->parts) {
    const Vec2 point = inner.to_world(part.points[0]);
    const bool inside = outer.filled != nullptr ? is_occupied(*outer.filled, point)
                                                : encloses(outer, outer.to_body(point));
    if (inside) return true;
  }
  return false;
}

/// A segment with a thickness, in the frame of a moving body.
struct MovingCapsule {
  Edge edge;
  double radius;
  const Sweep* sweep;

  Edge at(double time) const {
    const Placed body = sweep->at(time);
    return {body.to_world(edge.a), body.to_world(edge.b)};
  }
  Vec2 velocity(double time) const { return time < sweep->halt ? sweep->shift : Vec2{}; }
  /// The most that turning adds to the speed of any of its points.
  double swing(double time) const {
    if (sweep->turn == 0 || time >= sweep->halt) return 0;
    return std::abs(sweep->turn) * std::max(length(edge.a), length(edge.b));
  }
};

/// Conservative advancement: each step is too short for the capsules to cross the line between
/// them. With `is_bound`, the time may be too early but is never too late.
double time_of_impact(const MovingCapsule& a, const MovingCapsule& b, double before,
                      bool is_bound = false) {
  // A body that turns in a tight spot would creep for ever, so later steps close a least distance.
  constexpr int exact_steps = 40;
  constexpr double least_advance = 1e-4;  // m
  double time = 0;
  for (int step = 0; time <= before; ++step) {
    const Vec2 apart = separation(a.at(time), b.at(time));
    const double distance = length(apart), space = distance - a.radius - b.radius;
    if (space <= touch_distance / 2) return time;
    const double least = step < exact_steps ? 0 : least_advance;
    if (is_bound && space <= least) return time;
    const double closing =
        dot(a.velocity(time) - b.velocity(time), apart) / distance + a.swing(time) + b.swing(time);
    const double advance = std::max(space - touch_distance / 4, least);
    const double just_after = std::nextafter(time, 2);  // so that time advances despite rounding
    double next = closing > 0 ? std::max(time + advance / closing, just_after) : infinity;
    for (const double halt : {a.sweep->halt, b.sweep->halt}) {
      if (time < halt && halt < 1) next = std::min(next, halt);
    }
    time = next;
  }
  return infinity;
}

}  // namespace

Vec2 separation(const Edge& e, const Edge& f) {
  if (e.a == e.b) return toward_edge(e.a, f);
  if (f.a == f.b) return -1 * toward_edge(f.a, e);
  const Vec2 u = e.b - e.a, v = f.b - f.a;
  // Signs are noise for edges on one line, so their boxes must meet as well.
  const bool boxes_meet =
      std::max(std::min(e.a.x, e.b.x), std::min(f.a.x, f.b.x)) <=
          std::min(std::max(e.a.x, e.b.x), std::max(f.a.x, f.b.x)) + touch_distance &&
      std::max(std::min(e.a.y, e.b.y), std::min(f.a.y, f.b.y)) <=
          std::min(std::max(e.a.y, e.b.y), std::max(f.a.y, f.b.y)) + touch_distance;
  if (boxes_meet && cross(u, f.a - e.a) * cross(u, f.b - e.a) < 0 &&
      cross(v, e.a - f.a) * cross(v, e.b - f.a) < 0)
    return {};
  const std::array ways{toward_edge(e.a, f), toward_edge(e.b, f), -1 * toward_edge(f.a, e),
                        -1 * toward_edge(f.b, e)};
  return std::ranges::min(ways, {}, [](Vec2 way) { return dot(way, way); });
}

bool contains(const Placed& body, Vec2 point) {
  const Vec2 local = body.to_body(point);
  bool in_disc = false;
  search_edges(
      body, [&](const Capsule& capsule) { return capsule.axis_distance(local) - capsule.radius; },
      touch_distance,
      [&](const Part& part, const Edge& edge) {
        in_disc =
            in_disc || (part.form == Part::Form::disc && length(local - edge.a) < part.radius);
      });
  return in_disc || encloses(body, local);
}

double gap(const Placed& a, const Placed& b, double limit) {
  // Most of the larger body's edges are ruled out by the smaller one's circle.
  const bool a_is_large = a.shape->radius >= b.shape->radius;
  const Placed& large = a_is_large ? a : b;
  const Placed& small = a_is_large ? b : a;
  const Placed relative{large.shape, small.to_body(large.position),
                        unrotate(large.heading, small.heading)};
  if (is_disc(*large.shape) && is_disc(*small.shape)) {
    const Part &outer = large.shape->parts[0], &inner = small.shape->parts[0];
    const double apart = length(relative.to_world(outer.points[0]) - inner.points[0]);
    return std::max(std::min(apart - outer.radius - inner.radius, limit), 0.0);
  }
  const auto to_circle = [&](const Capsule& capsule) {
    const Vec2 center = relative.to_body(small.shape->center);
    return std::max(capsule.axis_distance(center) - capsule.radius - small.shape->radius, 0.0);
  };
  double least = limit;
  search_edges(large, to_circle, least, [&](const Part& outer, const Edge& own) {
    const Edge edge{relative.to_world(own.a), relative.to_world(own.b)};
    const Vec2 way = toward_edge(small.shape->center, edge);
    const double reach = least + outer.radius + small.shape->radius;
    if (dot(way, way) >= reach * reach) return;
    const auto to_edge = [&](const Capsule& capsule) {
      return distance(capsule, {edge.a, edge.b, outer.radius});
    };
    search_edges(small, to_edge, least, [&](const Part& inner, const Edge& other) {
      least = std::min(least, length(separation(other, edge)) - outer.radius - inner.radius);
    });
  });
  if (least <= 0) return 0;
  // No outlines meet, but one body may lie wholly inside the other.
  if (contains_part_of(large, small)) return 0;
  if (large.filled == nullptr && contains_part_of(small, large)) return 0;
  return least;
}

Placed Sweep::at(double time) const {
  time = std::min(time, halt);
  Placed body = start;
  body.position = start.position + time * shift;
  if (turn != 0 && time != 0) body.heading = rotate(start.heading, direction(time * turn));
  return body;
}

std::optional<double> first_touch(const Sweep& a, const Sweep& b, double margin) {
  const bool a_is_large = a.start.shape->radius >= b.start.shape->radius;
  const Sweep &large = a_is_large ? a : b, &small = a_is_large ? b : a;
  const Shape& shape = *small.start.shape;
  const MovingCapsule circle{{shape.center, shape.center}, shape.radius + margin, &small};
  const bool round = is_disc(shape);
  double first = infinity;
  const auto to_circle = [&](const Capsule& capsule) {
    return time_of_impact(circle, {{capsule.a, capsule.b}, capsule.radius, &large},
                          std::min(first, 1.0), true);
  };
  search_edges(large.start, to_circle, first, [&](const Part& outer, const Edge& own) {
    const MovingCapsule edge{own, outer.radius, &large};
    if (!round && time_of_impact(circle, edge, std::min(first, 1.0)) == infinity) return;
    const auto to_edge = [&](const Capsule& capsule) {
      return time_of_impact({{capsule.a, capsule.b}, capsule.radius + margin, &small}, edge,
                            std::min(first, 1.0), true);
    };
    search_edges(small.start, to_edge, first, [&](const Part& inner, const Edge& other) {
      first = std::min(first, time_of_impact({other, inner.radius + margin, &small}, edge,
                                             std::min(first, 1.0)));
    });
  });
  return first <= 1 ? std::optional(first) : std::nullopt;
}

double cast_ray(const Placed& body, Vec2 origin, Vec2 direction) {
  const Vec2 from = body.to_body(origin), way = unrotate(direction, body.heading);
  const bool inside = contains(body, origin);
  double nearest = infinity;
  const auto crossing = [&](double distance) {
    if (distance <= least_ray_range || distance >= nearest) return;
    // From inside, a crossing into another part of the same body is no way out.
    if (!inside || !contains(body, origin + (distance + touch_distance) * direction))
      nearest = distance;
  };
  const auto to_capsule = [&](const Capsule& capsule) { return ray_bound(from, way, capsule); };
  search_edges(body, to_capsule, nearest, [&](const Part& part, const Edge& edge) {
    const Vec2 a = edge.a - from, b = edge.b - from;
    const double side_a = cross(a, way), side_b = cross(b, way);
    if (part.form == Part::Form::disc) {
      if (std::abs(side_a) > part.radius) return;
      const double half_chord = std::sqrt(part.radius * part.radius - side_a * side_a);
      crossing(dot(a, way) - half_chord);
      crossing(dot(a, way) + half_chord);
    } else if (side_a * side_b <= 0 && side_a != side_b) {
      crossing(dot(a + side_a / (side_a - side_b) * (b - a), way));
    }
  });
  return nearest;
}

}  // namespace paddock::core
