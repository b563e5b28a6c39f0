// One robot's way to its last goal, as SPL and smoothness need it.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

class TripRecord {
 public:
  /// Call it after each step of a trip, with the distance that the robot has moved by itself, in m.
  /// The record begins anew if the robot `was_teleported` or has got another last goal.
  void follow(const World& world, Index robot, double moved, bool was_teleported);
  /// The robot has arrived for the first time. Later trips count for `turning` alone.
  void close() { is_closed_ = true; }

  bool is_closed() const { return is_closed_; }

  /// The shortest length over the one that it took, and at most 1.
  double efficiency(const World& world, const Planner& planner) const;

  double turning = 0;   // rad by which its direction of travel has changed
  double distance = 0;  // m over which that was measured

 private:
  void measure_turning(Vec2 position);

  std::vector<Vec2> stops_;  // its start and its goals
  Vec2 goal_;                // the one that it had last
  double length_ = 0;        // m
  double radius_ = 0;        // m, of the largest disc that it covers
  bool is_closed_ = false;
  std::optional<Vec2> sample_;  // the last place at which its direction was taken
  Vec2 direction_;
};

}  // namespace paddock::tools
