#include "prioritized.hpp"

namespace mapf {

PrioritizedPlanning::PrioritizedPlanning(const Problem& problem, const Distances& distances,
                                         std::span<const Robot> order, std::uint64_t seed)
    : problem_(problem),
      distances_(distances),
      plan_(problem.robot_count()),
      timetable_(problem),
      sipp_(problem, distances, timetable_),
      random_(seed),
      waiting_(order.begin(), order.end()) {}

void PrioritizedPlanning::plan_one() {
  const Robot robot = waiting_.front();
  waiting_.pop_front();
  ++turns_;
  if (sipp_.find(robot, forever - 1, random_, plan_[robot])) {
    timetable_.add(robot, plan_[robot]);
    return;
  }
  ++setbacks_;
  clear_way_of(robot);
  waiting_.push_front(robot);
}

/// Takes back the paths of all whom it would meet on a shortest one.
void PrioritizedPlanning::clear_way_of(Robot robot) {
  const auto take_back = [&](const Timetable::Stay* stay) {
    if (stay == nullptr || stay->robot == no_robot) return;
    const Robot other = stay->robot;
    timetable_.remove(plan_[other]);
    waiting_.push_front(other);
    ++setbacks_;
  };
  Place here = problem_.starts[robot];
  for (Step step = 0; here != problem_.goals[robot]; ++step) {
    if (step >= problem_.release_of(robot)) here = distances_.step_nearer(robot, here, random_);
    take_back(timetable_.stay_at(here, step));
    take_back(timetable_.stay_at(here, step + 1));
  }
}

}  // namespace mapf
