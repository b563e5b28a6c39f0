// Opt-in: the data that the parts of a navigation stack pass to each other.
//
// A local planner is a behavior that `navigate` names with `local:`. `Agents::paths` gives it the
// stretch of path to drive now, and `Agents::guidance` gives it what the robot knows. The stretch
// begins beside the robot, and its poses are a few centimetres to a few decimetres apart. A stretch
// is all forward, all in reverse, or a turn on the spot. An empty stretch means that the robot
// should stand still.
#pragma once

#include "paddock/geometry.hpp"

namespace paddock {

/// How a robot can move, as measured by rollouts of its kinematics model.
struct Mobility {
  enum class Turning : std::uint8_t {
    on_the_spot,
    on_arcs,       ///< It turns only while it drives, like a car.
    with_its_way,  ///< It instantly faces the direction in which it moves.
    never
  };

  Turning turning = Turning::on_the_spot;
  bool slides = false;             ///< True if the robot can move sideways.
  double turning_radius = 0;       ///< The radius of its tightest arc, in m.
  double speed = 1;                ///< Its top speed, in m/s.
  double reverse_speed = 1;        ///< Its top speed in reverse, in m/s; 0 if it can't reverse.
  double turn_rate = 1;            ///< Its highest turn rate, in rad/s.
  double deceleration = infinity;  ///< The hardest braking that its limits allow, in m/s^2.
  /// The time in s that it needs to go from driving straight to its sharpest turn.
  double turning_time = 0;
  double lag = 0;  ///< The time constant with which its speed follows a command, in s.
  /// If above 0, the robot jumps this many metres in each step, however short the step is.
  double stride = 0;
  /// True if a constant steering command makes the robot turn more and more sharply.
  bool steers_by_rate = false;
};

/// A disc or an edge, made of all points within `radius` m of the segment from `a` to `b`.
struct Obstacle {
  Vec2 a, b;
  double radius = 0;
  Vec2 velocity;
  bool can_move = false;
};

/// What one robot's local planner knows. If the robot's pose is an estimate, the path and the
/// obstacles are shifted, so that they lie relative to the true pose as they do relative to the
/// estimate.
struct Guidance {
  /// The obstacles that the robot knows of, as far as the stretch of path reaches.
  std::span<const Obstacle> obstacles;
  Mobility mobility;         ///< How the robot can move, including any speed limit from `navigate`.
  bool stops_at_end = true;  ///< If false, the path continues beyond this stretch.
};

/// The service of a system, such as `map_saver`, that stores the maps which robots have built.
class MapKeeper {
 public:
  static constexpr std::string_view service_name = "paddock.map_keeper";

  /// Stores a map with square cells. A behavior calls this from `shutdown`, once for each map.
  virtual void keep(const Grid& map) noexcept = 0;

 protected:
  ~MapKeeper() = default;
};

}  // namespace paddock
