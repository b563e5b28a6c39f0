// Differential drives whose speed follows the command with a lag.
#include "wheeled.hpp"

namespace {

using namespace paddock;

/// The share of a difference that a first-order lag makes up in a step.
double share_of(double dt, double tau) { return tau > 0 ? -std::expm1(-dt / tau) : 1; }

struct DiffLag {
  double tau_v = 0.5;

  static constexpr std::array params{
      param<&DiffLag::tau_v>("tau_v", "Time constant with which the speed follows the command")
          .in("s")
          .at_least(0)};
  static constexpr Layout layout{.state_size = 4, .command = {Axis::forward, Axis::turn_rate}};

  void move(const Drive& drive) const {
    const double share = share_of(drive.dt, tau_v);
    for (std::size_t i = 0; i < drive.size; ++i) {
      double& speed = drive.extra[0][i];
      speed += share * (drive.command[0][i] - speed);
      drive.x[i] += speed * drive.cos[i] * drive.dt;
      drive.y[i] += speed * drive.sin[i] * drive.dt;
      drive.theta[i] = wrap_angle(drive.theta[i] + drive.command[1][i] * drive.dt);
    }
  }

  static void command_for(const Steering& steering) { face_and_drive(steering); }
};

/// The state ends with its velocity through the water, in the world frame.
struct Boat {
  double tau_v = 0, tau_slip = 0;
  std::array<double, 2> current{};

  static constexpr std::array params{
      param<&Boat::tau_v>("tau_v", "Time constant with which the speed follows the command")
          .in("s")
          .at_least(0),
      param<&Boat::tau_slip>("tau_slip", "Time constant with which the water stops sideways slip")
          .in("s")
          .at_least(0),
      param<&Boat::current>("current", "The water's velocity").in("m/s")};
  static constexpr Layout layout{.state_size = 5, .command = {Axis::forward, Axis::turn_rate}};

  void move(const Drive& drive) const {
    const double ahead = share_of(drive.dt, tau_v), aside = share_of(drive.dt, tau_slip);
    for (std::size_t i = 0; i < drive.size; ++i) {
      const Vec2 heading{drive.cos[i], drive.sin[i]},
          own = unrotate({drive.extra[0][i], drive.extra[1][i]}, heading);
      const Vec2 next =
          rotate({own.x + ahead * (drive.command[0][i] - own.x), own.y - aside * own.y}, heading);
      drive.extra[0][i] = next.x;
      drive.extra[1][i] = next.y;
      drive.x[i] += (next.x + current[0]) * drive.dt;
      drive.y[i] += (next.y + current[1]) * drive.dt;
      drive.theta[i] = wrap_angle(drive.theta[i] + drive.command[1][i] * drive.dt);
    }
  }

  static void command_for(const Steering& steering) { face_and_drive(steering); }
};

}  // namespace

PADDOCK_EXPORT(
    kinematics<DiffLag>("diff_lag", "Differential drive whose speed lags its command"),
    kinematics<Boat>(
        "boat", "A boat with optional lag, slip and current; the command is speed and turn rate"))
