#include "lns.hpp"

namespace mapf {

Lns::Lns(const Problem& problem, const Distances& distances, Plan plan, std::uint64_t seed)
    : distances_(distances),
      plan_(std::move(plan)),
      timetable_(problem),
      sipp_(problem, distances, timetable_),
      random_(seed),
      cost_(sum_of_costs(plan_)) {
  for (Robot robot = 0; robot < plan_.size(); ++robot) timetable_.add(robot, plan_[robot]);
}

void Lns::improve_once() {
  Arm& arm = choose_arm();
  const std::int64_t cost_before = cost_, work_before = work();
  choose_group(arm.size);
  replan_group();
  constexpr double memory = 0.99;  // the share of the past that counts after each try
  arm.gain = memory * arm.gain + static_cast<double>(cost_before - cost_);
  arm.work = memory * arm.work + static_cast<double>(work() - work_before);
}

Lns::Arm& Lns::choose_arm() {
  constexpr std::size_t exploring_odds = 10;
  if (draw_below(random_, exploring_odds) == 0) return arms_[draw_below(random_, arms_.size())];
  return *std::ranges::max_element(arms_, {}, [](const Arm& arm) { return arm.gain / arm.work; });
}

/// The more delayed of two, or of more while none is delayed at all.
Robot Lns::choose_delayed_robot() {
  constexpr int most_draws = 100;
  Robot chosen = draw_below(random_, plan_.size());
  for (int draw = 1; draw < most_draws; ++draw) {
    const Robot robot = draw_below(random_, plan_.size());
    if (delay_of(robot) > delay_of(chosen)) chosen = robot;
    if (delay_of(chosen) > 0) break;
  }
  return chosen;
}

void Lns::choose_group(std::size_t size) {
  constexpr int most_walks = 10;
  group_.assign(1, choose_delayed_robot());
  for (int walk = 0; walk < most_walks && group_.size() < size; ++walk)
    add_blockers_of(group_[draw_below(random_, group_.size())], size);
  if (group_.size() == 1 && size > 1) add_to_group(draw_below(random_, plan_.size()));
}

/// Walks from some point of its path along a quicker one, and takes those that it meets.
void Lns::add_blockers_of(Robot robot, std::size_t size) {
  const Path& path = plan_[robot];
  const auto at_goal = timetable_.stays_at(path.back());
  // Whoever passes its goal just before it settles there has kept it waiting.
  constexpr Step just_before = 5;
  for (std::size_t k = at_goal.size() - 1; k > 0 && group_.size() < size; --k) {
    const Timetable::Stay& stay = at_goal[k - 1];
    if (stay.last < std::max(distances_.from_start(robot), cost_of(path) - just_before)) break;
    add_to_group(stay.robot);
  }

  const bool is_from_start = draw_below(random_, 2) == 0;
  Step step = is_from_start ? 0 : static_cast<Step>(draw_below(random_, path.size()));
  Step distance = distances_.from_start(robot);
  for (Step k = 0; k < step; ++k)
    distance += distances_.change(robot, place_at(path, k), place_at(path, k + 1));
  for (Place here = place_at(path, step); distance > 0 && group_.size() < size; ++step) {
    if (step + distance >= cost_of(path)) return;
    const Place next = distances_.step_nearer(robot, here, random_);
    --distance;
    ++work_;
    if (const Timetable::Stay* const stay = timetable_.stay_at(next, step + 1))
      add_to_group(stay->robot);
    else if (const Timetable::Stay* const before = timetable_.stay_at(next, step))
      add_to_group(before->next == here ? before->robot : no_robot);
    here = next;
  }
}

void Lns::add_to_group(Robot robot) {
  if (robot != no_robot && std::ranges::find(group_, robot) == group_.end())
    group_.push_back(robot);
}

void Lns::replan_group() {
  if (draw_below(random_, 2) == 0) shuffle(group_, random_);  // else the delayed one goes first
  Step slack = 0;  // by how much the new paths may still exceed the lone ones
  for (const Robot robot : group_) {
    slack += delay_of(robot);
    timetable_.remove(plan_[robot]);
    work_ += cost_of(plan_[robot]) + 1;
  }
  new_paths_.resize(std::max(new_paths_.size(), group_.size()));
  std::size_t planned = 0;
  for (; planned < group_.size(); ++planned) {
    const Robot robot = group_[planned];
    Path& path = new_paths_[planned];
    if (!sipp_.find(robot, distances_.from_start(robot) + slack, random_, path)) break;
    slack -= cost_of(path) - distances_.from_start(robot);
    timetable_.add(robot, path);
  }

  if (planned == group_.size()) {
    for (std::size_t k = 0; k < planned; ++k) plan_[group_[k]].swap(new_paths_[k]);
    cost_ -= slack;
    return;
  }
  for (std::size_t k = 0; k < planned; ++k) timetable_.remove(new_paths_[k]);
  for (const Robot robot : group_) timetable_.add(robot, plan_[robot]);
}

}  // namespace mapf
