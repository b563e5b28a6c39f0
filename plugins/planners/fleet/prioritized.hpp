// Prioritized planning: each robot in turn takes its quickest path among those before it. Where
// there is room, that comes close to the lower bound.
#pragma once

#include <deque>

#include "sipp.hpp"

namespace mapf {

class PrioritizedPlanning {
 public:
  PrioritizedPlanning(const Problem& problem, const Distances& distances,
                      std::span<const Robot> order, std::uint64_t seed);

  /// Plans for the next robot. If that finds no way, it goes before those that are in its way.
  void plan_one();
  bool is_done() const { return waiting_.empty(); }
  /// Whether so many have found no way that it is unlikely to end.
  bool is_hopeless() const { return setbacks_ > 10 + turns_ / 4; }
  double share_done() const {
    return 1 - static_cast<double>(waiting_.size()) / static_cast<double>(plan_.size());
  }
  const Plan& plan() const { return plan_; }

 private:
  void clear_way_of(Robot robot);

  const Problem& problem_;
  const Distances& distances_;
  Plan plan_;
  Timetable timetable_;
  Sipp sipp_;
  Random random_;
  std::deque<Robot> waiting_;
  std::size_t turns_ = 0, setbacks_ = 0;
};

}  // namespace mapf
