#include "fleet.hpp"

namespace traffic {

void Fleet::rebuild(Floor new_floor, std::vector<Schedule::Itinerary> itineraries,
                    std::uint64_t next_order) {
  floor = std::move(new_floor);
  schedule = Schedule(map().size(), std::move(itineraries), next_order);
  approachers_.assign(map().size(), no_member);
  for (Member member = 0; member < size(); ++member) {
    const Robot& robot = robots[member];
    count_route(member, robot.route.size(), 1);
    floor.close(robot.claim, 1);
    if (robot.is_approaching != 0) approachers_[robot.target] = member;
  }
  for (const Outsider& outsider : outsiders) floor.close(outsider.claim, 1);
}

bool Fleet::is_standing(Member member) const {
  const Bodies& bodies = world->bodies();
  const Robot& robot = robots[member];
  const double speed = length({bodies.vx[robot.index], bodies.vy[robot.index]});
  return robot.pace.braking_distance(speed) < floor.tolerance();
}

bool Fleet::is_under_way(Member member) const {
  const Robot& robot = robots[member];
  if (robot.route.empty() || robot.hold != Traffic::Hold::none) return false;
  if (robot.route.size() <= robot.waits_at) return false;
  if (robot.route.size() > robot.approach) return true;
  const Member first = approachers_[robot.target];
  return first == no_member || first == member;
}

void Fleet::try_approach(Member member) {
  Robot& robot = robots[member];
  if (robot.route.size() > robot.approach || robot.has_reached_goal() || robot.has_way == 0 ||
      is_stuck(member) || approachers_[robot.target] != no_member)
    return;
  approachers_[robot.target] = member;
  robot.is_approaching = 1;
}

void Fleet::end_approach_if_over(Member member) {
  const Robot& robot = robots[member];
  if (robot.is_approaching == 0) return;
  // Whoever gives it its goals needs a step or two to hold it there.
  const bool is_done =
      now() > robot.reached_at + 2 * world->clock().dt && robot.hold != Traffic::Hold::fixed;
  const bool is_far = robot.route.size() > 2 * std::size_t{robot.approach};
  const bool is_kept_away =
      !robot.has_reached_goal() && (robot.hold != Traffic::Hold::none || is_stuck(member));
  if (is_done || is_far || is_kept_away) end_approach(member);
}

void Fleet::end_approach(Member member) {
  Robot& robot = robots[member];
  if (robot.is_approaching != 0) approachers_[robot.target] = no_member;
  robot.is_approaching = 0;
}

void Fleet::append(Member member, Place place) {
  const Place from = schedule.last_place(member);
  schedule.append(member, place);
  follow_last_place(member, from, place);
}

void Fleet::cut(Member member, std::size_t count) {
  schedule.cut(member, count, [&](Member other, Place from, Place back_to) {
    follow_last_place(other, from, back_to);
  });
}

/// A route always begins beside the last place that is planned.
void Fleet::follow_last_place(Member member, Place from, Place to) {
  Robot& robot = robots[member];
  if (robot.target == no_place || robot.needs_route != 0) return;
  if (!robot.route.empty() && robot.route.back() == to) {
    floor.count_move(from, to, -1);
    robot.route.pop_back();
    if (robot.way_back > 0) --robot.way_back;
  } else {
    floor.count_move(to, from, 1);
    robot.route.push_back(from);
    ++robot.way_back;
  }
}

void Fleet::visit_plans_near(const Wall& track, double distance,
                             FunctionRef<void(Member, std::size_t)> visit) const {
  map().visit_near(track, distance + map().longest_move(), [&](Place place) {
    for (const Schedule::Visit& queued : schedule.visits_to(place)) {
      const std::vector<Schedule::Visit>& visits = schedule.of(queued.member).visits;
      const auto k = static_cast<std::size_t>(
          std::ranges::lower_bound(visits, queued.order, {}, &Schedule::Visit::order) -
          visits.begin());
      if (map().move_is_within(visits[k > 0 ? k - 1 : 0].place, place, track, distance))
        visit(queued.member, k);
    }
  });
}

void Fleet::cut_near(const Wall& track, double distance) {
  cuts_.clear();
  visit_plans_near(track, distance,
                   [&](Member member, std::size_t k) { cuts_.emplace_back(member, k); });
  for (const auto& [member, k] : cuts_)
    cut(member, std::max<std::size_t>(k, schedule.of(member).granted));
}

void Fleet::take_off_roadmap(Member member) {
  Robot& robot = robots[member];
  clear_route(member);
  schedule.remove(member);
  robot.mode = Mode::off_roadmap;
  robot.corner = 0;
  robot.needs_route = 1;
  robot.blocked_since = infinity;
  robot.awaited_lane = no_place;
}

void Fleet::count_route(Member member, std::size_t count, int change) {
  const Robot& robot = robots[member];
  for (std::size_t k = 0; k < count; ++k)
    floor.count_move(k > 0 ? robot.ahead(k - 1) : schedule.last_place(member), robot.ahead(k),
                     change);
}

void Fleet::replace_route(Member member, std::size_t count, std::span<const Place> places) {
  Robot& robot = robots[member];
  count_route(member, count, -1);
  robot.route.resize(robot.route.size() - count);
  robot.route.insert(robot.route.end(), places.begin(), places.end());
  robot.way_back = 0;
  count_route(member, places.size(), 1);
}

void Fleet::set_target(Member member, Place target) {
  Robot& robot = robots[member];
  end_approach(member);
  clear_route(member);
  robot.target = target;
  robot.needs_route = 1;
  robot.awaited_lane = no_place;
}

}  // namespace traffic
