#include <algorithm>
#include <bit>

#include "wheeled.hpp"

namespace {

using namespace paddock;

struct Diff {
  WheelNoise noise;

  static constexpr std::array params{include<&Diff::noise>()};
  static constexpr Layout layout{.command = {Axis::forward, Axis::turn_rate}};

  void move(const Drive& drive) const {
    if (drive.is_rollout) return move_many(drive);
    for (std::size_t i = 0; i < drive.size; ++i) {
      const auto [speed, turn_rate] = noise.command(drive, i);
      drive.x[i] += speed * drive.cos[i] * drive.dt;
      drive.y[i] += speed * drive.sin[i] * drive.dt;
      drive.theta[i] = wrap_angle(drive.theta[i] + turn_rate * drive.dt);
    }
  }

  /// The same without noise, in loops that the compiler turns into vector code.
  static void move_many(const Drive& drive) {
    const double *const speed = drive.command[0].data(), *const turn_rate = drive.command[1].data();
    const double dt = drive.dt;
    for (std::size_t i = 0; i < drive.size; ++i) drive.x[i] += speed[i] * drive.cos[i] * dt;
    for (std::size_t i = 0; i < drive.size; ++i) drive.y[i] += speed[i] * drive.sin[i] * dt;
    constexpr double below_pi = 3.14159;
    std::int64_t signs = 0;  // negative if any angle may need wrapping
    for (std::size_t i = 0; i < drive.size; ++i) {
      drive.theta[i] += turn_rate[i] * dt;
      signs |= std::bit_cast<std::int64_t>(below_pi - std::abs(drive.theta[i]));
    }
    if (signs < 0) std::ranges::transform(drive.theta, drive.theta.begin(), wrap_angle);
    else
      for (double& theta : drive.theta) theta = (theta + pi) - pi;  // rounded as wrap_angle does
  }

  void velocity(const Drive& drive) const { roll(drive); }

  void command_for(const Steering& steering) const { face_and_drive(steering); }
};

}  // namespace

PADDOCK_EXPORT(kinematics<Diff>("diff", "Differential drive; the command is speed and turn rate"))
