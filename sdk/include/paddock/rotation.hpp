// Opt-in: rotations in three dimensions, to and from angles.
#pragma once

#include <algorithm>

#include "paddock/space.hpp"

namespace paddock {

/// Returns the rotation by `angle` rad about `axis`, which must have unit length.
inline Quaternion about(Vec3 axis, double angle) {
  const Vec3 part = std::sin(angle / 2) * axis;
  return {std::cos(angle / 2), part.x, part.y, part.z};
}

inline Quaternion normalized(Quaternion q) {
  const double size = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return {q.w / size, q.x / size, q.y / size, q.z / size};
}

/// Returns the rotation Rz(yaw) Ry(pitch) Rx(roll), as in ROS, URDF and SDF. Angles are in rad.
inline Quaternion from_rpy(double roll, double pitch, double yaw) {
  return about({0, 0, 1}, yaw) * about({0, 1, 0}, pitch) * about({1, 0, 0}, roll);
}
inline Quaternion from_rpy(std::array<double, 3> rpy) { return from_rpy(rpy[0], rpy[1], rpy[2]); }

/// Returns the direction of the rotated x axis as seen from above, in rad.
inline double yaw_of(Quaternion q) {
  const Vec3 ahead = q.turn({1, 0, 0});
  return std::atan2(ahead.y, ahead.x);
}

inline std::array<double, 3> to_rpy(Quaternion q) {
  const Vec3 ahead = q.turn({1, 0, 0});
  const double roll = std::atan2(q.turn({0, 1, 0}).z, q.turn({0, 0, 1}).z);
  return {roll, std::asin(std::clamp(-ahead.z, -1.0, 1.0)), yaw_of(q)};
}

/// Returns the rotation's axis times its angle in rad. The angle is at most pi.
inline Vec3 rotation_vector(Quaternion q) {
  const Vec3 part{q.x, q.y, q.z};
  const double sine = length3(part);
  if (sine == 0) return {};
  const double angle = 2 * std::atan2(sine, std::abs(q.w));
  return std::copysign(angle / sine, q.w) * part;
}

inline Quaternion from_rotation_vector(Vec3 vector) {
  const double angle = length3(vector);
  return angle == 0 ? Quaternion{} : about(1 / angle * vector, angle);
}

/// Returns the smallest rotation that turns the z axis toward `way`.
inline Quaternion z_toward(Vec3 way) {
  const double across = std::hypot(way.x, way.y);
  const Vec3 axis = across == 0 ? Vec3{1, 0, 0} : Vec3{-way.y / across, way.x / across, 0};
  return about(axis, std::atan2(across, way.z));
}

/// Returns a pose as channels hold it: x, y and z, and then the quaternion's w, x, y and z.
constexpr std::array<double, 7> to_numbers(const Pose3& pose) {
  const auto [p, q] = pose;
  return {p.x, p.y, p.z, q.w, q.x, q.y, q.z};
}
constexpr Pose3 to_pose(std::span<const double> numbers) {
  return {{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5], numbers[6]}};
}

}  // namespace paddock
