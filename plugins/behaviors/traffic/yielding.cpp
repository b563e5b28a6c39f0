#include "yielding.hpp"

namespace traffic {

void Yielding::begin_trial(Maneuver& result) {
  for (std::vector<Mark>* marks : {&owners_, &route_steps_, &parents_})
    marks->resize(fleet_.map().size());
  last_places_.resize(fleet_.size());
  ++trial_stamp_;
  trial_ = &result;
  result.moves.clear();
  result.cost = 0;
  pushed_.clear();
}

Member Yielding::owner(Place place) const {
  return owners_[place].stamp == trial_stamp_ ? owners_[place].value : fleet_.schedule.owner(place);
}

Place Yielding::last_place(Member member) const {
  const Mark mark = last_places_[member];
  return mark.stamp == trial_stamp_ ? mark.value : fleet_.schedule.last_place(member);
}

void Yielding::move(Member member, Place to) {
  owners_[last_place(member)] = {trial_stamp_, no_member};
  owners_[to] = {trial_stamp_, member};
  last_places_[member] = {trial_stamp_, to};
  trial_->moves.push_back({member, to});
}

void Yielding::let_pass(Member member, Member blocker, Maneuver& result) {
  constexpr std::size_t longest = 400, most_moves = 5000;
  begin_trial(result);
  const Robot& robot = fleet_.robots[member];
  const std::size_t count = std::min(robot.route.size(), longest);
  for (std::uint32_t k = 0; k < count; ++k) route_steps_[robot.ahead(k)] = {trial_stamp_, k};
  pushed_.push_back(blocker);

  for (std::size_t k = 0;; ++k) {
    const auto is_ahead = [&](Place place) {
      return route_steps_[place].stamp == trial_stamp_ && route_steps_[place].value >= k;
    };
    const auto is_in_the_way = [&](Member other) { return is_ahead(last_place(other)); };
    if (k > 0 && std::ranges::none_of(pushed_, is_in_the_way)) {
      const auto has_arrived = [&](Member other) {
        return fleet_.robots[other].has_reached_goal();
      };
      result.unsettled = static_cast<std::size_t>(std::ranges::count_if(pushed_, has_arrived));
      return;
    }
    const Place here = last_place(member), next = robot.ahead(k);
    if (fleet_.floor.is_closed(here, next) || result.moves.size() > most_moves) break;
    if (const Member other = owner(next); other != no_member) {
      const Place refuge = find_refuge(next, here, [&](Place place) { return !is_ahead(place); });
      if (refuge == no_place) break;
      if (traps(member, refuge)) {
        // It would have to pass the robot again. If it stays at its goal too, they would never end.
        const Robot& trapped = fleet_.robots[other];
        if (trapped.target != no_place && (trapped.has_reached_goal() || trapped.route.empty()))
          break;
        constexpr double for_trap = 10;
        if (trapped.target != no_place) result.cost += for_trap;
      }
      shift_toward(refuge);
    }
    move(member, next);
  }
  result.cost = infinity;
}

void Yielding::clear_track(Member member, const Wall& track, double distance, Maneuver& result) {
  begin_trial(result);
  const auto is_clear = [&](Place place) {
    const Vec2 position = fleet_.map().position(place);
    return length(track.nearest_to(position) - position) >= distance;
  };
  const Place refuge = find_refuge(last_place(member), no_place, is_clear);
  if (refuge == no_place) result.cost = infinity;
  else shift_toward(refuge);
}

/// Of the nearest free places that will do, the one that the fewest routes pass.
Place Yielding::find_refuge(Place from, Place barred, FunctionRef<bool(Place)> is_refuge) {
  constexpr std::size_t most_places = 2000;
  const auto is_held = [&](Place place) {
    return owner(place) != no_member && !fleet_.robots[owner(place)].is_movable();
  };
  if (is_held(from)) return no_place;
  ++search_stamp_;
  parents_[from] = {search_stamp_, no_place};
  queue_.assign(1, from);
  Place best = no_place;
  for (std::size_t done = 0; best == no_place && done < std::min(queue_.size(), most_places);) {
    for (const std::size_t end = queue_.size(); done < end; ++done) {
      const Place here = queue_[done];
      for (const Place next : fleet_.map().neighbors_of(here)) {
        if (parents_[next].stamp == search_stamp_ || next == barred ||
            fleet_.floor.is_closed(here, next) || is_held(next))
          continue;
        parents_[next] = {search_stamp_, here};
        queue_.push_back(next);
        if (owner(next) != no_member || !is_refuge(next)) continue;
        if (best == no_place || fleet_.floor.traffic_at(next) < fleet_.floor.traffic_at(best))
          best = next;
      }
    }
  }
  return best;
}

/// Each robot on the way that the search has found moves up to the next one's place.
void Yielding::shift_toward(Place refuge) {
  queue_.clear();  // the free places ahead of the next robot, the nearest last
  for (Place place = refuge; place != no_place; place = parents_[place].value) {
    if (const Member member = owner(place); member != no_member) {
      const Robot& robot = fleet_.robots[member];
      const double held_up = robot.route.empty() ? 0 : fleet_.now() - robot.progress_at;
      trial_->cost += static_cast<double>(queue_.size()) *
                      (1 + held_up / (timeout::double_push_cost * fleet_.patience));
      for (; !queue_.empty(); queue_.pop_back()) move(member, queue_.back());
      if (std::ranges::find(pushed_, member) == pushed_.end()) pushed_.push_back(member);
    }
    queue_.push_back(place);
  }
}

/// Whether the way to the refuge leads through the robot's target, and on where none can pass.
bool Yielding::traps(Member member, Place refuge) const {
  const Place target = fleet_.robots[member].target;
  for (Place place = refuge; parents_[place].value != no_place; place = parents_[place].value) {
    if (parents_[place].value == target)
      return fleet_.floor.is_narrow(target) || fleet_.floor.is_narrow(place);
  }
  return false;
}

void Yielding::carry_out(const Maneuver& maneuver, Member favored) {
  pushed_.clear();
  for (const auto& [member, to] : maneuver.moves) {
    fleet_.append(member, to);
    if (member == favored || std::ranges::find(pushed_, member) != pushed_.end()) continue;
    pushed_.push_back(member);
    std::uint8_t& setbacks = fleet_.robots[member].setbacks;
    if (setbacks < std::numeric_limits<std::uint8_t>::max()) ++setbacks;
  }
}

}  // namespace traffic
