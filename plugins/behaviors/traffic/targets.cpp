#include "targets.hpp"

#include "tracks.hpp"

namespace traffic {
namespace {

bool is_on_goal(const Fleet& fleet, Member member, Place place) {
  const Robot& robot = fleet.robots[member];
  const double threshold = fleet.world->bodies().goal_threshold[robot.index];
  return length(robot.goal.position() - fleet.map().position(place)) <= threshold / 2;
}

std::optional<Place> place_beside_goal(const Fleet& fleet, Member member, bool avoids_parked) {
  const Roadmap& map = fleet.map();
  const Vec2 goal = fleet.robots[member].goal.position();
  const Place here = fleet.schedule.last_place(member);
  const auto will_do = [&](Place place) {
    const bool is_covered =
        avoids_parked && place != here &&
        (fleet.floor.is_cut_off(place) || is_beside_other_goal(fleet, member, place));
    return fleet.floor.part_of(place) == fleet.floor.part_of(here) && !is_covered &&
           stop_near_goal(fleet, member, place, avoids_parked);
  };
  return map.nearest(goal, map.distance_outside(goal) + longest_track * map.spacing(), will_do);
}

}  // namespace

void choose_target(Fleet& fleet, Member member) {
  Robot& robot = fleet.robots[member];
  robot.needs_target = 0;
  robot.has_way = 1;
  robot.approach = 0;
  if (!robot.has_goal()) return fleet.set_target(member, no_place);
  std::optional<Place> target = place_beside_goal(fleet, member, false);
  if (!target) {
    robot.has_way = 0;
    fleet.world->emit({"no_path", robot.id});
    const auto distance_to_goal = [&](Place place) {
      return length(fleet.map().position(place) - robot.goal.position());
    };
    const std::uint32_t part = fleet.floor.part_of(fleet.schedule.last_place(member));
    target = std::ranges::min(fleet.floor.places_of_part(part), {}, distance_to_goal);
  }
  fleet.set_target(member, *target);
}

bool choose_other_target(Fleet& fleet, Member member) {
  const Robot& robot = fleet.robots[member];
  const bool is_near = static_cast<double>(robot.route.size()) <= 2 * longest_track;
  if (!is_near || robot.has_way == 0) return false;
  const std::optional<Place> other = place_beside_goal(fleet, member, true);
  if (!other || *other == robot.target) return false;
  fleet.set_target(member, *other);
  return true;
}

bool is_target_on_goal(const Fleet& fleet, Member member) {
  return is_on_goal(fleet, member, fleet.robots[member].target);
}

std::optional<Vec2> stop_near_goal(const Fleet& fleet, Member member, Place place,
                                   bool avoids_parked) {
  const Robot& robot = fleet.robots[member];
  const Vec2 from = fleet.map().position(place), way = robot.goal.position() - from;
  if (is_on_goal(fleet, member, place)) return from;
  const double threshold = fleet.world->bodies().goal_threshold[robot.index];
  const double slack = std::max(0.9 * threshold - fleet.floor.tolerance(), 0.0);
  for (const double short_by : {0.0, std::min(slack, length(way))}) {
    const Wall track{from, from + (1 - short_by / length(way)) * way};
    if (is_clear_of_walls(fleet, member, track, std::atan2(way.y, way.x)) &&
        (!avoids_parked || is_clear_of_bodies(fleet, member, track)))
      return track.b;
  }
  return std::nullopt;
}

bool is_beside_other_goal(const Fleet& fleet, Member member, Place place) {
  const Member owner = fleet.schedule.owner(place);
  if (owner == no_member || fleet.robots[owner].target != place) return false;
  const Robot &robot = fleet.robots[member], &other = fleet.robots[owner];
  return other.has_way != 0 &&
         length(robot.goal.position() - other.goal.position()) >= robot.reach + other.reach;
}

bool is_about_to_arrive(const Fleet& fleet, Member member) {
  const Robot& robot = fleet.robots[member];
  const bool is_there = fleet.schedule.last_place(member) == robot.target;
  // Whoever gives it its goals needs a step or two to see that it has come.
  const bool is_new_there = fleet.now() < robot.reached_at + 2 * fleet.world->clock().dt;
  return is_there && is_new_there && robot.has_way != 0 &&
         fleet.now() < robot.progress_at + timeout::arrival * fleet.patience;
}

bool gives_up_goal(Fleet& fleet, Member member, Member other) {
  const Robot &robot = fleet.robots[member], &rival = fleet.robots[other];
  if (!robot.has_reached_goal() && robot.has_way != 0) return false;
  const double room = robot.reach + rival.reach + fleet.map().gap() / 4;
  const bool goals_overlap = length(robot.goal.position() - rival.goal.position()) < room;
  if (!goals_overlap && !(robot.has_way == 0 && robot.target == rival.target)) return false;
  fleet.set_target(member, no_place);
  return true;
}

void take_up_goal_if_free(Fleet& fleet, Member member) {
  Robot& robot = fleet.robots[member];
  robot.retry_at = fleet.now() + timeout::goal_check * fleet.patience;
  if (robot.has_way == 0) return;
  bool is_free = true;
  const double room = robot.reach + fleet.map().gap() / 4;
  fleet.world->geometry().neighbors(robot.goal.position(), room, {robot.index, flag::fixed},
                                    [&](Index) { is_free = false; });
  if (is_free) choose_target(fleet, member);
}

}  // namespace traffic
