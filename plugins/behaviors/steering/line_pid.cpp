// A PID controller on the error that a line bar reports.
#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

struct LinePid {
  double base_speed = 0.3, kp = 4, ki = 0.05, kd = 0.05, integral_limit = 1;
  Input<double> error;
  Channel<double> memory;     // the error's integral, and its last value
  std::size_t turn_axis = 0;  // 0 if the model has none

  static constexpr std::array params{
      param<&LinePid::base_speed>("base_speed", "Forward speed").in("m/s").at_least(0),
      param<&LinePid::kp>("kp", "Proportional gain: the turn rate for a line error of 1")
          .in("rad/s")
          .at_least(0),
      param<&LinePid::ki>("ki", "Integral gain on the line error").at_least(0),
      param<&LinePid::kd>("kd", "Derivative gain on the line error").at_least(0),
      param<&LinePid::integral_limit>("integral_limit", "Limit on the integral of the line error")
          .in("s")
          .at_least(0)};

  void build(Setup& setup) {
    error = setup.input<double>("line_error");
    memory = setup.state<double>("line_pid", 2);
    const auto& axes = setup.layout().command;
    if (axes[0] == Axis::forward) {
      for (std::size_t k = 1; k < axes.size(); ++k) {
        if (axes[k] == Axis::turn_rate) turn_axis = k;
      }
    }
    if (turn_axis == 0 && !setup.can_steer())
      throw Error("it needs a forward speed and a turn rate, or a command_for hook", "name");
  }

  void decide(const Agents& agents) const {
    const std::span<double> vx = agents.world.scratch<double>(agents.size);
    const std::span<double> vy = agents.world.scratch<double>(agents.size);
    for (std::size_t i = 0; i < agents.size; ++i) {
      double& integral = memory.of(agents)[i][0];
      double& previous = memory.of(agents)[i][1];
      const double now = error.of(agents, i)[0];
      integral = std::clamp(integral + now * agents.dt, -integral_limit, integral_limit);
      const double turn_rate = kp * now + ki * integral + kd * (now - previous) / agents.dt;
      previous = now;
      // Any other model is asked to go where that turn would soon point it.
      constexpr double look_ahead = 0.1;  // s
      const Vec2 wanted =
          base_speed * direction(agents.theta[i] + std::atan(look_ahead * turn_rate));
      vx[i] = wanted.x;
      vy[i] = wanted.y;
      agents.command[turn_axis][i] = turn_rate;
      agents.command[0][i] = base_speed;
    }
    if (turn_axis == 0) agents.steer(vx, vy);
  }
};

}  // namespace

PADDOCK_EXPORT(behavior<LinePid>(
    "line_pid", "Follows a line on the floor with a line_bar sensor and a PID controller"))
