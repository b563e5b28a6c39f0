#include "geometry/distance.hpp"

#include <algorithm>
#include <array>

namespace paddock::core {
namespace {

Vec2 toward_edge(Vec2 point, const Edge& edge) {
  const Vec2 along = edge.b - edge.a, offset = point - edge.a;
  const double projection = dot(offset, along), square = dot(along, along);
  if (projection <= 0) return edge.a - point;
  if (projection >= square) return edge.b - point;
  return projection / square * along - offset;
}

bool encloses(const Part& polygon, Vec2 point) {
  if (polygon.form != Part::Form::polygon) return false;
  bool inside = false;
  for (std::size_t k = 0; k < polygon.points.size(); ++k) {
    const auto [a, b] = edge_of(polygon, k);
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y))
      inside = !inside;
  }
  return inside;
}

/// Whether one of `inner`'s parts begins inside one of `outer`'s polygons or cells.
bool swallows(const Placed& outer, const Placed& inner) {
  for (const Part& part : inner.shape->parts) {
    const Vec2 point = inner.to_world(part.points[0]);
    if (outer.filled != nullptr && is_occupied(*outer.filled, point)) return true;
    for (const Part& polygon : outer.shape->parts) {
      if (encloses(polygon, outer.to_body(point))) return true;
    }
  }
  return false;
}

/// A segment with a thickness, in the frame of a body on a journey.
struct Capsule {
  Edge edge;
  double radius;
  const Journey* journey;

  Edge at(double time) const {
    const Placed body = journey->at(time);
    return {body.to_world(edge.a), body.to_world(edge.b)};
  }
  Vec2 velocity(double time) const { return time < journey->halt ? journey->shift : Vec2{}; }
  double swing(double time) const {
    if (journey->turn == 0 || time >= journey->halt) return 0;
    return std::abs(journey->turn) * std::max(length(edge.a), length(edge.b));
  }
};

/// Conservative advancement: each step is too short for the capsules to cross the line between
/// them.
double meeting_time(const Capsule& a, const Capsule& b, double before) {
  // A body that turns in a tight spot would creep for ever, so later steps close at least this, in
  // m.
  constexpr double least_advance = 1e-4;
  double time = 0;
  for (int step = 0; time <= before; ++step) {
    const Vec2 apart = separation(a.at(time), b.at(time));
    const double distance = length(apart), space = distance - a.radius - b.radius;
    if (space <= touch_distance / 2) return time;
    const double closing =
        dot(a.velocity(time) - b.velocity(time), apart) / distance + a.swing(time) + b.swing(time);
    const double advance = std::max(space - touch_distance / 4, step < 40 ? 0 : least_advance);
    double next =
        closing > 0 ? std::max(time + advance / closing, std::nextafter(time, 2)) : infinity;
    for (const double halt : {a.journey->halt, b.journey->halt}) {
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
  return std::ranges::any_of(body.shape->parts, [&](const Part& part) {
    return part.form == Part::Form::disc ? length(local - part.points[0]) < part.radius
                                         : encloses(part, local);
  });
}

double gap(const Placed& a, const Placed& b, double limit) {
  // Most of the larger body's edges are ruled out by the smaller one's circle.
  const Placed &large = a.shape->radius >= b.shape->radius ? a : b, &small = &large == &a ? b : a;
  const Placed relative{large.shape, small.to_body(large.position),
                        unrotate(large.heading, small.heading)};
  double least = limit;
  for (const Part& outer : large.shape->parts) {
    for (std::size_t i = 0; i < edge_count(outer); ++i) {
      const Edge edge{relative.to_world(edge_of(outer, i).a),
                      relative.to_world(edge_of(outer, i).b)};
      const Vec2 way = toward_edge(small.shape->center, edge);
      const double reach = least + outer.radius + small.shape->radius;
      if (dot(way, way) >= reach * reach) continue;
      for (const Part& inner : small.shape->parts) {
        for (std::size_t k = 0; k < edge_count(inner); ++k) {
          least = std::min(
              least, length(separation(edge_of(inner, k), edge)) - outer.radius - inner.radius);
        }
      }
      if (least <= 0) return 0;
    }
  }
  return swallows(large, small) || (large.filled == nullptr && swallows(small, large)) ? 0 : least;
}

Placed Journey::at(double time) const {
  time = std::min(time, halt);
  Placed body = start;
  body.position = start.position + time * shift;
  if (turn != 0 && time != 0) body.heading = rotate(start.heading, direction(time * turn));
  return body;
}

std::optional<double> first_touch(const Journey& a, const Journey& b) {
  const bool a_is_large = a.start.shape->radius >= b.start.shape->radius;
  const Journey &large = a_is_large ? a : b, &small = a_is_large ? b : a;
  const Shape& shape = *small.start.shape;
  const Capsule circle{{shape.center, shape.center}, shape.radius, &small};
  const bool round = shape.parts.size() == 1 && shape.parts[0].form == Part::Form::disc;
  double first = infinity;
  for (const Part& outer : large.start.shape->parts) {
    for (std::size_t i = 0; i < edge_count(outer); ++i) {
      const Capsule edge{edge_of(outer, i), outer.radius, &large};
      if (!round && meeting_time(circle, edge, std::min(first, 1.0)) == infinity) continue;
      for (const Part& inner : shape.parts) {
        for (std::size_t k = 0; k < edge_count(inner); ++k) {
          first = std::min(first, meeting_time({edge_of(inner, k), inner.radius, &small}, edge,
                                               std::min(first, 1.0)));
        }
      }
    }
  }
  return first <= 1 ? std::optional(first) : std::nullopt;
}

double cast_ray(const Placed& body, Vec2 origin, Vec2 direction) {
  const Vec2 from = body.to_body(origin), way = unrotate(direction, body.heading);
  const bool inside = contains(body, origin);
  double nearest = infinity;
  const auto crossing = [&](double distance) {
    if (distance <= 1e-9 || distance >= nearest) return;
    if (!inside || !contains(body, origin + (distance + touch_distance) * direction))
      nearest = distance;
  };
  for (const Part& part : body.shape->parts) {
    for (std::size_t k = 0; k < edge_count(part); ++k) {
      const Vec2 a = edge_of(part, k).a - from, b = edge_of(part, k).b - from;
      const double side_a = cross(a, way), side_b = cross(b, way);
      if (part.form == Part::Form::disc) {
        if (std::abs(side_a) > part.radius) continue;
        const double half_chord = std::sqrt(part.radius * part.radius - side_a * side_a);
        crossing(dot(a, way) - half_chord);
        crossing(dot(a, way) + half_chord);
      } else if (side_a * side_b <= 0 && side_a != side_b) {
        crossing(dot(a + side_a / (side_a - side_b) * (b - a), way));
      }
    }
  }
  return nearest;
}

}  // namespace paddock::core
