#include "wheeled.hpp"

namespace {

using namespace paddock;

struct Diff {
  WheelNoise noise;

  static constexpr std::array params{include<&Diff::noise>()};
  static constexpr Layout layout{.command = {Axis::forward, Axis::turn_rate}};

  void move(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      const auto [speed, turn_rate] = noise.command(drive, i);
      drive.x[i] += speed * drive.cos[i] * drive.dt;
      drive.y[i] += speed * drive.sin[i] * drive.dt;
      drive.theta[i] = wrap_angle(drive.theta[i] + turn_rate * drive.dt);
    }
  }

  void velocity(const Drive& drive) const { roll(drive); }

  /// Turns to face the velocity within a step, and drives at the part of it that lies ahead.
  void command_for(const Steering& steering) const {
    const Agents& agents = steering.agents;
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Vec2 wanted = steering.in_body_frame(i);
      agents.command[0][i] = std::max(wanted.x, 0.0);
      agents.command[1][i] = wanted == Vec2{} ? 0 : std::atan2(wanted.y, wanted.x) / agents.dt;
    }
  }
};

}  // namespace

PADDOCK_EXPORT(kinematics<Diff>("diff", "Differential drive: speed and turn rate"))
