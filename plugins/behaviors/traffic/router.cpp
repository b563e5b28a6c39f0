#include "router.hpp"

#include <bit>

namespace traffic {

void Router::route(Member member) {
  Robot& robot = fleet_.robots[member];
  fleet_.clear_route(member);
  search(member, robot.target, no_place, std::numeric_limits<std::size_t>::max());
  fleet_.replace_route(member, 0, found_);
  robot.needs_route = 0;
  const double length = static_cast<double>(found_.size()) * fleet_.map().spacing();
  if (robot.due_at == infinity) robot.due_at = fleet_.now() + length / robot.pace.speed;
  robot.least_left = static_cast<std::uint32_t>(found_.size());

  // Robots with one target queue a few moves before it, and outside a narrow way that leads there.
  constexpr std::uint32_t room_to_leave = 3, longest_lane = 30;  // moves
  std::uint32_t lane = 0;
  while (lane < std::min<std::size_t>(found_.size(), longest_lane) &&
         fleet_.floor.is_narrow(found_[lane]))
    ++lane;
  robot.approach = std::max(robot.approach, lane + room_to_leave);
}

void Router::repair(Member member, Place shunned) {
  constexpr std::size_t look_ahead = 12, places_per_move = 20;
  Robot& robot = fleet_.robots[member];
  std::size_t count = std::min(robot.way_back + look_ahead, robot.route.size());
  robot.way_back = 0;
  if (count == 0 || !search(member, robot.ahead(count - 1), shunned, count * places_per_move))
    return;

  // If the rest of its route comes back to the new way, it goes on from there.
  const std::size_t end = std::min(count + 2 * look_ahead, robot.route.size());
  auto joint = found_.begin();
  for (std::size_t k = count; k < end; ++k) {
    const bool is_start = robot.ahead(k) == fleet_.schedule.last_place(member);
    const auto again = std::find(joint, found_.end(), robot.ahead(k));
    if (again == found_.end() && !is_start) continue;
    joint = again;
    count = k + 1;
  }
  fleet_.replace_route(member, count, {joint, found_.end()});
}

Vec2 Router::first_heading(Member member) const {
  const std::vector<Schedule::Visit>& visits = fleet_.schedule.of(member).visits;
  if (visits.size() < 2) return fleet_.world->bodies().heading(fleet_.robots[member].index);
  return fleet_.map().position(visits.back().place) -
         fleet_.map().position(visits[visits.size() - 2].place);
}

/// For the routes of others, in moves.
double Router::toll_of(Place from, std::size_t side) const {
  const Floor::Moves& moves = fleet_.floor.moves_at(from);
  constexpr double for_each_opposing = 0.3, for_each_along = 0.03, for_keeping_left = 1;
  // The rule of the road is worth little while there are few to meet.
  constexpr double several = 8;
  const double company = std::min((fleet_.size() - 1) / several, 1.0);
  const bool keeps_left = (moves.wrong_lanes >> side & 1) != 0;
  return for_each_opposing * moves.incoming[side] + for_each_along * moves.outgoing[side] +
         (keeps_left ? for_keeping_left * company : 0);
}

/// For the robot that is there now, in s.
double Router::delay_at(Place place, Member member) const {
  const Member owner = fleet_.schedule.owner(place);
  if (owner == no_member || owner == member) return 0;
  const Robot& other = fleet_.robots[owner];
  constexpr double turns_to_make_way = 3;
  if (other.route.empty()) return turns_to_make_way * other.pace.turn_time;
  // It is likely to wait there as long as the other has.
  constexpr double longest_wait = 30;  // s
  return std::clamp(fleet_.now() - other.progress_at - other.pace.turn_time, 0.0, longest_wait);
}

double Router::delay_ahead(Member member) const {
  const Robot& robot = fleet_.robots[member];
  constexpr std::size_t look_ahead = 40;  // moves
  const std::size_t count = std::min(robot.route.size(), look_ahead);
  double delay = 0;
  Place here = fleet_.schedule.last_place(member);
  for (std::size_t k = 0; k < count; ++k) {
    const Place next = robot.ahead(k);
    const Member owner = fleet_.schedule.owner(next);
    if (owner != no_member && !fleet_.robots[owner].route.empty()) delay += delay_at(next, member);
    delay += fleet_.floor.moves_at(here).tolls[fleet_.map().side_of(here, next)];
    here = next;
  }
  return delay;
}

bool Router::search(Member member, Place goal, Place shunned, std::size_t most) {
  const Roadmap& map = fleet_.map();
  const Robot& robot = fleet_.robots[member];
  const Place start = fleet_.schedule.last_place(member);
  const Vec2 start_position = map.position(start), goal_position = map.position(goal);
  constexpr double certain_moves = 80;                   // within which all tolls count in full
  const double horizon = certain_moves * map.spacing();  // m
  const double slowness = 1 / robot.pace.speed, move_time = map.spacing() * slowness;
  const double turn_time = robot.pace.turn_time;
  // Tolls that every way must pay would only make it search the whole floor first.
  constexpr double toll_free_moves = 4;
  const double toll_free = fleet_.floor.is_cut_off(goal) ? toll_free_moves * map.spacing() : 0;

  labels_.resize(map.size());
  ++search_;
  labels_[start] = {search_, 0, no_place};
  open_.assign(1, start);
  for (std::size_t expanded = 0;;) {
    if (open_.empty() || expanded == most) return false;
    std::ranges::pop_heap(open_, std::greater());
    const auto here = static_cast<Place>(open_.back());
    open_.pop_back();
    if (here == goal) break;
    const Label from = labels_[here];
    if (from.cost < 0) continue;
    labels_[here].cost = -1;
    ++expanded;
    ++work_;

    const Vec2 position = map.position(here);
    // Far ahead, the traffic will have changed by the time that it comes.
    const double certainty = horizon / std::max(length(position - start_position), horizon);
    const Vec2 heading =
        here == start ? first_heading(member) : position - map.position(from.parent);
    for (std::size_t side = 0; side < 4; ++side) {
      const Place to = map.neighbors_of(here)[side];
      Label& label = labels_[to];
      const bool is_known = label.search == search_;
      if (is_known && label.cost < 0) continue;
      const Vec2 way = map.position(to) - position, rest = goal_position - map.position(to);
      const double left = std::abs(rest.x) + std::abs(rest.y);
      double cost = from.cost + slowness * (std::abs(way.x) + std::abs(way.y));
      const double ahead = dot(heading, way), aside = std::abs(cross(heading, way));
      constexpr double straight_tangent = 0.1;  // a bend of about 6° takes no stop
      constexpr double turns_to_go_back = 1.5;
      const bool turns = aside > straight_tangent * ahead, goes_back = -ahead > aside;
      if (turns) cost += goes_back ? turns_to_go_back * turn_time : turn_time;
      cost +=
          certainty * (move_time * toll_of(here, side) + (to != goal ? delay_at(to, member) : 0));
      if (left >= toll_free) cost += fleet_.floor.moves_at(here).tolls[side];
      constexpr double detour_round_shunned = 3;  // moves, each with a turn
      if (to == shunned) cost += detour_round_shunned * (turn_time + move_time);
      if (is_known && label.cost <= cost) continue;
      label = {search_, static_cast<float>(cost), here};

      // The estimate is on the high side, which makes the search many times quicker.
      constexpr double overestimate = 1.5;
      const bool must_turn = cross(way, rest) != 0;
      const double estimate = cost + overestimate * slowness * left + (must_turn ? turn_time : 0);
      open_.push_back(
          std::uint64_t{std::bit_cast<std::uint32_t>(static_cast<float>(estimate))} << 32 | to);
      std::ranges::push_heap(open_, std::greater());
    }
  }
  found_.clear();
  for (Place place = goal; place != start; place = labels_[place].parent) found_.push_back(place);
  return true;
}

}  // namespace traffic
