// Measures how slowly each agent's speed follows its command, so that the brakes act in time.
#pragma once

#include <paddock/sdk.hpp>

namespace crowd {

using namespace paddock;

class Lag {
 public:
  /// Only a model with more state than a pose can remember its speed.
  static bool is_possible(const Layout& layout) {
    constexpr std::size_t pose_size = 3;
    return layout.state_size > pose_size && layout.command[0] == Axis::forward &&
           layout.command[1] != Axis::leftward;
  }

  void build(Setup& setup) {
    if (is_possible(setup.layout())) lag_ = setup.state<double>("lag", slots);
  }

  /// Call it once a step, before the batch decides.
  void observe(const Agents& agents) const {
    if (!lag_) return;
    constexpr double least_change = 0.05;  // m/s; a smaller request tells too little
    constexpr double least_ratio = 1.001;  // a drive that falls short by less has no lag
    for (std::size_t i = 0; i < agents.size; ++i) {
      const std::span<double> own = lag_[i];
      const Vec2 velocity{agents.vx[i], agents.vy[i]}, heading{agents.cos[i], agents.sin[i]};
      const double speed = std::copysign(length(velocity), dot(velocity, heading));
      const double asked = agents.last_command[0][i] - own[last_speed];
      const double gained = speed - own[last_speed];
      if (std::abs(asked) > least_change && gained * asked > 0) {
        // A first-order lag gains dt / (dt + time_constant) of what is asked in one step.
        const double ratio = asked / gained;
        own[time_constant] = ratio > least_ratio ? (ratio - 1) * agents.dt : 0;
      }
      own[last_speed] = speed;
    }
  }

  /// How far the agent would go on with a command of zero, in m.
  double coasting(std::size_t i) const {
    return lag_ ? std::abs(lag_[i][last_speed]) * lag_[i][time_constant] : 0;
  }

 private:
  enum Slot : std::uint8_t { last_speed, time_constant, slots };

  Channel<double> lag_;
};

}  // namespace crowd
