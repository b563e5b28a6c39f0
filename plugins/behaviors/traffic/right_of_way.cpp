#include "right_of_way.hpp"

#include <bit>

#include "following.hpp"
#include "joint_plan.hpp"
#include "targets.hpp"

namespace traffic {

int RightOfWay::extend_plans(std::vector<Member>& needy, const Planner& jam_planner) {
  // When thousands get goals at once, their routes are spread over some steps.
  constexpr double places_for_a_second = 3e6;
  work_limit_ = router_.work() + 1 +
                static_cast<std::uint64_t>(places_for_a_second * fleet_.world->clock().dt);
  jam_planner_ = &jam_planner;
  joint_plans_ = 0;
  ++round_;
  requests_.resize(fleet_.map().size());
  wanted_in_.resize(fleet_.map().size());

  note_requests(needy);
  std::ranges::sort(needy, {}, [&](Member member) {
    return std::pair(fleet_.robots[member].blocked_since, member);
  });
  for (const Member member : needy) extend_plan(member);
  return joint_plans_;
}

void RightOfWay::note_requests(std::span<const Member> needy) {
  for (const Member member : needy) {
    const Robot& robot = fleet_.robots[member];
    const bool has_waited_long =
        fleet_.now() - robot.blocked_since > timeout::narrow_way * fleet_.patience;
    if (robot.awaited_lane == no_place || !has_waited_long) continue;
    Request& request = requests_[robot.awaited_lane];
    if (request.round != round_ ||
        robot.blocked_since < fleet_.robots[request.member].blocked_since)
      request = {round_, member};
  }
}

void RightOfWay::extend_plan(Member member) {
  Robot& robot = fleet_.robots[member];
  while (robot.is_movable() && has_route(member) && needs_moves(fleet_, member)) {
    if (!fleet_.is_under_way(member)) {
      robot.progress_at = fleet_.now();
      robot.awaited_lane = no_place;
      return;
    }
    fleet_.try_approach(member);
    if (try_move(member)) {
      grant_moves(fleet_, member);
      continue;
    }
    robot.blocked_since = std::min(robot.blocked_since, fleet_.now());
    if (fleet_.now() >= robot.retry_at) resolve(member);
    return;
  }
}

bool RightOfWay::has_route(Member member) {
  Robot& robot = fleet_.robots[member];
  if (robot.target == no_place) return false;
  if (robot.needs_route != 0) {
    if (router_.work() >= work_limit_) return false;
    router_.route(member);
  }
  if (robot.way_back > 0) router_.repair(member);
  if (fleet_.now() >= robot.reroute_at) {
    if (router_.delay_ahead(member) > timeout::delay_ahead * fleet_.patience)
      reroute_if_due(member);
    else robot.reroute_at = fleet_.now() + fleet_.patience;
  }
  return !robot.route.empty();
}

bool RightOfWay::try_move(Member member) {
  Robot& robot = fleet_.robots[member];
  const Place next = robot.ahead(0);
  robot.awaited_lane = no_place;
  if (fleet_.floor.is_closed(fleet_.schedule.last_place(member), next)) return false;
  if (fleet_.schedule.owner(next) != no_member || wanted_in_[next] == round_) {
    wanted_in_[next] = round_;
    return false;
  }
  if (first_oncoming(member, &robot.awaited_lane) != no_member ||
      first_of_circle(member) != no_member)
    return false;

  fleet_.append(member, next);
  robot.blocked_since = infinity;
  robot.awaited_lane = no_place;
  if (robot.route.size() < robot.least_left) {
    robot.least_left = static_cast<std::uint32_t>(robot.route.size());
    robot.progress_at = fleet_.now();
    robot.setbacks = robot.jam_level = 0;
  }
  return true;
}

Member RightOfWay::blocker_of(Member member) const {
  const Member owner = fleet_.schedule.owner(fleet_.robots[member].ahead(0));
  if (owner != no_member) return owner;
  const Member oncoming = first_oncoming(member, nullptr);
  return oncoming != no_member ? oncoming : first_of_circle(member);
}

/// A robot doesn't take the last free place of a circle in which each waits for the next, as in
/// a crossing. This gives the one that it would wait for there.
Member RightOfWay::first_of_circle(Member member) const {
  constexpr int longest = 100;
  const Robot& robot = fleet_.robots[member];
  if (robot.route.size() < 2) return no_member;
  const Member first = fleet_.schedule.owner(robot.ahead(1));
  Member at = first;
  for (int count = 0; count < longest && at != no_member && at != member; ++count) {
    if (!fleet_.robots[at].is_movable() || !fleet_.is_under_way(at)) break;
    const Place next = fleet_.robots[at].ahead(0);
    if (next == robot.ahead(0)) return first;
    at = fleet_.schedule.owner(next);
  }
  return no_member;
}

/// A robot doesn't enter a narrow way, or the fork before it, while another comes out of it.
Member RightOfWay::first_oncoming(Member member, Place* lane) const {
  const Robot& robot = fleet_.robots[member];
  const Floor& floor = fleet_.floor;
  const Place here = fleet_.schedule.last_place(member);
  const bool is_inside = floor.is_narrow(here) && floor.is_narrow(robot.ahead(0));
  if (lane != nullptr && robot.route.size() > 1) {
    const Place first = robot.ahead(floor.is_narrow(robot.ahead(0)) ? 0 : 1);
    *lane = !is_inside && floor.is_narrow(first) ? first : no_place;
  }

  constexpr std::size_t longest_lane = 400;  // moves
  const std::size_t count = std::min(robot.route.size(), is_inside ? 2 : longest_lane);
  for (std::size_t k = 1; k < count; ++k) {
    const Place place = robot.ahead(k), before = robot.ahead(k - 1);
    const Member other = fleet_.schedule.owner(place);
    if (other != no_member && other != member && fleet_.robots[other].is_movable() &&
        fleet_.is_under_way(other) && fleet_.robots[other].ahead(0) == before)
      return other;
    if (!floor.is_narrow(place))
      return k > 2 ? earlier_request(member, before, robot.ahead(k - 2)) : no_member;
  }
  return no_member;
}

/// One that has waited longer to come into a narrow way at its far end, by these two places.
Member RightOfWay::earlier_request(Member member, Place first, Place second) const {
  const Request request = requests_[first];
  if (request.round != round_ || request.member == member) return no_member;
  const Robot& other = fleet_.robots[request.member];
  const bool is_earlier = other.blocked_since < fleet_.robots[member].blocked_since;
  return is_earlier && std::ranges::count(other.route, second) > 0 ? request.member : no_member;
}

void RightOfWay::resolve(Member member) {
  Robot& robot = fleet_.robots[member];
  robot.retry_at = fleet_.now() + fleet_.patience / retries_per_patience;
  const Place here = fleet_.schedule.last_place(member);
  if (fleet_.floor.is_closed(here, robot.ahead(0))) {
    if (choose_other_target(fleet_, member)) return;
    router_.repair(member);
    if (!robot.route.empty() && fleet_.floor.is_closed(here, robot.ahead(0)))
      parking_.wake_those_on(member, here, robot.ahead(0), fleet_.patience);
    return;
  }

  const Member blocker = blocker_of(member);
  if (blocker == no_member) return;  // one that has waited longer is about to take the place
  const Robot& other = fleet_.robots[blocker];
  if (other.target == robot.target && is_beside_other_goal(fleet_, member, robot.target)) {
    // The other will soon park, unless its goal is that very place.
    const bool stays = fleet_.now() > other.drove_at + timeout::parking * fleet_.patience;
    if (choose_other_target(fleet_, member) || !stays) return;
  }
  const bool is_about_to_go =
      other.needs_route != 0 && other.target != no_place && other.hold == Traffic::Hold::none;
  const bool is_parked = other.is_movable() && !fleet_.is_under_way(blocker) && !is_about_to_go;
  if (is_parked && !is_about_to_arrive(fleet_, blocker)) {
    if (!gives_up_goal(fleet_, member, blocker)) get_past(member, blocker);
  } else if (is_in_a_circle(member)) {
    get_past(member, blocker);
  }
}

/// Whether it waits for one that, through any number of others, waits for it.
bool RightOfWay::is_in_a_circle(Member member) const {
  // Brent's way of finding a circle that doesn't come back to the first.
  Member at = member, milestone = member;
  for (std::uint32_t steps = 1;; ++steps) {
    at = blocker_of(at);
    if (at == member) return true;
    if (at == no_member || at == milestone || !fleet_.robots[at].is_movable() ||
        !fleet_.is_under_way(at))
      return false;
    if (std::has_single_bit(steps)) milestone = at;
  }
}

void RightOfWay::get_past(Member member, Member blocker) {
  constexpr int most_setbacks = 8;
  Robot& robot = fleet_.robots[member];
  if (robot.setbacks >= most_setbacks && plan_jointly(member)) return;

  // A detour may only lead to the next robot, and back again, so it doesn't try many.
  constexpr int most_detours = 2;
  if (robot.setbacks < most_detours) {
    router_.repair(member, fleet_.schedule.last_place(blocker));
    if (robot.route.empty() || blocker_of(member) != blocker ||
        fleet_.floor.is_closed(fleet_.schedule.last_place(member), robot.ahead(0))) {
      ++robot.setbacks;
      robot.retry_at = fleet_.now();
      return;
    }
  }

  yielding_.let_pass(member, blocker, passing_);
  giving_way_.cost = infinity;
  const bool is_head_on = fleet_.robots[blocker].is_movable() && fleet_.is_under_way(blocker) &&
                          blocker_of(blocker) == member;
  if (is_head_on) yielding_.let_pass(blocker, member, giving_way_);
  const bool gives_way = giving_way_.cost < passing_.cost;
  const Maneuver& best = gives_way ? giving_way_ : passing_;
  if (best.cost == infinity) {
    if (!plan_jointly(member)) router_.route(member);
    return;
  }
  // Plans that ran far ahead of the robots would mostly undo each other.
  const auto is_busy = [&](Maneuver::Move move) {
    const Schedule::Itinerary& own = fleet_.schedule.of(move.member);
    constexpr std::size_t most_in_reserve = 3;
    return own.visits.size() - own.granted > most_in_reserve;
  };
  if (std::ranges::any_of(best.moves, is_busy)) return;
  // Where several must leave their goals and come back in the right order, pushing is clumsy.
  constexpr std::size_t several = 3;
  if (best.unsettled >= several && plan_jointly(member)) return;
  yielding_.carry_out(best, gives_way ? blocker : member);
}

/// After each failure it takes in more of the floor, and waits longer before the next try.
bool RightOfWay::plan_jointly(Member member) {
  constexpr std::size_t least_places = 64;
  constexpr std::uint64_t iterations = 500;
  constexpr std::uint8_t last_level = 7;
  Robot& robot = fleet_.robots[member];
  // Robots that are parked beside the roadmap may close the only room for passing.
  const auto wake = [&](Place place) {
    parking_.wake_those_around(member, place, timeout::woken_for_joint_plan * fleet_.patience);
  };
  if (plan_around(fleet_, member, least_places << robot.jam_level, *jam_planner_, iterations,
                  wake)) {
    ++joint_plans_;
    robot.setbacks = 0;
    // If the same robots jam again, that part was too small.
    if (robot.jam_level < last_level / 2) ++robot.jam_level;
    return true;
  }
  robot.retry_at = fleet_.now() + robot.jam_level * fleet_.patience / 2;
  robot.jam_level = robot.jam_level < last_level ? robot.jam_level + 1 : 1;
  return false;
}

/// The longer it has been held up, the less often.
void RightOfWay::reroute_if_due(Member member) {
  Robot& robot = fleet_.robots[member];
  if (fleet_.now() < robot.reroute_at || router_.work() >= work_limit_) return;
  const double held_up = fleet_.now() - robot.progress_at;
  robot.reroute_at =
      fleet_.now() + std::clamp(held_up / 2, timeout::least_reroute * fleet_.patience,
                                timeout::most_reroute * fleet_.patience);
  router_.route(member);
}

}  // namespace traffic
