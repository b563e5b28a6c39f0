#include "../../../plugins/physics/mujoco3d/convex_parts.cpp"  // NOLINT(bugprone-suspicious-include)

#include <Eigen/LU>
#include <paddock/rotation.hpp>
#include <random>

#include "support/catch.hpp"
#include "support/rays3d.hpp"

namespace test {
namespace {

using Parts = std::vector<std::vector<Vec3>>;

/// An outline, anticlockwise and star-shaped about its first point, raised to a height of 1.
OwnedMesh prism(const std::vector<Vec2>& outline) {
  OwnedMesh mesh;
  const auto count = static_cast<std::uint32_t>(outline.size());
  for (const double z : {0, 1}) {
    for (const Vec2 point : outline) mesh.add_vertex({point.x, point.y, z});
  }
  for (std::uint32_t a = 0; a < count; ++a) {
    const std::uint32_t b = (a + 1) % count;
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, b + count}, {a, b + count, a + count}});
    if (a != 0 && b != 0)
      mesh.triangles.insert(mesh.triangles.end(), {{0, b, a}, {count, a + count, b + count}});
  }
  return mesh;
}

OwnedMesh cube(double half) { return tessellate({.half_size = {half, half, half}}); }

OwnedMesh turned_inward(OwnedMesh mesh) {
  for (auto& corners : mesh.triangles) std::swap(corners[1], corners[2]);
  return mesh;
}

OwnedMesh both(OwnedMesh mesh, const OwnedMesh& other) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.triangles)
    mesh.triangles.push_back({first + a, first + b, first + c});
  return mesh;
}

/// A profile of (radius, z), turned about the z axis.
OwnedMesh lathed(const std::vector<Vec2>& profile, std::uint32_t sides) {
  return detail::lathe(profile, sides, 0, {1, 1, 1});
}

/// Tries every face of the simplex, keeps the one nearest to the origin, and gives that point.
Eigen::Vector3d shrink(std::vector<Eigen::Vector3d>& simplex) {
  const std::vector<Eigen::Vector3d> all = simplex;
  Eigen::Vector3d nearest = Eigen::Vector3d::Constant(1e9);
  for (unsigned subset = 1; subset < 1U << all.size(); ++subset) {
    std::vector<Eigen::Vector3d> face;
    for (std::size_t k = 0; k < all.size(); ++k) {
      if ((subset >> k & 1) != 0) face.push_back(all[k]);
    }
    if (face.size() > 4) continue;
    Eigen::Matrix3d edges = Eigen::Matrix3d::Zero();
    for (std::size_t k = 1; k < face.size(); ++k)
      edges.col(static_cast<Eigen::Index>(k) - 1) = face[k] - face[0];
    const Eigen::Vector3d shares =
        (edges.transpose() * edges).fullPivLu().solve(-edges.transpose() * face[0]);
    const Eigen::Vector3d point = face[0] + edges * shares;
    if (shares.minCoeff() < 0 || shares.sum() > 1 || point.norm() >= nearest.norm()) continue;
    nearest = point;
    simplex = face;
  }
  return nearest;
}

/// By Gilbert, Johnson and Keerthi's method. It is never too small, and at most a tenth too large.
double distance_to_hull(const std::vector<Vec3>& points, Vec3 place) {
  std::vector<Eigen::Vector3d> shifted;
  for (const Vec3 p : points) shifted.emplace_back(p.x - place.x, p.y - place.y, p.z - place.z);
  std::vector<Eigen::Vector3d> simplex{shifted[0]};
  Eigen::Vector3d nearest = shifted[0];
  for (int round = 0; round < 100 && nearest.norm() > 1e-6; ++round) {
    simplex.push_back(std::ranges::min(shifted, {}, [&](const auto& p) { return p.dot(nearest); }));
    if (simplex.back().dot(nearest) > 0.9 * nearest.squaredNorm()) break;
    nearest = shrink(simplex);
  }
  return nearest.norm();
}

/// A part's least width, across the planes of any three of its first points.
double thickness_of(const std::vector<Vec3>& points) {
  double least = 1e9;
  const std::size_t count = std::min<std::size_t>(points.size(), 12);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b; ++c) {
        const Vec3 normal = perpendicular(points[b] - points[a], points[c] - points[a]);
        if (length3(normal) < 1e-12) continue;
        const auto [low, high] =
            std::ranges::minmax(points, {}, [&](Vec3 p) { return dot3(p, normal); });
        least = std::min(least, dot3(high - low, normal) / length3(normal));
      }
    }
  }
  return least;
}

