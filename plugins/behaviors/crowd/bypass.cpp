#include "bypass.hpp"

#include <algorithm>

namespace crowd {
namespace {

constexpr double look_ahead = 2;          // s at the preferred speed
constexpr double steepest_retreat = 0.5;  // rad outward from the tangent, for one that is too near
constexpr double tie_tolerance = 1e-9;    // rad; turns that differ by less are equal

/// The directions that lead into a parked body, as angles from the preferred one.
struct Sector {
  double middle, half_width;  // rad
  Vec2 offset;                // from the agent to the body
  double clearance;           // m between the centres when the agent passes it
};

struct Detour {
  double turn = 0;                 // rad, toward the side in question
  const Sector* passed = nullptr;  // the one whose edge it follows
};

/// The least turn to one side that leads past all sectors.
Detour detour_past(std::span<Sector> sectors, double side) {
  const auto start_of = [&](const Sector& sector) {
    return side * sector.middle - sector.half_width;
  };
  std::ranges::sort(sectors, {}, start_of);
  Detour detour;
  for (const Sector& sector : sectors) {
    if (start_of(sector) > detour.turn) break;
    const double end = side * sector.middle + sector.half_width;
    if (end > detour.turn) detour = {end, &sector};
  }
  return detour;
}

}  // namespace

Vec2 bypass_parked(const Agents& agents, std::size_t i, int group, const Parked& parked,
                   Vec2 preferred, double& side) {
  const Bodies& bodies = agents.world.bodies();
  const Index self = agents.first_index + static_cast<Index>(i);
  const Vec2 position = bodies.position(self), heading = 1 / length(preferred) * preferred;
  // Under another behavior, the agent's goal is only a point on its way to the real one.
  const Vec2 to_real_goal = Vec2{bodies.goal_x[self], bodies.goal_y[self]} - position;
  const double to_goal = length(Vec2{agents.goal_x[i], agents.goal_y[i]} - position);
  const double range = std::min(look_ahead * length(preferred), to_goal);

  Surroundings& around = Surroundings::of(agents, group);
  around.gather(i, range + agents.radius[i] + padding, flag::fixed | flag::unobstructed);
  thread_local std::vector<Sector> sectors;
  sectors.clear();
  bool is_blocked = false;
  for (const Index other : around.found) {
    if (!parked.has(agents, other)) continue;
    const Vec2 offset = agents.world.center_of(other) - position;
    const double clearance = agents.radius[i] + bodies.radius[other] + padding;
    // No way round leads to a goal that is taken.
    if (length(to_real_goal - offset) < clearance) continue;
    const Vec2 seen = unrotate(offset, heading);
    const double miss = length(Wall{{}, {range, 0}}.nearest_to(seen) - seen);
    is_blocked = is_blocked || (seen.x > 0 && miss < clearance);
    // From too near, the way leads outward as well as round.
    const double distance = length(offset);
    const double depth = std::min((clearance - distance) / padding, 1.0);
    const double half_width =
        depth > 0 ? pi / 2 + depth * steepest_retreat : std::asin(clearance / distance);
    sectors.push_back({std::atan2(seen.y, seen.x), half_width, offset, clearance});
  }
  if (!is_blocked) {
    side = 0;
    return preferred;
  }

  // Infinite where the sectors or a wall leave no room on that side.
  const auto turn_to = [&](double tried) {
    const Detour detour = detour_past(sectors, tried);
    if (detour.passed == nullptr) return 0.0;
    const Vec2 outward = rotate(heading, direction(tried * (detour.turn + pi / 2)));
    const Vec2 abreast = position + detour.passed->offset + detour.passed->clearance * outward;
    around.find_walls_at(abreast, agents.radius[i]);
    return detour.turn < pi && around.walls.empty() ? detour.turn : infinity;
  };
  const double left = turn_to(1), right = turn_to(-1);
  if (left == infinity && right == infinity) return preferred;
  // It keeps to its side, or it would waver before a row of them.
  if (side == 0 || left == infinity || right == infinity) {
    const Vec2 course = unrotate({agents.vx[i], agents.vy[i]}, heading);
    const double veer = course == Vec2{} ? 0 : std::atan2(course.y, course.x);
    // The turns from where it wants to go, and from where it is going. A tie goes to the right.
    const double by_left = left + std::abs(left - veer), by_right = right + std::abs(right + veer);
    side = by_left < by_right - tie_tolerance ? 1 : -1;
  }
  return rotate(preferred, direction(side > 0 ? left : -right));
}

}  // namespace crowd
