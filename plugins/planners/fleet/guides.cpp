#include "guides.hpp"

namespace mapf {

Guides::Guides(const Problem& problem, const Distances& distances)
    : problem_(problem),
      distances_(distances),
      paths_(problem.robot_count()),
      cursors_(problem.robot_count()),
      traffic_(problem.neighbors.size()),
      labels_(problem.neighbors.size()) {
  for (Robot robot = 0; robot < problem.robot_count(); ++robot)
    traffic_[problem.goals[robot]].parked_from = distances.from_start(robot);
}

void Guides::count(const Path& path, std::int32_t change) {
  for (std::size_t k = 1; k < path.size(); ++k) {
    const Neighbors& neighbors = problem_.neighbors[path[k]];
    const auto side = std::ranges::find(neighbors, path[k - 1]) - neighbors.begin();
    traffic_[path[k]].incoming[static_cast<std::size_t>(side)] += change;
    traffic_[path[k]].passing += change;
  }
}

void Guides::route(Robot robot, Tolls tolls) {
  constexpr std::uint32_t move_cost = 32, cost_per_bucket = 4;
  const auto in_cost_units = [](double moves) { return static_cast<float>(moves * move_cost); };
  const float opposing = in_cost_units(tolls.opposing), passing = in_cost_units(tolls.passing),
              parked = in_cost_units(tolls.parked);

  Path& path = paths_[robot];
  count(path, -1);
  ++search_;
  open_.clear();
  const Place start = problem_.starts[robot], goal = problem_.goals[robot];
  labels_[start] = {.search = search_, .distance = distances_.from_start(robot)};
  for (Place here = start; here != goal; here = open_.pop()) {
    Label& from = labels_[here];
    if (from.is_expanded) continue;
    from.is_expanded = true;
    for (std::size_t side = 0; side < 4; ++side) {
      const Place to = problem_.neighbors[here][side];
      Label& label = labels_[to];
      const bool is_known = label.search == search_;
      if (is_known && label.is_expanded) continue;
      const float toll = opposing * static_cast<float>(traffic_[here].incoming[side]) +
                         passing * static_cast<float>(traffic_[to].passing) +
                         (from.steps >= traffic_[to].parked_from ? parked : 0);
      const std::uint32_t cost = from.cost + move_cost + static_cast<std::uint32_t>(toll);
      if (is_known && label.cost <= cost) continue;
      const Step distance = from.distance + distances_.change(robot, here, to);
      label = {search_, cost, from.steps + 1, distance, here};
      open_.push((cost + move_cost * static_cast<std::uint32_t>(distance)) / cost_per_bucket, to);
    }
  }
  path.clear();
  for (Place place = goal; place != no_place; place = labels_[place].parent) path.push_back(place);
  std::ranges::reverse(path);
  count(path, 1);
}

Place Guides::next_place(Robot robot, Place here) {
  const Path& path = paths_[robot];
  std::size_t& cursor = cursors_[robot];
  if (cursor + 1 < path.size() && path[cursor + 1] == here) ++cursor;
  if (cursor >= path.size() || path[cursor] != here) {
    const auto found = std::ranges::find(path, here);
    if (found == path.end()) {
      const Neighbors& beside = problem_.neighbors[here];
      const auto rejoin =
          std::find_first_of(path.rbegin(), path.rend(), beside.begin(), beside.end());
      return rejoin == path.rend() ? no_place : *rejoin;
    }
    cursor = static_cast<std::size_t>(found - path.begin());
  }
  return cursor + 1 < path.size() ? path[cursor + 1] : no_place;
}

}  // namespace mapf
