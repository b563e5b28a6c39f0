#include <paddock/sdk.hpp>
#include <paddock/twist_gains.hpp>

#include "command_limits.hpp"

namespace {

using namespace paddock;

struct Holonomic {
  static constexpr Layout layout{.command = {Axis::other, Axis::other}};

  static void build(Setup& setup) {
    setup.shared<double>(twist_gains::in_world, std::array{1.0, 0.0, 0.0, 0.0, 1.0, 0.0});
  }

  static void move(const Drive& drive) {
    constexpr double least_speed = 1e-9;  // m/s; a slower command has no direction to face
    for (std::size_t i = 0; i < drive.size; ++i) {
      const Vec2 velocity{drive.command[0][i], drive.command[1][i]};
      drive.x[i] += velocity.x * drive.dt;
      drive.y[i] += velocity.y * drive.dt;
      if (length(velocity) > least_speed) drive.theta[i] = std::atan2(velocity.y, velocity.x);
    }
  }

  static void command_for(const Steering& steering) {
    const Agents& agents = steering.agents;
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Vec2 wanted{steering.vx[i], steering.vy[i]};
      agents.command[0][i] = wanted.x;
      agents.command[1][i] = wanted.y;
      scale_into_limits(agents, i, 2);
    }
  }
};

/// The wheels stand at 60, 180 and 300 degrees, and each rolls anticlockwise round the body.
struct ThreeWheels {
  static constexpr double half_root3 = 0.8660254037844386;
  static constexpr std::array<Vec2, 3> rolling{{{-half_root3, 0.5}, {0, -1}, {half_root3, 0.5}}};

  double wheel_radius = 0.05, base_radius = 0.3, turn_gain = 0;

  static constexpr std::array params{
      param<&ThreeWheels::wheel_radius>("wheel_radius", "Radius of each wheel").in("m").above(0),
      param<&ThreeWheels::base_radius>("base_radius",
                                       "Distance from the centre of the base to each wheel")
          .in("m")
          .above(0),
      param<&ThreeWheels::turn_gain>(
          "turn_gain", "Gain with which a behavior turns the robot to face its direction of travel")
          .in("1/s")
          .at_least(0)};
  static constexpr Layout layout{.command = {Axis::other, Axis::other, Axis::other}};

  void build(Setup& setup) const {
    std::vector<double> gains;
    for (const Vec2 way : rolling)
      gains.insert(gains.end(),
                   {way.x / wheel_radius, way.y / wheel_radius, base_radius / wheel_radius});
    setup.shared<double>(twist_gains::in_body, gains);
  }

  void move(const Drive& drive) const {
    for (std::size_t i = 0; i < drive.size; ++i) {
      Vec2 velocity;
      double turn_rate = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        velocity = velocity + 2 * wheel_radius * drive.command[k][i] / 3 * rolling[k];
        turn_rate += wheel_radius * drive.command[k][i] / (3 * base_radius);
      }
      const Vec2 shift = drive.dt * rotate(velocity, {drive.cos[i], drive.sin[i]});
      drive.x[i] += shift.x;
      drive.y[i] += shift.y;
      drive.theta[i] = wrap_angle(drive.theta[i] + turn_rate * drive.dt);
    }
  }

  void command_for(const Steering& steering) const {
    for (std::size_t i = 0; i < steering.agents.size; ++i) {
      const Vec2 wanted = steering.in_body_frame(i);
      const double turn_rate = wanted == Vec2{} ? 0 : turn_gain * std::atan2(wanted.y, wanted.x);
      for (std::size_t k = 0; k < 3; ++k)
        steering.agents.command[k][i] =
            (dot(wanted, rolling[k]) + base_radius * turn_rate) / wheel_radius;
      scale_into_limits(steering.agents, i, 3);
    }
  }
};

}  // namespace

PADDOCK_EXPORT(
    kinematics<Holonomic>(
        "holonomic",
        "Follows a velocity command in the world frame, and faces the way that it moves"),
    kinematics<ThreeWheels>(
        "omni3", "A base on three omni wheels; the command is the wheels' speeds in rad/s"))
