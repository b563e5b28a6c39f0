#include "pibt.hpp"

#include <numeric>

#include "guides.hpp"

namespace mapf {

Pibt::Pibt(const Problem& problem, const Distances& distances, std::uint64_t seed, Guides* guides)
    : problem_(problem),
      distances_(distances),
      guides_(guides),
      random_(seed),
      occupants_(problem.neighbors.size()) {
  for (Place place = 0; place < problem.neighbors.size(); ++place) {
    const auto unused = std::ranges::count(problem.neighbors[place], place);
    degrees_.push_back(static_cast<std::uint8_t>(4 - unused));
  }
}

bool Pibt::advance(std::span<const Place> now, std::span<const Robot> order, Step step,
                   std::span<Place> next) {
  now_ = now;
  next_ = next;
  step_ = step;
  for (Robot robot = 0; robot < now.size(); ++robot) occupants_[now[robot]].now = robot;

  bool has_moves = take_given_moves();
  for (const Robot robot : order) {
    if (!has_moves) break;
    first_pusher_ = robot;
    if (next[robot] == no_place) has_moves = move(robot, no_robot);
  }
  // A robot that could go nowhere has stayed, even on a place that closes.
  for (Robot robot = 0; has_moves && step < problem_.horizon && robot < now.size(); ++robot)
    has_moves = !problem_.is_closed(next[robot], step);
  if (has_moves && !problem_.allows_rotations) has_moves = !has_rotation();

  for (Robot robot = 0; robot < now.size(); ++robot) {
    occupants_[now[robot]].now = no_robot;
    if (next[robot] != no_place) occupants_[next[robot]].next = no_robot;
  }
  return has_moves;
}

bool Pibt::take_given_moves() {
  for (Robot robot = 0; robot < now_.size(); ++robot) {
    if (next_[robot] == no_place) continue;
    if (!can_enter(robot, next_[robot])) return false;
    occupants_[next_[robot]].next = robot;
  }
  return true;
}

bool Pibt::can_enter(Robot robot, Place to) const {
  const Occupants there = occupants_[to];
  if (there.next != no_robot) return false;
  const bool swaps = there.now != no_robot && there.now != robot && next_[there.now] == now_[robot];
  return !swaps && (step_ > problem_.horizon || problem_.allows(robot, now_[robot], to, step_));
}

bool Pibt::move(Robot robot, Robot pusher) {
  const Place here = now_[robot];
  if (here == problem_.goals[robot] && can_enter(robot, here)) {
    next_[robot] = here;
    occupants_[here].next = robot;
    return true;
  }

  Choices choices = rank_choices(robot, pusher);
  // To swap, a robot backs away and pulls the other after it, as far as a fork.
  const Robot partner = find_swap_partner(robot, choices.places[0]);
  if (partner != no_robot) std::ranges::reverse(std::span(choices.places).first(choices.count));

  for (std::size_t k = 0; k < choices.count; ++k) {
    const Place to = choices.places[k];
    const Robot occupant = occupants_[to].now;
    const bool closes_cycle = occupant == first_pusher_ && occupant != robot;
    if (!can_enter(robot, to) || (closes_cycle && !problem_.allows_rotations)) continue;
    next_[robot] = to;
    occupants_[to].next = robot;
    const bool must_push = occupant != no_robot && next_[occupant] == no_place;
    if (must_push && !move(occupant, robot)) continue;
    if (k == 0 && partner != no_robot && next_[partner] == no_place && can_enter(partner, here)) {
      next_[partner] = here;
      occupants_[here].next = partner;
    }
    return true;
  }
  next_[robot] = here;
  occupants_[here].next = robot;
  return false;
}

Pibt::Choices Pibt::rank_choices(Robot robot, Robot pusher) {
  const Place here = now_[robot];
  const Neighbors& neighbors = problem_.neighbors[here];
  const Place guided = guides_ != nullptr ? guides_->next_place(robot, here) : no_place;
  const std::size_t degree = degrees_[here];

  // From its highest bits down, a key has the gain, the hindrance, chance, and the place.
  const auto key_of = [](int change, unsigned hindrances, std::uint64_t chance, Place to) {
    return static_cast<std::uint64_t>(change + 2) << 48 | std::uint64_t{hindrances} << 40 |
           (chance & 255) << 32 | to;
  };
  const std::uint64_t chances = random_.bits();
  std::array<std::uint64_t, 5> keys{key_of(0, 0, chances, here)};
  for (std::size_t k = 0; k < degree; ++k) {
    const Place to = neighbors[k];
    const int change = to == guided ? -2 : distances_.change(robot, here, to);
    keys[k + 1] = key_of(change, hindrance(robot, pusher, to), chances >> (8 * k + 8), to);
    for (std::size_t j = k + 1; j > 0 && keys[j] < keys[j - 1]; --j)
      std::swap(keys[j], keys[j - 1]);
  }
  Choices choices{.count = degree + 1};
  for (std::size_t k = 0; k <= degree; ++k) choices.places[k] = static_cast<Place>(keys[k]);
  return choices;
}

/// Of equally good moves, a robot takes one that leaves its pusher's way and pushes nobody.
unsigned Pibt::hindrance(Robot robot, Robot pusher, Place to) const {
  const Place here = now_[robot];
  const bool is_in_the_way = pusher != no_robot && distances_.change(pusher, here, to) < 0;
  const Robot occupant = occupants_[to].now;
  const bool pushes = occupant != no_robot && next_[occupant] == no_place;
  const bool opposes = pushes && distances_.change(occupant, to, here) < 0;
  return 2 * unsigned{is_in_the_way} + unsigned{pushes} + unsigned{opposes};
}

bool Pibt::has_rotation() const {
  std::vector<bool> is_seen(now_.size());
  for (Robot first = 0; first < now_.size(); ++first) {
    if (next_[first] == now_[first]) continue;
    for (Robot robot = first; robot != no_robot && !is_seen[robot];) {
      is_seen[robot] = true;
      robot = occupants_[next_[robot]].now;
      if (robot == first) return true;
    }
  }
  return false;
}

Robot Pibt::find_swap_partner(Robot robot, Place wanted) const {
  const Place here = now_[robot];
  if (wanted == here || ways_on(here, wanted).first > 1) return no_robot;
  const Robot ahead = occupants_[wanted].now;
  if (ahead != no_robot && next_[ahead] == no_place && needs_swap(robot, ahead, here, wanted))
    return has_room_to_swap(wanted, here) ? ahead : no_robot;

  // At a fork it lets one go first that would otherwise have to swap with it further on.
  for (const Place beside : problem_.neighbors[here]) {
    const Robot follower = occupants_[beside].now;
    if (beside == here || beside == wanted || follower == no_robot) continue;
    if (needs_swap(follower, robot, here, wanted))
      return has_room_to_swap(wanted, here) ? follower : no_robot;
  }
  return no_robot;
}

/// Pushing is no use if it leads to a dead end or to the pusher's goal with no fork on the way.
bool Pibt::needs_swap(Robot pusher, Robot pushed, Place behind, Place ahead) const {
  while (distances_.change(pusher, behind, ahead) < 0) {
    const auto [count, way] = ways_on(behind, ahead);
    if (count > 1) return false;
    if (count == 0) break;
    behind = ahead;
    ahead = way;
  }
  const bool pusher_stays =
      behind == problem_.goals[pusher] || distances_.change(pusher, behind, ahead) < 0;
  return pusher_stays && distances_.change(pushed, ahead, behind) < 0;
}

bool Pibt::has_room_to_swap(Place behind, Place ahead) const {
  for (const Place origin = behind; ahead != origin;) {
    const auto [count, way] = ways_on(behind, ahead);
    if (count != 1) return count > 1;
    behind = ahead;
    ahead = way;
  }
  return false;
}

std::pair<int, Place> Pibt::ways_on(Place behind, Place ahead) const {
  int count = 0;
  Place last = no_place;
  for (const Place way : problem_.neighbors[ahead]) {
    if (way == behind || way == ahead) continue;
    if (degrees_[way] == 1) {
      const Robot occupant = occupants_[way].now;
      if (occupant != no_robot && problem_.goals[occupant] == way) continue;  // a taken bay
    }
    ++count;
    last = way;
  }
  return {count, last};
}

std::vector<Robot> order_by_distance(const Problem& problem, const Distances& distances,
                                     bool longest_first) {
  std::vector<Robot> order(problem.robot_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Robot robot) {
    return std::pair((longest_first ? -1 : 1) * distances.from_start(robot), robot);
  });
  return order;
}

void reorder(const Problem& problem, std::span<const Place> places, std::span<const Robot> order,
             std::span<Robot> next_order) {
  const auto is_at_goal = [&](Robot robot) { return places[robot] == problem.goals[robot]; };
  const auto rest = std::ranges::remove_copy_if(order, next_order.begin(), is_at_goal).out;
  std::ranges::copy_if(order, rest, is_at_goal);
}

}  // namespace mapf
