// Drives straight from one waypoint to the next.
#include "cruise.hpp"

namespace steering {
namespace {

struct Waypoints {
  Cruise cruise;
  double gain = 1.5;

  static constexpr std::array params{
      include<&Waypoints::cruise>(),
      param<&Waypoints::gain>("gain",
                              "Near a sharp corner or the last waypoint, the speed is this gain "
                              "times the remaining distance")
          .in("1/s")
          .above(0)};

  void build(Setup& setup) { cruise.build(setup); }

  void decide(const Agents& agents) const {
    cruise.drive(agents, [&](std::size_t i) {
      const Vec2 way = Cruise::way_to_goal(agents, i);
      const std::span<const Pose> later =
          agents.world.waypoints(agents.first_index + static_cast<Index>(i));
      double cos_corner = 0;  // the last waypoint counts as a sharp corner
      if (!later.empty()) {
        const Vec2 next_leg = later.back().position() - Vec2{agents.goal_x[i], agents.goal_y[i]};
        cos_corner = dot(unit(way), unit(next_leg));
      }
      constexpr int sharpness = 4;  // it takes a corner of 45° at a quarter of its top speed
      const double through =
          std::pow(std::max(cos_corner, 0.0), sharpness) * cruise.top_speed(agents, i);
      const double speed = through + std::min(gain, 1 / agents.dt) * length(way);
      return Cruise::without_overshoot(agents, i, speed) * unit(way);
    });
  }
};

}  // namespace
}  // namespace steering

PADDOCK_EXPORT(paddock::behavior<steering::Waypoints>(
    "waypoints", "Follows its waypoints, and slows for corners and the end"))
