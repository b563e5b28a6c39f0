// When one robot plans, plans again, recovers and gives up: the part that Nav2's behavior tree
// plays.
#pragma once

#include "path_finder.hpp"
#include "senses.hpp"
#include "trip.hpp"

namespace navigation {

/// For one robot and one step.
class Supervisor {
 public:
  struct Context {
    const Agents& agents;
    const PathFinder& finder;
    double patience;             // s
    std::uint64_t walls_digest;  // of the true map
  };

  /// `filter` leaves out the robot and what it is to ignore.
  Supervisor(const Context& context, std::size_t i, const Belief& belief, Trip& trip,
             Filter filter);

  /// For a robot that has nowhere to go.
  void drop_goal();
  /// Keeps the trip's route fit for a local planner. The trip's obstacles must be up to date.
  void update(Pose goal, double horizon);
  /// The same for an avoidance behavior, which gets the point that this gives, `lookahead` metres
  /// along the path. It gives nothing while the robot has to wait.
  std::optional<Vec2> aim_for_avoider(Pose goal, double lookahead);

 private:
  struct PathCheck {
    double least_gap = infinity;  // m to what stands
    bool has_mover_on_it = false;
  };

  /// The time up to now is not to count as time without progress.
  void restart_progress_timers();
  /// Gives whether the goal is a new one.
  bool take_goal(Pose goal);
  void note_motion(double stride);
  /// Keeps the old path if it finds none round what can move.
  void plan(bool round_movers);
  PathResult find_path(bool round_movers) const;
  void take_path(std::vector<Pose> poses);
  void retry_without_path();
  void recover();
  void check_path(double horizon);
  PathCheck look_along_path(double horizon) const;
  void give_up(Failure why);
  /// Of all that a plan depends on, apart from what moves: the robot's position and its map.
  std::uint64_t knowledge_digest() const;
  /// Whether a plan might now come out otherwise than the last one.
  bool has_news() const;
  /// Whether it is a cell of the sensed map, which plans go round even if it may move.
  bool is_map_cell(const Obstacle& obstacle) const;

  const Context& context_;
  std::size_t row_;
  const Belief& belief_;
  Trip& trip_;
  Filter filter_;
  Footprint footprint_;
  double now_;
  bool is_for_avoider_ = false;
};

}  // namespace navigation
