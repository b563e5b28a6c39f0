#include <algorithm>

#include "solver.hpp"

namespace contact {
namespace {

bool crosses(Vec2 from, Vec2 to, const Wall& wall) {
  const Vec2 way = to - from, edge = wall.b - wall.a;
  const double before = cross(edge, from - wall.a), after = cross(edge, to - wall.a);
  return before != 0 && before * after <= 0 && (wall.two_sided || before < 0) &&
         cross(way, wall.a - from) * cross(way, wall.b - from) <= 0;
}

}  // namespace

void Solver::go_to(Index i, Pose pose) {
  if (is_immovable(i)) return;
  Body& body = bodies[i];
  body.shift = body.shift + pose.position() - body.center;
  body.turn += pose.theta - body.theta;
  move(i, pose.position() - body.center, pose.theta - body.theta);
}

bool Solver::has_worsened(Pair& pair) {
  const auto is_crossed = [&](const Wall& wall) {
    return crosses(bodies[pair.a].start.position(), bodies[pair.a].center, wall);
  };
  if (std::ranges::any_of(std::span(walls).subspan(pair.first_wall, pair.wall_count), is_crossed))
    return true;
  measure(pair);
  if (pair.meeting.gap >= -deep_overlap) return false;
  // What began deeper may still work its way out.
  const auto pose_of = [&](Index i) {
    return Pose{bodies[i].center.x, bodies[i].center.y, bodies[i].theta};
  };
  const Pose a = pose_of(pair.a), b = pose_of(pair.b);
  Pair before = pair;
  before.measured_at = -1;
  for (const Index i : {pair.a, pair.b}) go_to(i, bodies[i].start);
  measure(before);
  go_to(pair.a, a);
  go_to(pair.b, b);
  return pair.meeting.gap < before.meeting.gap - resting_gap;
}

void Solver::hold_back(std::span<const std::uint32_t> island) {
  bool has_held_any = true;
  while (has_held_any) {
    has_held_any = false;
    for (const std::uint32_t k : island) {
      Pair& pair = pairs[k];
      const auto is_free = [&](Index i) { return !is_immovable(i) && !bodies[i].is_held; };
      measure(pair);
      if ((!is_free(pair.a) && !is_free(pair.b)) || !has_worsened(pair)) continue;
      for (const Index i : {pair.a, pair.b}) {
        if (!is_free(i)) continue;
        go_to(i, bodies[i].start);
        bodies[i].is_held = true;
        has_held_any = true;
      }
    }
  }
}

}  // namespace contact
