// Opt-in: converting any solid into triangles.
#pragma once

#include <vector>

#include "paddock/space.hpp"

namespace paddock {

/// A triangle mesh that owns its data, unlike `TriangleMesh`.
struct OwnedMesh {
  std::vector<Float3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<std::array<float, 2>> uv;

  TriangleMesh view() const { return {vertices, triangles, uv}; }
  void add_vertex(Vec3 v) { vertices.push_back(to_float3(v)); }
};

namespace detail {

/// Turns a profile of (radius, z), from the bottom up, about the z axis, and then scales it.
inline OwnedMesh lathe(std::span<const Vec2> profile, std::uint32_t sides, double first_angle,
                       Vec3 scale) {
  OwnedMesh mesh;
  for (const Vec2 ring : profile) {
    for (std::uint32_t k = 0; k < sides; ++k) {
      const Vec2 out = ring.x * direction(first_angle + 2 * pi * k / sides);
      mesh.add_vertex({scale.x * out.x, scale.y * out.y, scale.z * ring.y});
    }
  }
  for (std::uint32_t ring = 0; ring + 1 < profile.size(); ++ring) {
    for (std::uint32_t k = 0; k < sides; ++k) {
      const std::uint32_t a = ring * sides + k, b = ring * sides + (k + 1) % sides;
      if (profile[ring].x > 0) mesh.triangles.push_back({a, b, b + sides});
      if (profile[ring + 1].x > 0) mesh.triangles.push_back({a, b + sides, a + sides});
    }
  }
  return mesh;
}

/// Returns two quarter circles whose centres are `half_length` below and above the origin.
inline std::vector<Vec2> round_profile(double radius, double half_length, std::uint32_t parts) {
  std::vector<Vec2> lower{{0, -radius - half_length}};
  for (std::uint32_t k = 1; k <= parts; ++k) {
    const double angle = pi / 2 * k / parts;
    lower.push_back({radius * std::sin(angle), -radius * std::cos(angle) - half_length});
  }
  std::vector<Vec2> profile = lower;
  if (half_length == 0) lower.pop_back();
  for (auto ring = lower.rbegin(); ring != lower.rend(); ++ring)
    profile.push_back({ring->x, -ring->y});
  return profile;
}

}  // namespace detail

/// Returns a solid's triangles in its own frame. Round shapes get `sides` sides, a multiple of 4.
inline OwnedMesh tessellate(const Solid& solid, std::uint32_t sides = 24) {
  const Vec3 half = solid.half_size;
  const auto drum = [](double radius) {
    return std::array<Vec2, 4>{{{0, -1}, {radius, -1}, {radius, 1}, {0, 1}}};
  };
  switch (solid.form) {
    case Solid::Form::box: return detail::lathe(drum(std::sqrt(2.0)), 4, pi / 4, half);
    case Solid::Form::cylinder: return detail::lathe(drum(half.x), sides, 0, {1, 1, half.z});
    case Solid::Form::sphere:
      return detail::lathe(detail::round_profile(half.x, 0, sides / 4), sides, 0, {1, 1, 1});
    case Solid::Form::capsule:
      return detail::lathe(detail::round_profile(half.x, half.z, sides / 4), sides, 0, {1, 1, 1});
    case Solid::Form::ellipsoid:
      return detail::lathe(detail::round_profile(1, 0, sides / 4), sides, 0, half);
    case Solid::Form::mesh: break;
  }
  return {{solid.mesh.vertices.begin(), solid.mesh.vertices.end()},
          {solid.mesh.triangles.begin(), solid.mesh.triangles.end()},
          {solid.mesh.uv.begin(), solid.mesh.uv.end()}};
}

}  // namespace paddock
