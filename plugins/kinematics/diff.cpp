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

  void command_for(const Steering& steering) const { face_and_drive(steering); }
};

}  // namespace

PADDOCK_EXPORT(kinematics<Diff>("diff", "Differential drive: speed and turn rate"))
