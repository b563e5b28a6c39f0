// What a future costs, for the planners that sample them: for leaving the reference, and for coming
// near to what stands or moves.
#pragma once

#include "reference.hpp"

namespace planning {

struct CriticWeights {
  double path = 1, heading = 0.3, obstacle = 1;

  static constexpr std::array params{
      param<&CriticWeights::path>(
          "path_weight",
          "Cost per metre between a predicted position and the point of the path for that time")
          .at_least(0),
      param<&CriticWeights::heading>("heading_weight",
                                     "Weight of the cost of facing away from the path's direction")
          .at_least(0),
      param<&CriticWeights::obstacle>("obstacle_weight",
                                      "Weight of the cost of passing close to an obstacle")
          .at_least(0)};
};

/// It lasts as long as the world's scratch memory, and any thread may use it.
struct Critic {
  /// The futures are measured against a drive along the reference at `most_speed` m/s at most.
  Critic(const Task& task, const Reference& reference, const CriticWeights& given,
         std::size_t steps, double step_time, double most_speed);

  /// The mean cost of each future's steps. The rollouts need their `cos` and `sin`.
  void score(const Rollouts& rollouts, std::span<double> costs) const;

  /// What a step costs in which the footprint hits something.
  static constexpr double collision_cost = 100;

  struct Target {
    Vec2 position, heading;
  };

  CriticWeights weights;
  double dt;                   // s
  std::size_t stride;          // it scores every so many steps, which are about 0.1 s apart
  std::span<Target> targets;   // for each step
  std::span<Vec2> probes;      // the centres of discs that together stand for the footprint
  double probe_radius = 0;     // m
  double core_radius = 0;      // m round each centre that the footprint surely covers
  double comfort = 0;          // m of gap from which on an obstacle costs nothing
  double reach;                // m, of the footprint
  Vec2 corner;                 // of the grid of distances
  double spacing = 0;          // m
  Table<float> distances;      // m to what stands
  std::span<Obstacle> movers;  // the most pressing ones

 private:
  void lay_targets(const Task& task, const Reference& reference, double most_speed);
  void place_probes(const Task& task);
  void measure_distances(const Task& task);
  void choose_movers(const Task& task);
};

}  // namespace planning
