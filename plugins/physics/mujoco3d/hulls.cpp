#include "hulls.hpp"

#include <algorithm>
#include <paddock/tessellation.hpp>
#include <set>

namespace mujoco3d {

using namespace paddock;

/// Andrew's monotone chain.
std::vector<Vec2> convex_hull(std::vector<Vec2> points) {
  constexpr double least_turn = 1e-8;  // m^2; smaller corners are rounding
  std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
  std::vector<Vec2> hull;
  for (int side = 0; side < 2 && !points.empty(); ++side) {
    const std::size_t first = hull.size();
    for (const Vec2 point : points) {
      while (hull.size() >= first + 2 &&
             cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= least_turn)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

std::vector<Vec3> surface_points(const mjModel& model, int geom) {
  std::vector<Vec3> points;
  if (model.geom_type[geom] == mjGEOM_MESH) {
    const int mesh = model.geom_dataid[geom];
    for (int k = 0; k < model.mesh_vertnum[mesh]; ++k) {
      const float* const vertex =
          model.mesh_vert + 3 * static_cast<std::ptrdiff_t>(model.mesh_vertadr[mesh] + k);
      points.push_back({vertex[0], vertex[1], vertex[2]});
    }
    return points;
  }
  const Vec3 size = mujoco::vec3_at(model.geom_size, geom), rod{size.x, size.x, size.y};
  Solid solid{.half_size = size};
  switch (model.geom_type[geom]) {
    case mjGEOM_SPHERE: solid.form = Solid::Form::sphere; break;
    case mjGEOM_ELLIPSOID: solid.form = Solid::Form::ellipsoid; break;
    case mjGEOM_CAPSULE: solid = {.form = Solid::Form::capsule, .half_size = rod}; break;
    case mjGEOM_CYLINDER: solid = {.form = Solid::Form::cylinder, .half_size = rod}; break;
    default: break;  // a box, or one round a height field
  }
  constexpr std::uint32_t sides = 32;
  for (const auto& vertex : tessellate(solid, sides).vertices) points.push_back(to_vec3(vertex));
  return points;
}

std::vector<Vec3> extremes_of(std::span<const Vec3> points) {
  if (points.empty()) return {};
  constexpr int azimuths = 24, elevations = 3;  // on each side of the level
  std::set<std::size_t> found;
  for (int ring = -elevations; ring <= elevations; ++ring) {
    const Vec2 rise = direction(pi / 2 * ring / elevations);
    const int count = std::abs(ring) == elevations ? 1 : azimuths;
    for (int k = 0; k < count; ++k) {
      const Vec2 out = rise.x * direction(2 * pi * k / azimuths);
      const auto along = [&](Vec3 point) { return dot3(point, {out.x, out.y, rise.y}); };
      found.insert(
          static_cast<std::size_t>(std::ranges::max_element(points, {}, along) - points.begin()));
    }
  }
  std::vector<Vec3> extremes;
  for (const std::size_t k : found) extremes.push_back(points[k]);
  return extremes;
}

}  // namespace mujoco3d
