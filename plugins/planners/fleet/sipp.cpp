#include "sipp.hpp"

namespace mapf {

Sipp::Sipp(const Problem& problem, const Distances& distances, const Timetable& timetable)
    : problem_(problem),
      distances_(distances),
      timetable_(timetable),
      blocks_(problem.neighbors.size()) {}

bool Sipp::find(Robot robot, Step most, Random& random, Path& path) {
  const Place start = problem_.starts[robot], goal = problem_.goals[robot];
  const auto at_start = timetable_.stays_at(start), at_goal = timetable_.stays_at(goal);
  robot_ = robot;
  most_ = most;
  goal_free_from_ = at_goal.empty() ? 0 : at_goal.back().last + 1;
  if (goal_free_from_ > most) return false;

  ++search_;
  arrivals_.clear();
  open_.clear();
  const Step latest = at_start.empty() ? forever : at_start.front().first - 1;
  nodes_.assign(1, {start, 0, 0, 0, latest, distances_.from_start(robot)});
  open_.push(0, 0);
  const std::uint32_t first_side = draw_below(random, 4);  // so that equal paths take turns
  while (!open_.empty()) {
    const std::uint32_t number = open_.pop();
    const Node node = nodes_[number];
    if (node.place == goal && node.latest == forever) {
      write_path(number, path);
      return true;
    }
    if (node.arrival > earliest_arrival(node.place, node.gap)) continue;
    ++work_;
    for (std::uint32_t side = first_side; side < first_side + 4; ++side) {
      const Place to = problem_.neighbors[node.place][side % 4];
      if (to != node.place) reach_gaps(number, to);
    }
  }
  return false;
}

void Sipp::reach_gaps(std::uint32_t parent, Place to) {
  const Node from = nodes_[parent];
  const Step distance = from.distance + distances_.change(robot_, from.place, to);
  const Step soonest = std::max(from.arrival, problem_.release_of(robot_)) + 1;
  const Step latest = std::min(from.latest + 1, most_ - distance);
  if (soonest > latest) return;

  const auto stays = timetable_.stays_at(to);
  for (std::size_t gap = timetable_.first_not_over(to, soonest); gap <= stays.size(); ++gap) {
    const Step opens = gap == 0 ? 0 : stays[gap - 1].last + 1;
    const Step closes = gap == stays.size() ? forever : stays[gap].first - 1;
    const Step arrival = std::max(soonest, opens);
    if (arrival > latest) return;
    if (arrival > closes) continue;
    const bool is_followed = arrival == from.latest + 1;
    if (is_followed && arrival == opens && closes_cycle(from.place, stays[gap - 1])) return;
    Step& earliest = earliest_arrival(to, gap);
    if (arrival >= earliest) continue;
    earliest = arrival;

    // Until the goal is free, all paths are equally quick, and the nearest to it is tried first.
    const Step estimate = arrival + distance;
    const Step key = estimate <= goal_free_from_ ? distance : estimate;
    open_.push(static_cast<std::size_t>(key), static_cast<std::uint32_t>(nodes_.size()));
    nodes_.push_back({to, parent, static_cast<std::uint32_t>(gap), arrival, closes, distance});
  }
}

/// Whether a move from this place, behind one that is leaving, is a swap or a forbidden rotation.
bool Sipp::closes_cycle(Place from, const Timetable::Stay& leaving) const {
  const Timetable::Stay* stay = &leaving;
  while (!problem_.allows_rotations && stay->next != from && stay->next != no_place) {
    stay = timetable_.stay_at(stay->next, leaving.last);
    if (stay == nullptr) return false;
  }
  return stay->next == from;
}

Step& Sipp::earliest_arrival(Place place, std::size_t gap) {
  Block& block = blocks_[place];
  if (block.search != search_) {
    block = {search_, static_cast<std::uint32_t>(arrivals_.size())};
    arrivals_.resize(arrivals_.size() + timetable_.stays_at(place).size() + 1, forever);
  }
  return arrivals_[block.offset + gap];
}

void Sipp::write_path(std::uint32_t last, Path& path) const {
  path.resize(static_cast<std::size_t>(nodes_[last].arrival) + 1);
  auto end = path.end();
  for (std::uint32_t number = last; end != path.begin(); number = nodes_[number].parent) {
    const auto begin = path.begin() + nodes_[number].arrival;
    std::fill(begin, end, nodes_[number].place);
    end = begin;
  }
}

}  // namespace mapf