/// Rays from a free place must meet the parts where they meet the mesh, and not before.
Parts checked_parts(OwnedMesh mesh, Vec3 free_place, double tolerance = 0.005) {
  const Pose3 askew{{30, -20, 1}, from_rpy(0.3, -0.2, 0.9)};
  for (const auto vertex : std::exchange(mesh.vertices, {}))
    mesh.add_vertex(askew.to_world(to_vec3(vertex)));
  const Vec3 start = askew.to_world(free_place);
  Parts parts = mujoco3d::convex_parts(mesh.view());
  const auto distance = [&](Vec3 place) {
    double least = 1e9;
    for (const auto& part : parts) least = std::min(least, distance_to_hull(part, place));
    return least;
  };
  for (const auto& part : parts) CHECK(thickness_of(part) > 0.001);

  std::mt19937 random(1);
  std::normal_distribution<double> gauss;
  const std::array<Solid, 1> solids{{{.form = Solid::Form::mesh, .mesh = mesh.view()}}};
  int hits = 0;
  for (int ray = 0; ray < 3000 && hits < 40; ++ray) {
    Vec3 way{gauss(random), gauss(random), gauss(random)};
    way = 1 / length3(way) * way;
    const double range = cast_ray(solids, start, way);
    if (std::isinf(range)) continue;
    ++hits;
    CHECK(distance(start + range * way) < tolerance / 10);
    CHECK(distance(start + range / 2 * way) > tolerance);
  }
  CHECK(hits == 40);
  // No part floats in the open: a ray meets the mesh before it is far past the middle of a part.
  for (const auto& part : parts) {
    Vec3 middle;
    for (const Vec3 point : part) middle = middle + 1.0 / static_cast<double>(part.size()) * point;
    const double range = length3(middle - start);
    const double to_mesh = cast_ray(solids, start, 1 / range * (middle - start));
    CHECK(to_mesh < range + 10 * tolerance);
  }
  return parts;
}

TEST_CASE("a convex mesh stays one part, and so does each of several") {
  CHECK(checked_parts(cube(1), {3, 0, 0}).size() == 1);
  const OwnedMesh ball = tessellate({.form = Solid::Form::sphere, .half_size = {1, 1, 1}}, 48);
  CHECK(checked_parts(ball, {3, 0, 0}).size() == 1);
  CHECK(checked_parts(both(cube(1), cube(1)), {3, 0, 0}).size() == 1);
  CHECK(checked_parts(both(cube(1), prism({{4, 0}, {5, 0}, {4, 1}})), {3, 0, 0}).size() == 2);
}

TEST_CASE("a closed mesh with hollows is cut into few solid parts") {
  const OwnedMesh corner = prism({{1, 1}, {1, 4}, {0, 4}, {0, 0}, {4, 0}, {4, 1}});
  const Parts halves = checked_parts(corner, {2, 2, 0.5});
  CHECK(halves.size() == 2);
  for (const auto& part : halves) CHECK(thickness_of(part) > 0.5);

  const std::vector<Vec2> wall{{5, 0}, {5.2, 0}, {5.2, 2}, {5, 2}, {5, 0}};
  CHECK(checked_parts(lathed(wall, 4), {0, 0, 1}).size() == 4);
  CHECK(checked_parts(lathed(wall, 40), {0, 0, 1}).size() <= 40);
}

TEST_CASE("a room stays hollow, whichever way its faces look") {
  CHECK(checked_parts(turned_inward(cube(2)), {}).size() == 6);
  CHECK(checked_parts(both(cube(2), turned_inward(cube(2))), {}).size() == 6);
  CHECK(checked_parts(both(cube(2.2), turned_inward(cube(2))), {}).size() == 12);
  OwnedMesh open = cube(2);
  open.triangles.resize(12);  // the last four are the lid
  CHECK(checked_parts(open, {}).size() == 5);
}

TEST_CASE("flat faces merge into plates, which leave a hole open") {
  std::vector<Vec2> rings;
  for (int k = 0; k <= 20; ++k) rings.push_back({1 + 0.1 * k, 0});
  CHECK(checked_parts(lathed(rings, 4), {0, 0, 0.5}).size() <= 5);
}

TEST_CASE("a finely curved bowl takes far fewer parts than it has faces") {
  std::vector<Vec2> profile;
  for (int k = 0; k <= 24; ++k) profile.push_back(0.3 * direction(pi / 48 * k - pi / 2));
  const OwnedMesh sheet = lathed(profile, 96);
  CHECK(checked_parts(sheet, {}, 0.02).size() < sheet.triangles.size() / 4);
  for (int k = 24; k >= 0; --k) profile.push_back(0.28 * direction(pi / 48 * k - pi / 2));
  const OwnedMesh thick = lathed(profile, 96);
  CHECK(checked_parts(thick, {}, 0.02).size() < thick.triangles.size() / 4);
}

TEST_CASE("specks and slivers get a volume, and triangles without area no part") {
  const OwnedMesh mesh{
      {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1e-4F, 0}, {5, 5, 5}, {5.001F, 5, 5}, {5, 5.001F, 5}},
      {{0, 1, 3}, {4, 5, 6}}};
  const Parts parts = mujoco3d::convex_parts(mesh.view());
  CHECK(parts.size() == 2);
  for (const auto& part : parts) CHECK(thickness_of(part) > 0.001);
  CHECK(mujoco3d::convex_parts(OwnedMesh{mesh.vertices, {{0, 1, 2}, {0, 0, 1}}}.view()).empty());
}

TEST_CASE("a mesh of too many parts is refused") {
  OwnedMesh flakes;
  for (std::uint32_t k = 0; k <= mujoco3d::max_convex_parts; ++k) {
    for (const Vec3 corner : {Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}})
      flakes.add_vertex(corner + Vec3{0, 0, 0.01 * k});
    flakes.triangles.push_back({3 * k, 3 * k + 1, 3 * k + 2});
  }
  CHECK_THROWS_WITH(mujoco3d::convex_parts(flakes.view()), has("20000 convex parts"));
}

}  // namespace
}  // namespace test
