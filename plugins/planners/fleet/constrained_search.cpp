#include "constrained_search.hpp"

namespace mapf {

ConstrainedSearch::Result ConstrainedSearch::find(Robot robot,
                                                  std::span<const Constraint> constraints,
                                                  double bound) {
  using Kind = Constraint::Kind;
  const Place goal = problem_.goals[robot];
  robot_ = robot;
  constraints_ = constraints;
  earliest_finish_ = 0;
  settled_ = std::max(problem_.horizon, others_.makespan()) + 1;
  if (!problem_.closed.empty() && !problem_.closed[goal].empty())
    earliest_finish_ = problem_.closed[goal].back().last + 1;
  for (const Constraint& rule : constraints) {
    settled_ = std::max(settled_, rule.step + 1);
    if (rule.kind == Kind::finish_after || (rule.kind == Kind::not_at && rule.place == goal))
      earliest_finish_ = std::max(earliest_finish_, rule.step + 1);
  }

  Result result{search(forever)};
  if (result.path.empty()) return result;
  result.least_cost = cost_of(result.path);
  const auto most = static_cast<Step>(bound * result.least_cost);
  if (most > result.least_cost && others_.conflicts_of_path(robot, result.path) > 0) {
    if (Path detour = search(most); !detour.empty()) result.path = std::move(detour);
  }
  return result;
}

/// With a `most`, it finds the fewest conflicts within that cost; else the least cost.
Path ConstrainedSearch::search(Step most) {
  states_.clear();
  open_.clear();
  best_.clear();
  const Step distance = distances_.from_start(robot_);
  add({problem_.starts[robot_], 0, distance, 0, 0, distance == 0 && earliest_finish_ == 0}, most);
  if (states_[0].is_final) return path_to(0);
  while (!open_.empty()) {
    std::ranges::pop_heap(open_, std::greater());
    const auto number = static_cast<std::uint32_t>(open_.back()[3]);
    open_.pop_back();
    if (states_[number].is_final) return path_to(number);
    ++work_;
    const Place here = states_[number].place;
    reach(number, here, most);
    for (const Place to : problem_.neighbors[here]) {
      if (to != here) reach(number, to, most);
    }
  }
  return {};
}

void ConstrainedSearch::reach(std::uint32_t parent, Place to, Step most) {
  const State from = states_[parent];
  const Step step = from.step + 1;
  const Step distance = from.distance + distances_.change(robot_, from.place, to);
  if (step + distance > most || !is_allowed(from.place, to, step)) return;
  const int conflicts = from.conflicts + others_.conflicts_of_move(robot_, from.place, to, step);
  add({to, step, distance, conflicts, parent, false}, most);
  // A path ends with a move, as waits at the goal don't count.
  if (distance == 0 && from.place != to && step >= earliest_finish_)
    add({to, step, 0, conflicts + others_.conflicts_at_rest(robot_, to, step), parent, true}, most);
}

void ConstrainedSearch::add(const State& state, Step most) {
  const Step estimate = std::max(state.step + state.distance, earliest_finish_);
  const auto number = static_cast<std::int32_t>(states_.size());
  const Step nearness = state.is_final ? -1 : state.distance;
  const Entry entry = most == forever ? Entry{estimate, state.conflicts, nearness, number}
                                      : Entry{state.conflicts, estimate, nearness, number};
  if (!state.is_final) {
    const auto when = static_cast<std::uint64_t>(std::min(state.step, settled_));
    const auto [known, is_new] = best_.try_emplace(when << 32 | state.place, entry);
    if (!is_new && known->second < entry) return;
    known->second = entry;
  }
  states_.push_back(state);
  open_.push_back(entry);
  std::ranges::push_heap(open_, std::greater());
}

bool ConstrainedSearch::is_allowed(Place from, Place to, Step step) const {
  using Kind = Constraint::Kind;
  const auto forbids = [&](const Constraint& rule) {
    if (rule.place != to) return false;
    if (rule.kind == Kind::never_again) return step >= rule.step;
    return step == rule.step && (rule.kind == Kind::not_at || rule.from == from);
  };
  return problem_.allows(robot_, from, to, step) && std::ranges::none_of(constraints_, forbids);
}

Path ConstrainedSearch::path_to(std::uint32_t last) const {
  Path path(static_cast<std::size_t>(states_[last].step) + 1);
  for (auto place = path.rbegin(); place != path.rend(); ++place) {
    *place = states_[last].place;
    last = states_[last].parent;
  }
  return path;
}

}  // namespace mapf
