#include "cruise.hpp"

namespace steering {
namespace {

struct Waypoints {
  Cruise cruise;
  double gain = 1.5;

  static constexpr std::array params{
      include<&Waypoints::cruise>(),
      param<&Waypoints::gain>("gain", "Speed for each metre before a sharp corner or the end")
          .in("1/s")
          .above(0)};

  void build(Setup& setup) { cruise.build(setup); }

  void decide(const Agents& agents) const {
    cruise.drive(agents, [&](std::size_t i) {
      const Vec2 way = Cruise::way_to_goal(agents, i);
      const std::span<const Pose> later =
          agents.world.waypoints(agents.first_index + static_cast<Index>(i));
      const double straightness =
          later.empty()
              ? 0
              : dot(unit(way),
                    unit(later.back().position() - Vec2{agents.goal_x[i], agents.goal_y[i]}));
      const double through = std::pow(std::max(straightness, 0.0), 4) * cruise.top(agents, i);
      const double speed = through + std::min(gain, 1 / agents.dt) * length(way);
      return Cruise::without_overshoot(agents, i, speed) * unit(way);
    });
  }
};

}  // namespace
}  // namespace steering

PADDOCK_EXPORT(paddock::behavior<steering::Waypoints>(
    "waypoints", "Follows its waypoints, and slows for corners and the end"))
