// A wall forbids the velocities that reach it within the horizon: a cone from the origin, cut off
// by the wall itself, shrunk and thickened. Its half-plane touches that set at the point nearest to
// the present velocity. Every wall here runs from its left end `a` to its right end `b`, as seen
// from the agent.
#include <algorithm>

#include "program.hpp"

namespace crowd {
namespace {

Vec2 unit(Vec2 way) { return 1 / length(way) * way; }
Vec2 leftward(Vec2 way) { return {-way.y, way.x}; }

/// Along the tangent from the origin to a disc; `side` is 1 for the left one and -1 for the right.
Vec2 tangent(Vec2 center, double radius, double side) {
  const double square = dot(center, center);
  return 1 / square *
         rotate(center, {std::sqrt(std::max(square - radius * radius, 0.0)), side * radius});
}

/// One side of the cone.
struct Leg {
  Vec2 corner, way;
  bool is_foreign = false;  // it runs along the next wall, which makes its own half-plane
};

class VelocityObstacle {
 public:
  VelocityObstacle(std::span<const Wall> walls, const Wall& wall, double radius)
      : walls_(walls), wall_(wall), radius_(radius + wall.radius) {}

  std::optional<HalfPlane> plane(Vec2 velocity, double horizon) const {
    const Vec2 nearest = wall_.nearest_to({});
    if (length(nearest) <= radius_) return touching(nearest);
    const Vec2 along = wall_.a == wall_.b ? Vec2{} : unit(wall_.b - wall_.a);

    // Seen nearly end on, the near end hides the rest.
    const bool end_on = std::abs(cross(wall_.a, along)) <= radius_;
    if (end_on && !is_convex(nearest)) return std::nullopt;
    const Leg left = leg(end_on ? nearest : wall_.a, along, 1);
    const Leg right = leg(end_on ? nearest : wall_.b, along, -1);

    const Vec2 left_end = 1 / horizon * left.corner, right_end = 1 / horizon * right.corner;
    const Vec2 front = right_end - left_end;
    const double thickness = radius_ / horizon;
    const auto through = [&](Vec2 point, Vec2 normal) {
      return HalfPlane{normal, dot(normal, point) + thickness};
    };
    const auto round = [&](Vec2 center) {
      return through(center, velocity == center ? unit(-1 * center) : unit(velocity - center));
    };
    // Where the velocity lies along the cut-off, from 0 to 1, and along each leg.
    const double share = end_on ? 0.5 : dot(velocity - left_end, front) / dot(front, front);
    const double on_left = dot(velocity - left_end, left.way);
    const double on_right = dot(velocity - right_end, right.way);
    if (on_left < 0 && (share < 0 || (end_on && on_right < 0))) return round(left_end);
    if (on_right < 0 && share > 1) return round(right_end);

    const double to_front =
        end_on || share < 0 || share > 1 ? infinity : std::abs(cross(along, velocity - left_end));
    const double to_left = on_left < 0 ? infinity : std::abs(cross(left.way, velocity - left_end));
    const double to_right =
        on_right < 0 ? infinity : std::abs(cross(right.way, velocity - right_end));
    if (to_front <= std::min(to_left, to_right)) return through(left_end, -1 * leftward(along));
    if (to_left <= to_right) {
      if (left.is_foreign) return std::nullopt;
      return through(left_end, leftward(left.way));
    }
    if (right.is_foreign) return std::nullopt;
    return through(right_end, -1 * leftward(right.way));
  }

 private:
  /// The agent may move, but no closer.
  std::optional<HalfPlane> touching(Vec2 nearest) const {
    if (nearest != Vec2{}) return HalfPlane{unit(-1 * nearest), 0};
    if (wall_.a == wall_.b) return std::nullopt;
    return HalfPlane{-1 * leftward(unit(wall_.b - wall_.a)), 0};
  }

  /// The direction in which the outline goes on from an end of this wall, if it is known to.
  std::optional<Vec2> beyond(Vec2 corner) const {
    if (wall_.radius > 0 || wall_.two_sided) return std::nullopt;
    // An outline's walls mostly come in order, so the search starts beside this one.
    const auto own = static_cast<std::size_t>(&wall_ - walls_.data());
    for (std::size_t apart = 1; apart < walls_.size(); ++apart) {
      for (const std::size_t k : {own - apart, own + apart}) {
        if (k >= walls_.size()) continue;
        const Wall& other = walls_[k];
        if (other.object != wall_.object || other.radius > 0 || other.two_sided) continue;
        if (corner == wall_.a && other.b == corner) return unit(other.a - corner);
        if (corner == wall_.b && other.a == corner) return unit(other.b - corner);
      }
    }
    return std::nullopt;
  }

  bool is_convex(Vec2 corner) const {
    constexpr double straight_sine = 1e-9;  // rounding must not make a straight wall hollow
    const std::optional<Vec2> next = beyond(corner);
    return !next || cross(unit(wall_.b - wall_.a), *next) >= -straight_sine;
  }

  Leg leg(Vec2 corner, Vec2 along, double side) const {
    if (!is_convex(corner)) return {corner, -side * along};
    const Vec2 way = tangent(corner, radius_, side);
    // On its left a corner has the wall that ends there, and on its right the one that starts.
    const bool is_own = wall_.a != wall_.b && (side > 0) == (corner == wall_.b);
    const std::optional<Vec2> next = is_own ? -side * along : beyond(corner);
    return next && side * cross(way, *next) >= 0 ? Leg{corner, *next, true} : Leg{corner, way};
  }

  std::span<const Wall> walls_;
  const Wall& wall_;
  double radius_;
};

}  // namespace

void add_wall_planes(std::span<const Wall> walls, Vec2 velocity, double radius, double horizon,
                     std::vector<HalfPlane>& planes) {
  // Nearest first, leaving out each wall that the half-planes so far already keep the agent from.
  thread_local std::vector<std::pair<double, const Wall*>> remaining;
  remaining.clear();
  for (const Wall& wall : walls)
    remaining.emplace_back(length(wall.nearest_to({})) - wall.radius, &wall);
  constexpr double tolerance = 1e-5;  // m/s, so that a wall's half-plane covers its other pieces
  const auto covers = [&](const HalfPlane& plane, const Wall& wall) {
    return std::min(plane.violation(1 / horizon * wall.a), plane.violation(1 / horizon * wall.b)) >=
           (radius + wall.radius) / horizon - tolerance;
  };

  // A few half-planes mostly cover all walls, so at first it isn't worth sorting them.
  constexpr int few = 16;
  for (int round = 0; round < few && !remaining.empty(); ++round) {
    std::iter_swap(std::ranges::min_element(remaining), remaining.end() - 1);
    const std::optional<HalfPlane> plane =
        VelocityObstacle(walls, *remaining.back().second, radius).plane(velocity, horizon);
    remaining.pop_back();
    if (!plane) continue;
    planes.push_back(*plane);
    std::erase_if(remaining, [&](const auto& entry) { return covers(*plane, *entry.second); });
  }
  std::ranges::sort(remaining);
  const auto tried = std::ssize(planes);
  for (const auto& entry : remaining) {
    const Wall& wall = *entry.second;
    if (std::any_of(planes.rbegin(), planes.rend() - tried,
                    [&](const HalfPlane& plane) { return covers(plane, wall); }))
      continue;
    if (const std::optional<HalfPlane> plane =
            VelocityObstacle(walls, wall, radius).plane(velocity, horizon))
      planes.push_back(*plane);
  }
}

}  // namespace crowd
