#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

/// What an object with a finite `mass` and no `kinematics` gets.
struct Passive {
  static constexpr Layout layout{.command = {Axis::other, Axis::other, Axis::turn_rate},
                                 .driven = false};

  void move(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      drive.x[i] += drive.command[0][i] * drive.dt;
      drive.y[i] += drive.command[1][i] * drive.dt;
      drive.theta[i] += drive.command[2][i] * drive.dt;
    }
  }

  void velocity(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      drive.vx[i] = drive.command[0][i];
      drive.vy[i] = drive.command[1][i];
    }
  }
};

}  // namespace

PADDOCK_EXPORT(kinematics<Passive>(
                   "passive",
                   "A body without a drive, which keeps its velocity and spin in the world frame")
                   .also_named("default"))
