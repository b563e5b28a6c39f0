// Chooses the planner and the margins that suit a robot, and asks for a path.
#pragma once

#include "route.hpp"

namespace navigation {

struct PathRequest {
  const World* world;  // as the robot believes it to be
  const Footprint& footprint;
  Pose start, goal;       // the goal's theta is NaN if any will do
  bool needs_heading;     // if not, the goal's theta is only a wish
  double goal_threshold;  // m
  Filter filter;
  Mobility mobility;
  std::uint64_t seed;
  bool shuns_reverse = false;  // as it can't see behind itself
  bool can_wait = false;       // what is in its way may move off
  double vicinity = 0;         // m from a blocked goal to which it may go meanwhile
  bool is_stuck = false;       // the usual planner's path has not worked
};

struct PathResult {
  std::vector<Pose> poses;  // none if there is no path
  bool is_goal_blocked = false;
};

class PathFinder {
 public:
  Setting planner_choice;
  std::optional<double> margin;

  static constexpr std::array params{
      param<&PathFinder::planner_choice>("planner",
                                         "The global planner; by default costmap, or hybrid_astar "
                                         "for cars and tight places, or jps with 'avoid'"),
      param<&PathFinder::margin>("margin",
                                 "Clearance that paths keep from obstacles if possible; by default "
                                 "0.15, but costmap uses its costs instead")
          .in("m")
          .at_least(0)};

  /// With `is_for_avoider`, the path only guides another behavior.
  void build(Setup& setup, bool is_for_avoider);
  /// It comes after the behavior's other helpers, whose order is that of saved states.
  void build_fallback(Setup& setup);
  /// A stranger's planner may be for one thread only.
  bool is_for_any_thread() const { return !planner_choice; }

  PathResult find(PathRequest request) const;

 private:
  std::vector<Pose> find_with(const Planner& planner, const PathRequest& request,
                              std::span<const double> margins) const;
  std::vector<Pose> find_by_moves(const Planner& planner, PathRequest request) const;

  const Planner* usual_ = nullptr;
  // Both are null if the user chose a planner. A search by moves takes long to fail, so the second
  // gives up soon; it is for a robot that can try again later.
  const Planner *thorough_ = nullptr, *hasty_ = nullptr;
  bool is_for_avoider_ = false;
};

}  // namespace navigation
