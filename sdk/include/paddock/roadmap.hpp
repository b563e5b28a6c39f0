// Opt-in: a fleet's problem on a graph, as multi-agent path finding states it.
//
// In one step, which takes a second, each robot waits or moves to a neighbouring place. No two
// share a place or swap places, but one may enter a place as another leaves it.
#pragma once

#include <algorithm>

#include "paddock/planning.hpp"

namespace paddock {

/// The number of a place on a roadmap.
using Place = std::uint32_t;
/// The places that are one move away. Moves work in both directions. Unused entries hold the place
/// itself.
using Neighbors = std::array<Place, 4>;

/// A graph with the robots' starts and goals, for `FleetProblem::roadmap`.
struct RoadmapProblem {
  std::span<const Vec2> positions;       ///< The position of each place, in m.
  std::span<const Neighbors> neighbors;  ///< The neighbours of each place.
  std::span<const Place> starts, goals;  ///< The start and the goal of each robot.
  /// Whether robots that fill a cycle of places may all move round it in one step.
  bool allows_rotations = true;
  /// If this is set, a planner may pass it a lower bound: the sum of the moves that each robot
  /// would need if it were alone.
  FunctionRef<void(std::int64_t moves)> tell_lower_bound;

  /// Converts a planned path into the robot's place in each step, from `start_time` until its last
  /// arrival. Throws if the path leaves the roadmap or misses the goal.
  std::vector<Place> places_along(std::span<const TimedPose> path, std::size_t robot,
                                  double start_time) const;
};

inline std::vector<Place> RoadmapProblem::places_along(std::span<const TimedPose> path,
                                                       std::size_t robot, double start_time) const {
  constexpr double tolerance = 1e-6;  // m or s
  constexpr double longest = 1e7;     // s
  const auto refuse = [&](const std::string& what) {
    return Error("the planner's path for robot " + std::to_string(robot) + " " + what);
  };
  if (!path.empty() && !(path.back().time - start_time < longest)) throw refuse("is too long");

  std::vector<Place> places{starts[robot]};
  for (std::size_t k = 1; k < path.size(); ++k) {
    const Vec2 from = path[k - 1].pose.position(), way = path[k].pose.position() - from;
    const double duration = path[k].time - path[k - 1].time;
    while (start_time + static_cast<double>(places.size()) <= path[k].time + tolerance) {
      const double elapsed = start_time + static_cast<double>(places.size()) - path[k - 1].time;
      const Vec2 position = from + std::max(elapsed / duration, 0.0) * way;
      const auto is_there = [&](Place place) {
        const Vec2 offset = positions[place] - position;
        return dot(offset, offset) < tolerance * tolerance;
      };
      const Neighbors& choices = neighbors[places.back()];
      const auto next = std::ranges::find_if(choices, is_there);
      if (next == choices.end() && !is_there(places.back()))
        throw refuse("leaves the roadmap in step " + std::to_string(places.size()));
      places.push_back(next == choices.end() ? places.back() : *next);
    }
  }
  if (places.back() != goals[robot]) throw refuse("doesn't end at its goal");
  while (places.size() > 1 && places[places.size() - 2] == places.back()) places.pop_back();
  return places;
}

}  // namespace paddock
