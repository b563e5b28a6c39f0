// Points, poses, meshes and cameras in three dimensions. The z axis points up.
#pragma once

#include "paddock/basics.hpp"

namespace paddock {

/// A point or a vector in three dimensions.
struct Vec3 {
  double x = 0, y = 0, z = 0;

  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(double k, Vec3 a) { return {k * a.x, k * a.y, k * a.z}; }
  friend constexpr bool operator==(Vec3, Vec3) = default;
};

// These functions have their own names, so that `dot({1, 0}, way)` still means two dimensions.
constexpr double dot3(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length3(Vec3 a) { return std::sqrt(dot3(a, a)); }
/// Returns the cross product of `a` and `b`.
constexpr Vec3 perpendicular(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A rotation, as a quaternion of unit length.
struct Quaternion {
  double w = 1, x = 0, y = 0, z = 0;

  constexpr Quaternion inverse() const { return {w, -x, -y, -z}; }
  constexpr Vec3 turn(Vec3 vector) const {
    const Vec3 axis{x, y, z};
    const Vec3 twice = 2 * perpendicular(axis, vector);
    return vector + w * twice + perpendicular(axis, twice);
  }
  /// Combines two rotations. `b` is applied first.
  friend constexpr Quaternion operator*(Quaternion a, Quaternion b) {
    return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
  }
};

/// A position in m and a rotation, in three dimensions.
struct Pose3 {
  Vec3 position;
  Quaternion rotation;

  /// Converts a point from the body frame to the world frame.
  constexpr Vec3 to_world(Vec3 point) const { return position + rotation.turn(point); }
  constexpr Pose3 inverse() const {
    return {rotation.inverse().turn(-1 * position), rotation.inverse()};
  }
  /// Returns the pose of a frame that lies at `inner` within the frame `outer`.
  friend constexpr Pose3 operator*(const Pose3& outer, const Pose3& inner) {
    return {outer.to_world(inner.position), outer.rotation * inner.rotation};
  }
};

/// A point or a direction in single precision, for large arrays.
using Float3 = std::array<float, 3>;

constexpr Vec3 to_vec3(Float3 numbers) { return {numbers[0], numbers[1], numbers[2]}; }
constexpr Float3 to_float3(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// The smallest axis-aligned box that contains some points. It starts empty.
struct Bounds3 {
  Vec3 low{infinity, infinity, infinity}, high{-infinity, -infinity, -infinity};

  constexpr void include(Vec3 p) {
    low = {p.x < low.x ? p.x : low.x, p.y < low.y ? p.y : low.y, p.z < low.z ? p.z : low.z};
    high = {p.x > high.x ? p.x : high.x, p.y > high.y ? p.y : high.y, p.z > high.z ? p.z : high.z};
  }
  constexpr bool is_empty() const { return low.x > high.x; }
  constexpr Vec3 middle() const { return 0.5 * (low + high); }
  constexpr Vec3 size() const { return high - low; }
};

/// Triangles, each with its corners anticlockwise as seen from outside.
struct TriangleMesh {
  std::span<const Float3> vertices;  ///< The vertices in the mesh's own frame, in m.
  std::span<const std::array<std::uint32_t, 3>> triangles;
  /// The texture coordinates of each vertex, from (0, 0) at the lower left to (1, 1). It may be
  /// empty.
  std::span<const std::array<float, 2>> uv;
  /// A hash of the other members, for caching data that is derived from the mesh. It is 0 if
  /// unknown. A `SolidStore` fills it in.
  std::uint64_t digest = 0;
};

/// An image that repeats over a surface.
struct Texture {
  /// The rows from the bottom up, as 0xAARRGGBB. It is empty if there is no texture.
  Table<const std::uint32_t> pixels;
  std::uint64_t digest = 0;  ///< A hash of the pixels, like `TriangleMesh::digest`.
};

/// A primitive shape or a mesh that is part of a scene or a robot.
struct Solid {
  enum class Form : std::uint8_t { box, sphere, cylinder, capsule, ellipsoid, mesh };

  Form form = Form::box;
  Pose3 pose;
  /// Half the size along each axis, in m. A sphere's radius is x. A cylinder or a capsule lies
  /// along the z axis: x is its radius, and z is half the distance between the centres of its ends.
  Vec3 half_size;
  TriangleMesh mesh;  ///< The triangles for `Form::mesh`. They need not be convex.
  bool collides = true, is_visible = true;
  Color color;
  std::string_view name;
  /// The texture, which is multiplied by `color`. Without `mesh.uv`, it is stretched over each side
  /// of the solid's bounding box.
  Texture texture;
  Vec2 texture_repeat{1, 1};
  /// If true, the object's current colour is used instead of `color`.
  bool takes_object_color = false;
};

/// The 3D part of a map.
struct Scenery {
  std::span<const Solid> solids;
  double ground = 0;  ///< The height of the surface that robots stand on, in m.
};

/// A pinhole camera.
struct Camera3 {
  Pose3 pose;                      ///< The camera looks along its x axis, with its z axis up.
  double vertical_angle = pi / 4;  ///< The full vertical field of view, in rad.
};

}  // namespace paddock
