#include <paddock/sdk.hpp>

struct MyPlugin {
  double speed = 0.5;

  static constexpr std::array params{
      paddock::param<&MyPlugin::speed>("speed", "Speed on the way").in("m/s").between(0, 5)};

  // Element i of every span belongs to the same agent.
  void decide(const paddock::Agents& agents) const {
    const std::span<double> vx = agents.world.scratch<double>(agents.size);
    const std::span<double> vy = agents.world.scratch<double>(agents.size);
    for (std::size_t i = 0; i < agents.size; ++i) {
      const paddock::Vec2 way{agents.goal_x[i] - agents.x[i], agents.goal_y[i] - agents.y[i]};
      const bool away = length(way) > agents.goal_threshold[i];  // false without a goal
      vx[i] = away ? speed * way.x / length(way) : 0;
      vy[i] = away ? speed * way.y / length(way) : 0;
    }
    agents.steer(vx, vy);  // the kinematics model turns velocities into its own commands
  }
};

PADDOCK_EXPORT(paddock::behavior<MyPlugin>("my.plugin", "Cruises to the goal"))
