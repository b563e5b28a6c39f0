// What the models that roll along their heading share. Noise moves a body, but leaves its stored
// command clean.
#pragma once

#include <paddock/sdk.hpp>

/// For a command of speed and turn: each component's variance grows with both.
struct WheelNoise {
  bool noise = false;
  std::array<double, 4> alpha{0.03, 0, 0, 0.03};

  static constexpr std::array params{
      paddock::param<&WheelNoise::noise>("noise", "Add Gaussian noise to each command"),
      paddock::param<&WheelNoise::alpha>("alpha",
                                         "Noise coefficients; the variances of command [u0, u1] "
                                         "are a0 u0^2 + a1 u1^2 and a2 u0^2 + a3 u1^2")
          .at_least(0)};

  std::array<double, 2> command(const paddock::Drive& drive, std::size_t i) const {
    const double u0 = drive.command[0][i], u1 = drive.command[1][i];
    if (!noise || drive.is_rollout) return {u0, u1};
    paddock::Random random = drive.random(i);
    return {random.normal(u0, std::sqrt(alpha[0] * u0 * u0 + alpha[1] * u1 * u1)),
            random.normal(u1, std::sqrt(alpha[2] * u0 * u0 + alpha[3] * u1 * u1))};
  }
};

/// The world velocity of a body that rolls along its heading.
inline void roll(const paddock::Drive& drive) {
  for (std::size_t i = 0; i < drive.size; ++i) {
    drive.vx[i] = drive.command[0][i] * drive.cos[i];
    drive.vy[i] = drive.command[0][i] * drive.sin[i];
  }
}

/// Turns to face the velocity within a step, and drives at the part of it that lies ahead.
inline void face_and_drive(const paddock::Steering& steering) {
  const paddock::Agents& agents = steering.agents;
  for (std::size_t i = 0; i < agents.size; ++i) {
    const paddock::Vec2 wanted = steering.in_body_frame(i);
    agents.command[0][i] = std::max(wanted.x, 0.0);
    agents.command[1][i] =
        wanted == paddock::Vec2{} ? 0 : std::atan2(wanted.y, wanted.x) / agents.dt;
  }
}
