#include "following.hpp"

namespace traffic {
namespace {

/// The straight piece of its first move that it is on. It is a point if it has none granted.
Wall present_piece(const Fleet& fleet, Member member) {
  const Schedule::Itinerary& own = fleet.schedule.of(member);
  const Roadmap& map = fleet.map();
  const Place from = own.visits[0].place, to = own.visits[own.granted > 1 ? 1 : 0].place;
  if (map.is_plain(from)) return {map.position(from), map.position(to)};
  const std::size_t corner = fleet.robots[member].corner;
  return {map.point_of(from, to, corner), map.point_of(from, to, corner + 1)};
}

bool has_come_to_end(const Wall& piece, Vec2 position, double tolerance) {
  const Vec2 way = piece.b - piece.a;
  const double short_by = dot(piece.b - position, way);  // times the length
  return short_by <= 0 || short_by * short_by <= tolerance * tolerance * dot(way, way);
}

void pass_places(Fleet& fleet, Member member) {
  Robot& robot = fleet.robots[member];
  const Roadmap& map = fleet.map();
  const Schedule::Itinerary& own = fleet.schedule.of(member);
  const Vec2 position = fleet.position_of(member);
  while (own.granted > 1) {
    const Wall piece = present_piece(fleet, member);
    if (!has_come_to_end(piece, position, fleet.floor.tolerance())) {
      const double clear = 2 * fleet.floor.radius() + map.gap();
      const Vec2 driven = position - piece.a;
      if (dot(driven, driven) >= clear * clear && map.is_plain(own.visits[0].place))
        fleet.schedule.release_first(member);
      return;
    }
    if (robot.corner < map.corner_count(own.visits[0].place, own.visits[1].place)) {
      ++robot.corner;
    } else {
      robot.corner = 0;
      fleet.schedule.advance(member);
    }
  }
}

/// As when it is pushed or teleported. A robot that is off the roadmap joins it again.
bool has_strayed(const Fleet& fleet, Member member) {
  const Robot& robot = fleet.robots[member];
  const Vec2 position = fleet.position_of(member);
  Wall track{robot.track_from, robot.track_to};
  if (robot.mode == Mode::on_roadmap) {
    track = present_piece(fleet, member);
    const Schedule::Itinerary& own = fleet.schedule.of(member);
    if (own.granted > 2) track.b = fleet.map().position(own.visits[own.granted - 1].place);
  }
  const Vec2 offset = track.nearest_to(position) - position;
  return dot(offset, offset) > fleet.map().gap() * fleet.map().gap();
}

void set_adrift(Fleet& fleet, Member member) {
  Robot& robot = fleet.robots[member];
  fleet.take_off_roadmap(member);
  robot.is_intruder = 1;
  robot.needs_target = 1;  // it may be in another part of the floor now
  robot.track_from = robot.track_to = fleet.position_of(member);
  fleet.cut_near({robot.track_from, robot.track_to}, fleet.floor.closing_distance(robot.reach));
}

/// It keeps only the places that it stands on or between.
void stall(Fleet& fleet, Member member) {
  Robot& robot = fleet.robots[member];
  if (!robot.is_fixed()) robot.fixed_since = robot.moved_at;
  if (robot.hold != Traffic::Hold::fixed) fleet.world->emit({"stalled", robot.id});
  robot.is_stalled = 1;
  if (robot.mode != Mode::on_roadmap) return;
  const Schedule::Itinerary& own = fleet.schedule.of(member);
  const double driven =
      length(fleet.position_of(member) - fleet.map().position(own.visits[0].place));
  const bool is_at_place =
      driven < 2 * fleet.floor.tolerance() && robot.corner == 0 && !own.has_left;
  fleet.cut(member, is_at_place ? 1 : std::min(own.granted, 2U));
}

void watch_motion(Fleet& fleet, Member member) {
  constexpr double least_turn = 0.02;  // rad
  Robot& robot = fleet.robots[member];
  const Pose pose = fleet.world->bodies().pose(robot.index);
  const Vec2 shift = pose.position() - robot.last_pose.position();
  const double least_shift = fleet.floor.tolerance() / 2;
  if (dot(shift, shift) > least_shift * least_shift ||
      std::abs(wrap_angle(pose.theta - robot.last_pose.theta)) > least_turn) {
    robot.last_pose = pose;
    robot.moved_at = fleet.now();
    robot.is_stalled = 0;
  } else if (robot.is_stalled == 0 && fleet.now() - robot.moved_at > fleet.patience) {
    // What it brakes for has stayed, so it backs out and goes round.
    if (robot.is_braked != 0) set_adrift(fleet, member);
    else stall(fleet, member);
    robot.moved_at = fleet.now();
  }
}

bool continues_straight(const Roadmap& map, Place before, Place here, Place next) {
  if (map.corner_count(before, here) + map.corner_count(here, next) > 0) return false;
  const Vec2 first = map.position(here) - map.position(before);
  const Vec2 second = map.position(next) - map.position(here);
  return std::abs(cross(first, second)) < 1e-9 * dot(first, second);
}

}  // namespace

void follow(Fleet& fleet, Member member) {
  Robot& robot = fleet.robots[member];
  if (has_strayed(fleet, member)) set_adrift(fleet, member);
  if (robot.mode == Mode::on_roadmap) pass_places(fleet, member);
  if (robot.mode == Mode::joining || robot.mode == Mode::leaving) {
    const Vec2 position = fleet.position_of(member);
    if (has_come_to_end({robot.track_from, robot.track_to}, position, fleet.floor.tolerance())) {
      robot.mode = robot.mode == Mode::joining ? Mode::on_roadmap : Mode::off_roadmap;
      robot.track_from = robot.track_to = position;
      robot.is_intruder = 0;
    }
  }
  watch_motion(fleet, member);
}

void grant_moves(Fleet& fleet, Member member) {
  const Robot& robot = fleet.robots[member];
  const Schedule::Itinerary& own = fleet.schedule.of(member);
  if (!robot.is_movable() || own.granted == own.visits.size()) return;
  const Roadmap& map = fleet.map();
  const Bodies& bodies = fleet.world->bodies();
  const double dt = fleet.world->clock().dt;
  const double present_speed = length({bodies.vx[robot.index], bodies.vy[robot.index]});
  const double speed = std::min(present_speed + 2 * robot.pace.deceleration * dt, robot.pace.speed);
  const double needed = robot.pace.braking_distance(speed) + 2 * speed * dt;

  while (own.granted < own.visits.size()) {
    if (own.granted > 1) {
      const Place last = own.visits[own.granted - 1].place;
      const Vec2 way = map.position(last) - bodies.position(robot.index);
      if (dot(way, way) >= needed * needed ||
          !continues_straight(map, own.visits[own.granted - 2].place, last,
                              own.visits[own.granted].place))
        return;
    }
    if (!fleet.schedule.grant_next(member)) return;
  }
}

Leg next_leg(const Fleet& fleet, Member member) {
  const Robot& robot = fleet.robots[member];
  if (robot.mode == Mode::joining || robot.mode == Mode::leaving)
    return {Leg::Kind::drive, robot.track_from, robot.track_to};
  Vec2 place = robot.track_from;
  if (robot.mode == Mode::on_roadmap) {
    const Schedule::Itinerary& own = fleet.schedule.of(member);
    const Wall piece = present_piece(fleet, member);
    if (own.granted > 2)
      return {Leg::Kind::drive, piece.a, fleet.map().position(own.visits[own.granted - 1].place)};
    if (own.granted > 1) return {Leg::Kind::drive, piece.a, piece.b};
    place = piece.a;
    const bool waits = own.visits.size() > 1 || fleet.is_under_way(member);
    if (waits && !robot.is_fixed()) {
      const Place next = own.visits.size() > 1 ? own.visits[1].place : robot.ahead(0);
      return {Leg::Kind::face, place, fleet.map().point_of(own.visits[0].place, next, 1)};
    }
  }
  if (robot.is_stalled != 0) return {Leg::Kind::probe, place, place};

  // It is near enough and hasn't arrived, so its heading counts.
  const Bodies& bodies = fleet.world->bodies();
  const Vec2 offset = robot.goal.position() - bodies.position(robot.index);
  const double threshold = bodies.goal_threshold[robot.index];
  const bool must_turn = dot(offset, offset) < threshold * threshold &&
                         !bodies.is(robot.index, flag::arrived) && !std::isnan(robot.goal.theta);
  return {must_turn ? Leg::Kind::turn : Leg::Kind::stand, place, place};
}

}  // namespace traffic
