// Driving a leg with a robot's own kinematics and limits.
#pragma once

#include "../../planners/common/mobility.hpp"
#include "robot.hpp"

namespace traffic {

/// What a robot's limits let it do.
struct Abilities {
  /// The step time, and the least, the most and the acceleration of each component.
  using Limits = std::array<double, 1 + 3 * planning::most_axes>;

  Pace pace;
  double lag = 0;  // s
};

/// It throws if the robot can neither turn on the spot nor slide.
Abilities measure_abilities(const planning::Base& base, double reach, double dt);

/// Whether its commands are a speed and a turn rate. All others are steered by a velocity.
inline bool is_wheeled(const Layout& layout) {
  return layout.axis(0) == Axis::forward && layout.axis(1) == Axis::turn_rate;
}

/// Fills the command of robot i. `gap` is the room between robots, in m.
void drive_wheeled(const Agents& agents, std::size_t i, const Robot& robot, double lag, double gap);

/// The velocity that robot i is to be steered by.
Vec2 sliding_velocity(const Agents& agents, std::size_t i, const Robot& robot, double lag,
                      double gap);
/// After steering: slows it as a whole to within its limits, and turns it if it must and can.
void finish_sliding(const Agents& agents, std::size_t i, const Robot& robot, const Layout& layout);

}  // namespace traffic
