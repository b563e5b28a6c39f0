// Large-neighbourhood search (Li et al., 2021): a few robots that hinder each other are planned
// again, one after another, and their new paths are kept unless they cost more.
#pragma once

#include "sipp.hpp"

namespace mapf {

class Lns {
 public:
  Lns(const Problem& problem, const Distances& distances, Plan plan, std::uint64_t seed);

  void improve_once();
  const Plan& plan() const { return plan_; }
  std::int64_t cost() const { return cost_; }
  std::int64_t work() const { return sipp_.work() + work_; }

 private:
  /// A size of neighbourhood, and what it has lately gained for its work.
  struct Arm {
    std::size_t size;
    double gain = 1, work = 1;
  };

  Step delay_of(Robot robot) const { return cost_of(plan_[robot]) - distances_.from_start(robot); }
  Arm& choose_arm();
  Robot choose_delayed_robot();
  void choose_group(std::size_t size);
  void add_blockers_of(Robot robot, std::size_t size);
  void add_to_group(Robot robot);
  void replan_group();

  const Distances& distances_;
  Plan plan_, new_paths_;
  Timetable timetable_;
  Sipp sipp_;
  Random random_;
  std::array<Arm, 5> arms_{{{1}, {2}, {4}, {8}, {16}}};
  std::vector<Robot> group_;
  std::int64_t cost_, work_ = 0;
};

}  // namespace mapf
