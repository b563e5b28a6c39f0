// Checks and follows the trajectories of the `joints` controller.
#pragma once

#include <paddock/controller_channels.hpp>
#include <string>

namespace controllers {

using Trajectory = paddock::JointTrajectory<double>;

/// What is wrong with a trajectory, or nothing.
inline std::string problem_with(const Trajectory& trajectory) {
  for (std::size_t point = 0; trajectory.has(point); ++point) {
    const auto problem = [&](const char* text) { return "point " + std::to_string(point) + text; };
    const double time = trajectory.time(point);
    if (time < 0 || std::isinf(time)) return problem(" needs a finite time of at least 0");
    if (point > 0 && time <= trajectory.time(point - 1))
      return problem(" must come later than the one before");
    const std::span<const double> positions = trajectory.positions(point);
    for (std::size_t k = 0; k < positions.size(); ++k) {
      if (std::isinf(positions[k]) || std::isinf(trajectory.velocities(point)[k]))
        return problem(" has an infinite number");
      if (std::isnan(positions[k]) != std::isnan(trajectory.positions(0)[k]))
        return problem(" must have positions for the same joints as the first");
    }
  }
  return {};
}

/// The position of joint `k` at a time between the points `next - 1` and `next`.
inline double interpolate(const Trajectory& trajectory, std::size_t next, std::size_t k,
                          double time) {
  const std::size_t last = next - 1;
  const double duration = trajectory.time(next) - trajectory.time(last);
  const double s = (time - trajectory.time(last)) / duration;
  const double from = trajectory.positions(last)[k];
  const double distance = trajectory.positions(next)[k] - from;
  const double line = from + s * distance;

  // A cubic Hermite curve is that line, bent by how far the slopes at its ends differ from it.
  const double first_bend = trajectory.velocities(last)[k] * duration - distance;
  const double second_bend = trajectory.velocities(next)[k] * duration - distance;
  if (std::isnan(first_bend) || std::isnan(second_bend)) return line;
  return line + s * (1 - s) * ((1 - s) * first_bend - s * second_bend);
}

}  // namespace controllers
