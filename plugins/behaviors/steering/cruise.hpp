// What behaviors that think in world velocities share.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace steering {

using namespace paddock;

class Cruise {
 public:
  std::optional<double> speed;

  static constexpr std::array params{
      param<&Cruise::speed>(
          "speed", "Cruising speed; by default the top forward speed, or 1 if there is none")
          .in("m/s")
          .above(0)};

  void build(Setup& setup) {
    if (!setup.can_steer())
      throw Error("it can't drive this kinematics model, which has no command_for hook", "name");
    layout_ = setup.layout();
  }

  double top_speed(const Agents& agents, std::size_t i) const {
    constexpr double default_speed = 1;  // m/s
    if (speed) return *speed;
    const bool has_limit = layout_.command[0] == Axis::forward && agents.vel_max[0][i] < infinity;
    return has_limit ? agents.vel_max[0][i] : default_speed;
  }

  /// Drives each object at `velocity_of(i)`, up to the top speed.
  template <class Velocity>
  void drive(const Agents& agents, const Velocity& velocity_of) const {
    const std::span<double> vx = agents.world.scratch<double>(agents.size);
    const std::span<double> vy = agents.world.scratch<double>(agents.size);
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Vec2 wanted = velocity_of(i);
      const double most = top_speed(agents, i);
      const double scale = length(wanted) > most ? most / length(wanted) : 1;
      vx[i] = scale * wanted.x;
      vy[i] = scale * wanted.y;
    }
    agents.steer(vx, vy);
  }

  /// Lowers a speed at which one step would carry the object over its goal and out the far side.
  static double without_overshoot(const Agents& agents, std::size_t i, double wanted_speed) {
    const double distance = length(way_to_goal(agents, i));
    return std::min(wanted_speed, (distance + agents.goal_threshold[i] / 2) / agents.dt);
  }

  /// Zero without a goal, or at it.
  static Vec2 way_to_goal(const Agents& agents, std::size_t i) {
    const Vec2 way{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
    return length(way) >= agents.goal_threshold[i] ? way : Vec2{};
  }

 private:
  Layout layout_;
};

inline Vec2 unit(Vec2 way) { return length(way) > 0 ? 1 / length(way) * way : Vec2{}; }

}  // namespace steering
