// Places, meshes and cameras in three dimensions. z points up.
#pragma once

#include "paddock/basics.hpp"

namespace paddock {

struct Vec3 {
  double x = 0, y = 0, z = 0;

  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(double k, Vec3 a) { return {k * a.x, k * a.y, k * a.z}; }
  friend constexpr bool operator==(Vec3, Vec3) = default;
};

/// The cross product.
constexpr Vec3 perpendicular(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A rotation, of unit length.
struct Quaternion {
  double w = 1, x = 0, y = 0, z = 0;
};

struct Pose3 {
  Vec3 position;
  Quaternion rotation;

  /// Where a point of the body's own frame lies in the world.
  constexpr Vec3 to_world(Vec3 point) const {
    const Vec3 axis{rotation.x, rotation.y, rotation.z};
    const Vec3 twice = 2 * perpendicular(axis, point);
    return position + point + rotation.w * twice + perpendicular(axis, twice);
  }
};

/// Triangles, each with its corners anticlockwise as seen from outside.
struct TriangleMesh {
  std::span<const std::array<float, 3>> vertices;  ///< m, in the mesh's own frame.
  std::span<const std::array<std::uint32_t, 3>> triangles;
};

/// A mesh that the engine holds, from `Setup::mesh`.
class SharedMesh : public TriangleMesh {
 protected:
  SharedMesh() = default;
  ~SharedMesh() = default;
};

/// A pinhole camera, upright and looking at `target`.
struct Camera3 {
  Vec3 position, target;
  double vertical_angle = pi / 4;  ///< The whole field of view, in rad.
};

}  // namespace paddock
