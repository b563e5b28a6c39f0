// Paths that may conflict, by the places that they pass.
#pragma once

#include "problem.hpp"

namespace mapf {

class PathIndex {
 public:
  PathIndex(std::size_t places, Robot robots) : passes_(places), paths_(robots) {}

  /// It refers to the path, in place of the robot's earlier one.
  void set(Robot robot, const Path& path);
  const Path& path_of(Robot robot) const { return *paths_[robot]; }
  Step makespan() const;

  /// Calls `visit(other)` for each that is at the place in this step.
  template <class Visitor>
  void visit_at(Place place, Step step, const Visitor& visit) const {
    for (const Pass& pass : passes_[place]) {
      if (pass.when.first <= step && step <= pass.when.last) visit(pass.robot);
    }
  }
  /// The others that the robot meets or swaps with, if it arrives at `to` in this step.
  int conflicts_of_move(Robot robot, Place from, Place to, Step step) const;
  /// The others that come to its goal after it has settled there in this step.
  int conflicts_at_rest(Robot robot, Place goal, Step step) const;
  int conflicts_of_path(Robot robot, const Path& path) const;

 private:
  struct Pass {
    Interval when;
    Robot robot;
  };

  std::vector<std::vector<Pass>> passes_;
  std::vector<const Path*> paths_;
};

}  // namespace mapf
