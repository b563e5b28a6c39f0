// Measures how slowly each agent's speed follows its command, so that the brakes act in time.
#pragma once

#include <paddock/sdk.hpp>

namespace crowd {

using namespace paddock;

class Lag {
 public:
  /// Only a model with more state than a pose can remember its speed.
  static bool is_possible(const Layout& layout) {
    return layout.state_size > 3 && layout.command[0] == Axis::forward &&
           layout.command[1] != Axis::leftward;
  }

  void build(Setup& setup) {
    if (is_possible(setup.layout())) lag_ = setup.state<double>("lag", slots);
  }

  /// Call it once a step, before the batch decides.
  void observe(const Agents& agents) const {
    for (std::size_t i = 0; lag_ && i < agents.size; ++i) {
      const std::span<double> own = lag_[i];
      const Vec2 velocity{agents.vx[i], agents.vy[i]}, heading{agents.cos[i], agents.sin[i]};
      const double speed = std::copysign(length(velocity), dot(velocity, heading));
      const double asked = agents.last_command[0][i] - own[last_speed],
                   gained = speed - own[last_speed];
      constexpr double least_telling = 0.05;  // m/s
      if (std::abs(asked) > least_telling && gained * asked > 0)
        own[time_constant] = asked / gained > 1.001 ? (asked / gained - 1) * agents.dt : 0;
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
