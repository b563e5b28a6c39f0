#include "parking.hpp"

#include "targets.hpp"
#include "tracks.hpp"

namespace traffic {
namespace {

constexpr double parked_toll = 4;  // s for each move that a robot closes which can be woken

}  // namespace

void Parking::update(Member member) {
  Robot& robot = fleet_.robots[member];
  if (robot.is_fixed()) return;
  const bool is_due = fleet_.now() >= robot.retry_at;
  switch (robot.mode) {
    case Mode::off_roadmap:
      if (is_due && wants_to_join(member) && fleet_.is_standing(member)) begin_joining(member);
      break;
    case Mode::on_roadmap: {
      if (robot.needs_target != 0) choose_target(fleet_, member);
      if (!is_due || !robot.route.empty() || fleet_.schedule.of(member).visits.size() > 1) break;
      if (fleet_.schedule.last_place(member) == robot.target) begin_leaving(member);
      else if (robot.target == no_place && robot.has_goal()) take_up_goal_if_free(fleet_, member);
      break;
    }
    case Mode::waiting_to_join:
    case Mode::waiting_to_leave: wait_for_track(member); break;
    case Mode::joining:
    case Mode::leaving: break;
  }
}

void Parking::update_claim(Member member) {
  Robot& robot = fleet_.robots[member];
  if (robot.is_movable() && robot.claim.toll == 0) return;
  Claim claim{robot.track_from, robot.track_to, robot.reach, parked_toll};
  if (robot.is_fixed()) claim.toll = toll_after(fleet_.now() - robot.fixed_since);
  if (robot.mode == Mode::on_roadmap) {
    // It closes just the moves to its own places, which routes then avoid.
    const Schedule::Itinerary& own = fleet_.schedule.of(member);
    claim.to = fleet_.map().position(own.visits[own.granted - 1].place);
    claim.from = fleet_.map().position(own.visits[own.has_left ? 1 : 0].place);
    claim.radius = -fleet_.floor.radius();
  }
  fleet_.floor.replace(robot.claim, robot.is_movable() ? Claim{} : claim);
}

void Parking::wake_those_on(Member member, Place from, Place to, double seconds) {
  const Roadmap& map = fleet_.map();
  const auto wake = [&](Member other) {
    if (other == no_member || other == member || gives_up_goal(fleet_, member, other)) return;
    Robot& parked = fleet_.robots[other];
    if (parked.mode == Mode::off_roadmap) parked.is_woken = 1;
    parked.parks_after = std::max(parked.parks_after, fleet_.now() + seconds);
  };
  for (std::size_t k = 0; k <= map.corner_count(from, to); ++k) {
    const Wall piece{map.point_of(from, to, k), map.point_of(from, to, k + 1)};
    visit_in_the_way(fleet_, no_member, piece, fleet_.floor.closing_distance(0), wake);
  }
}

void Parking::wake_those_around(Member member, Place place, double seconds) {
  for (const Place next : fleet_.map().neighbors_of(place)) {
    if (next != place && !fleet_.floor.is_open_both_ways(place, next))
      wake_those_on(member, place, next, seconds);
  }
}

bool Parking::wants_to_join(Member member) const {
  const Robot& robot = fleet_.robots[member];
  if (robot.is_woken != 0 || robot.is_intruder != 0) return true;
  const double threshold = fleet_.world->bodies().goal_threshold[robot.index];
  return robot.hold == Traffic::Hold::none && robot.has_goal() &&
         length(robot.goal.position() - fleet_.position_of(member)) >=
             std::max(threshold, fleet_.map().gap() / 2);
}

void Parking::begin_joining(Member member) {
  const Roadmap& map = fleet_.map();
  const Pose pose = fleet_.world->bodies().pose(fleet_.robots[member].index);
  const auto track_to = [&](Place place) { return Wall{pose.position(), map.position(place)}; };
  const auto is_in_sight = [&](Place place) {
    return length(map.position(place) - pose.position()) <= fleet_.floor.tolerance() ||
           is_clear_of_walls(fleet_, member, track_to(place), pose.theta);
  };
  const auto leads_on = [&](Place place) {
    constexpr std::size_t nook = 8;  // places
    return fleet_.floor.places_of_part(fleet_.floor.part_of(place)).size() > nook;
  };
  const auto nearest_that = [&](const auto& accepts) {
    const double distance = map.distance_outside(pose.position()) + longest_track * map.spacing();
    return map.nearest(pose.position(), distance,
                       [&](Place place) { return accepts(place) && is_in_sight(place); });
  };
  const std::optional<Place> nearest = nearest_that(leads_on);
  const std::optional<Place> open = nearest_that([&](Place place) {
    return (!nearest || leads_on(place)) && is_clear_of_bodies(fleet_, member, track_to(place));
  });
  if (open) return begin_waiting(member, Mode::waiting_to_join, track_to(*open), *open);

  if (nearest) {
    visit_in_the_way(fleet_, member, track_to(*nearest), [&](Member other) {
      if (other != no_member && fleet_.robots[other].mode == Mode::off_roadmap)
        fleet_.robots[other].is_woken = 1;
    });
  }
  try_later(member);
  if (const std::optional<Wall> track = track_to_pull_out(fleet_, member))
    begin_waiting(member, Mode::waiting_to_join, *track);
  else if (!nearest) do_without_roadmap(member);
}

/// It is shut in where the roadmap has no place, but its goal may be in there too.
void Parking::do_without_roadmap(Member member) {
  Robot& robot = fleet_.robots[member];
  robot.is_woken = robot.is_intruder = 0;
  if (!wants_to_join(member)) return;
  const Wall track{fleet_.position_of(member), robot.goal.position()};
  if (is_clear_of_walls(fleet_, member, track, fleet_.world->bodies().theta[robot.index])) {
    if (is_clear_of_bodies(fleet_, member, track))
      begin_waiting(member, Mode::waiting_to_join, track);
  } else if (robot.needs_target != 0) {
    robot.needs_target = 0;
    fleet_.world->emit({"no_path", robot.id});
  }
}

void Parking::begin_leaving(Member member) {
  Robot& robot = fleet_.robots[member];
  if (robot.has_way == 0 || robot.hold != Traffic::Hold::none ||
      is_target_on_goal(fleet_, member) || !fleet_.is_standing(member))
    return;
  const Vec2 position = fleet_.position_of(member);
  if (const std::optional<Vec2> stop = stop_near_goal(fleet_, member, robot.target, true)) {
    if (!lets_others_pass(member, {position, *stop}))
      return begin_waiting(member, Mode::waiting_to_leave, {position, *stop});
  } else {
    if (choose_other_target(fleet_, member)) return;
    visit_in_the_way(fleet_, member, {position, robot.goal.position()}, [&](Member other) {
      if (other != no_member && !gives_up_goal(fleet_, member, other) &&
          fleet_.robots[other].mode == Mode::off_roadmap)
        fleet_.robots[other].is_woken = 1;
    });
  }
  try_later(member);
}

/// One that has been sent away from its goal waits a while for those that it would block again.
bool Parking::lets_others_pass(Member member, const Wall& track) {
  const Robot& robot = fleet_.robots[member];
  if (!robot.has_reached_goal()) return false;
  const double distance = fleet_.floor.closing_distance(robot.reach);
  fleet_.map().visit_near(track, distance, [&](Place place) {
    const Member owner = fleet_.schedule.owner(place);
    if (owner != no_member && owner != member && fleet_.robots[owner].target == place)
      gives_up_goal(fleet_, member, owner);
  });
  const bool is_patient =
      fleet_.now() < robot.drove_at + timeout::let_others_pass * fleet_.patience;
  return robot.target == no_place || fleet_.now() < robot.parks_after ||
         (is_patient && fleet_.floor.has_traffic_near(track, distance));
}

void Parking::begin_waiting(Member member, Mode mode, const Wall& track, Place joined) {
  Robot& robot = fleet_.robots[member];
  robot.mode = mode;
  robot.track_from = track.a;
  robot.track_to = track.b;
  robot.joined_place = joined;
  robot.gives_up_at = fleet_.now() + timeout::clear_track * fleet_.patience;
  wait_for_track(member);
}

void Parking::wait_for_track(Member member) {
  Robot& robot = fleet_.robots[member];
  const Wall track{robot.track_from, robot.track_to};
  bool is_clear =
      robot.joined_place == no_place || fleet_.schedule.visits_to(robot.joined_place).empty();
  const auto note = [&](Member other, std::size_t) {
    if (other != member && !stands_clear(fleet_, member, track, other)) is_clear = false;
  };
  fleet_.visit_plans_near(track, fleet_.floor.closing_distance(robot.reach), note);
  if (is_clear) return go(member);

  const bool joins = robot.mode == Mode::waiting_to_join;
  if (fleet_.now() >= robot.gives_up_at || (!joins && robot.needs_target != 0)) {
    robot.mode = joins ? Mode::off_roadmap : Mode::on_roadmap;
    robot.track_to = robot.track_from;
    try_later(member);
  } else if (fleet_.now() >= robot.retry_at) {
    robot.retry_at = fleet_.now() + fleet_.patience / retries_per_patience;
    send_away_from_track(member);
  }
}

void Parking::send_away_from_track(Member member) {
  Robot& robot = fleet_.robots[member];
  const Wall track{robot.track_from, robot.track_to};
  const double distance = fleet_.floor.closing_distance(robot.reach);
  // They leave by moves that the track closes, but not by those that the robot itself does.
  const Claim standing{track.a, track.a, robot.reach, parked_toll};
  fleet_.floor.replace(robot.claim, robot.mode == Mode::waiting_to_join ? standing : Claim{});
  fleet_.map().visit_near(track, distance, [&](Place place) {
    const Member owner = fleet_.schedule.owner(place);
    const Vec2 there = fleet_.map().position(place);
    if (owner == no_member || owner == member ||
        length(track.nearest_to(there) - there) >= distance)
      return;
    const bool goes_by_itself =
        fleet_.is_under_way(owner) && fleet_.robots[owner].blocked_since == infinity;
    if (goes_by_itself ||
        (place != robot.joined_place && stands_clear(fleet_, member, track, owner)))
      return;
    yielding_.clear_track(owner, track, distance, maneuver_);
    if (maneuver_.cost < infinity) yielding_.carry_out(maneuver_, member);
    else wake_those_around(owner, place, fleet_.patience);
  });
  update_claim(member);
}

void Parking::go(Member member) {
  Robot& robot = fleet_.robots[member];
  robot.moved_at = fleet_.now();
  if (robot.mode == Mode::waiting_to_leave) fleet_.take_off_roadmap(member);
  if (robot.joined_place == no_place) {
    robot.mode = Mode::leaving;
    return;
  }
  fleet_.schedule.append(member, robot.joined_place);
  const bool is_there = length(robot.track_to - robot.track_from) <= fleet_.floor.tolerance();
  robot.mode = is_there ? Mode::on_roadmap : Mode::joining;
  robot.is_woken = 0;
  if (is_there) robot.is_intruder = 0;
  const bool keeps_target =
      robot.target != no_place &&
      fleet_.floor.part_of(robot.target) == fleet_.floor.part_of(robot.joined_place);
  if (!keeps_target || robot.needs_target != 0) choose_target(fleet_, member);
}

/// At a random time, so that two that hinder each other don't keep in step.
void Parking::try_later(Member member) {
  Robot& robot = fleet_.robots[member];
  const double share = fleet_.world->random(robot.index, "traffic").uniform(0.1, 0.5);
  robot.retry_at = fleet_.now() + share * fleet_.patience;
}

}  // namespace traffic
