// Rays in three dimensions, by brute force.
#pragma once

#include <paddock/tessellation.hpp>

namespace test {

using namespace paddock;

/// The distance along the unit vector `way` to the first solid that collides, or infinity. What
/// is round counts as having 64 sides.
inline double cast_ray(std::span<const Solid> solids, Vec3 start, Vec3 way) {
  constexpr double slack = 1e-9;  // of a triangle's size, so that no ray slips between two
  double range = std::numeric_limits<double>::infinity();
  for (const Solid& solid : solids) {
    if (!solid.collides) continue;
    const OwnedMesh own = solid.form == Solid::Form::mesh ? OwnedMesh{} : tessellate(solid, 64);
    const TriangleMesh mesh = solid.form == Solid::Form::mesh ? solid.mesh : own.view();
    const Vec3 from = solid.pose.inverse().to_world(start);
    const Vec3 along = solid.pose.rotation.inverse().turn(way);
    for (const auto& [i, j, k] : mesh.triangles) {  // Möller and Trumbore's test
      const Vec3 corner = to_vec3(mesh.vertices[i]);
      const Vec3 first = to_vec3(mesh.vertices[j]) - corner;
      const Vec3 second = to_vec3(mesh.vertices[k]) - corner;
      const Vec3 p = perpendicular(along, second), q = perpendicular(from - corner, first);
      const double determinant = dot3(first, p);
      if (std::abs(determinant) < 1e-14) continue;
      const double u = dot3(from - corner, p) / determinant, v = dot3(along, q) / determinant;
      const double distance = dot3(second, q) / determinant;
      if (u >= -slack && v >= -slack && u + v <= 1 + slack && distance > 0)
        range = std::min(range, distance);
    }
  }
  return range;
}

}  // namespace test
