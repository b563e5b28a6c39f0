#include "outsiders.hpp"

namespace traffic {
namespace {

/// How far a point can go along `heading`, up to `most`, and stay `distance` from the track.
double free_run(Vec2 from, Vec2 heading, double most, const Wall& track, double distance,
                double tolerance) {
  for (double run = 0; run < most;) {
    const Vec2 point = from + run * heading, toward = track.nearest_to(point) - point;
    if (dot(toward, heading) <= 0) return most;  // it only gets further from here on
    const double room = length(toward) - distance;
    if (room < tolerance) return run;
    run += room;
  }
  return most;
}

void brake_for(Fleet& fleet, Index body, double reach, double longest_leg) {
  constexpr double foresight = 2;  // s
  const Bodies& bodies = fleet.world->bodies();
  const Vec2 position = bodies.position(body);
  const Wall course{position, position + foresight * Vec2{bodies.vx[body], bodies.vy[body]}};
  const double range =
      reach + length(course.b - course.a) + longest_leg + fleet.floor.closing_distance(0);
  fleet.world->geometry().neighbors(position, range, {body, flag::fixed}, [&](Index index) {
    if (fleet.member_at[index] == no_member) return;
    Robot& robot = fleet.robots[fleet.member_at[index]];
    const Vec2 own = bodies.position(index), way = robot.leg.to - own;
    const double left = length(way);
    if (robot.leg.kind != Leg::Kind::drive || left == 0) return;
    const double distance = reach + robot.reach + fleet.map().gap() / 4;
    // A robot that is in the body's way already does better to drive on than to stop there.
    const bool is_on_course = length(course.nearest_to(own) - own) < distance;
    const double run =
        free_run(own, 1 / left * way, left, is_on_course ? Wall{position, position} : course,
                 distance, fleet.floor.tolerance() / 2);
    if (run >= left) return;
    robot.leg.to = own + run / left * way;
    robot.is_braked = 1;
  });
}

}  // namespace

void watch_outsiders(Fleet& fleet) {
  for (Outsider& outsider : fleet.outsiders) {
    const Vec2 position = fleet.world->bodies().position(outsider.index);
    if (length(position - outsider.stood_at) > fleet.map().gap() / 4) {
      outsider.stood_at = position;
      outsider.stood_since = fleet.now();
    }
    const double stood_for = fleet.now() - outsider.stood_since;
    const bool stays = stood_for > fleet.patience / 3,
               has_stopped = stays && outsider.claim.toll == 0;
    const Claim claim{outsider.stood_at, outsider.stood_at, outsider.reach, toll_after(stood_for)};
    fleet.floor.replace(outsider.claim, stays ? claim : Claim{});
    if (has_stopped) fleet.cut_near(claim.track(), fleet.floor.closing_distance(claim.radius));
  }
}

void brake_for_outsiders(Fleet& fleet, std::span<const Member> intruders) {
  if (fleet.outsiders.empty() && intruders.empty()) return;
  double longest_leg = 0;
  for (const Robot& robot : fleet.robots)
    longest_leg = std::max(longest_leg, length(robot.leg.to - robot.leg.from));
  for (const Outsider& outsider : fleet.outsiders)
    brake_for(fleet, outsider.index, outsider.reach, longest_leg);
  for (const Member member : intruders)
    brake_for(fleet, fleet.robots[member].index, fleet.robots[member].reach, longest_leg);
}

}  // namespace traffic
