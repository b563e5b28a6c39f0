#include "tracks.hpp"

#include <paddock/footprint.hpp>

namespace traffic {

bool is_clear_of_walls(const Fleet& fleet, Member member, const Wall& track, double first_heading) {
  const Robot& robot = fleet.robots[member];
  const Geometry& geometry = fleet.world->geometry();
  const Shape& shape = geometry.shape(robot.index);
  const Vec2 way = track.b - track.a;
  const bool turns = robot.pace.turns != 0;
  if (!turns) first_heading = fleet.world->bodies().theta[robot.index];
  const double heading = turns ? std::atan2(way.y, way.x) : first_heading;
  const Pose before{track.a.x, track.a.y, first_heading}, turned{track.a.x, track.a.y, heading};
  const Pose after{track.b.x, track.b.y, heading};
  const Filter walls{robot.index, flag::unobstructed | flag::mobile};
  if (geometry.sweep(shape, before, turned, walls).object != nobody) return false;

  // It keeps a little room, or as much as it has at the beginning.
  const double room = geometry.clearance(shape, turned, fleet.floor.tolerance(), walls).distance;
  const PaddedShape padded(shape, 0.9 * std::min(room, fleet.floor.tolerance()));
  return geometry.sweep(padded.shape, turned, after, walls).object == nobody;
}

void visit_in_the_way(const Fleet& fleet, Member member, const Wall& track, double radius,
                      FunctionRef<void(Member)> visit) {
  const Bodies& bodies = fleet.world->bodies();
  const Index own = member != no_member ? fleet.robots[member].index : Index{nobody};
  const Vec2 way = track.b - track.a;
  const double range = length(way) / 2 + radius + (longest_track + 1) * fleet.map().spacing();
  fleet.world->geometry().neighbors(
      track.a + 0.5 * way, range, {own, flag::fixed}, [&](Index index) {
        const Member other = fleet.member_at[index];
        Wall theirs{bodies.position(index), bodies.position(index)};
        if (other == no_member && bodies.is(index, flag::unobstructed)) return;
        if (other != no_member) {
          const Robot& robot = fleet.robots[other];
          if (robot.is_movable()) return;
          if (robot.mode != Mode::on_roadmap) theirs.b = robot.track_to;
        }
        const double reach = fleet.reach_at[index];
        if (!roadmap::are_within(track, theirs, radius + reach)) return;
        // Robots that stand closer than usual may drive apart, if they have the room to turn.
        const Vec2 toward = theirs.a - track.a;
        const bool stands = length(theirs.b - theirs.a) < fleet.map().gap();
        const bool can_turn =
            member != no_member && length(toward) > fleet.robots[member].reach + reach;
        if (!(stands && can_turn && dot(toward, way) <= 0)) visit(other);
      });
}

void visit_in_the_way(const Fleet& fleet, Member member, const Wall& track,
                      FunctionRef<void(Member)> visit) {
  visit_in_the_way(fleet, member, track, fleet.robots[member].reach + fleet.map().gap() / 4, visit);
}

bool is_clear_of_bodies(const Fleet& fleet, Member member, const Wall& track) {
  bool is_clear = true;
  visit_in_the_way(fleet, member, track, [&](Member) { is_clear = false; });
  return is_clear;
}

bool stands_clear(const Fleet& fleet, Member member, const Wall& track, Member other) {
  if (fleet.schedule.of(other).visits.size() > 1 || fleet.robots[other].mode == Mode::joining)
    return false;
  const Vec2 position = fleet.position_of(other), toward = position - track.a;
  const double touching = fleet.robots[member].reach + fleet.robots[other].reach;
  return length(track.nearest_to(position) - position) > touching + fleet.map().gap() / 2 ||
         (length(toward) > touching && dot(toward, track.b - track.a) <= 0);
}

std::optional<Wall> track_to_pull_out(const Fleet& fleet, Member member) {
  const Robot& robot = fleet.robots[member];
  const Geometry& geometry = fleet.world->geometry();
  const Shape& shape = geometry.shape(robot.index);
  if (Footprint(shape).is_round()) return std::nullopt;
  const Pose pose = fleet.world->bodies().pose(robot.index);
  const Vec2 end = pose.position() + (2 * robot.reach + fleet.map().gap()) * direction(pose.theta);
  const PaddedShape padded(shape, fleet.floor.tolerance());
  bool is_clear =
      geometry.sweep(padded.shape, pose, {end.x, end.y, pose.theta}, {robot.index}).object ==
      nobody;
  visit_in_the_way(fleet, member, {pose.position(), end}, [&](Member other) {
    if (other != no_member && fleet.robots[other].mode != Mode::off_roadmap) is_clear = false;
  });
  return is_clear ? std::optional(Wall{pose.position(), end}) : std::nullopt;
}

}  // namespace traffic
