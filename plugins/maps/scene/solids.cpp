#include "solids.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

namespace scene {
namespace {

constexpr std::size_t max_solids = 200'000;
constexpr double max_length = 1e6;  // m, of a solid and of its distance from the origin
constexpr Color plain_color = rgb(0xB4B4B4);

void center(std::vector<model_files::MeshPart>& parts) {
  Bounds bounds;
  for (const model_files::MeshPart& part : parts) {
    for (const auto vertex : part.mesh.vertices) bounds.include(to_vec3(vertex));
  }
  const Vec3 middle = 0.5 * (bounds.low + bounds.high);
  for (model_files::MeshPart& part : parts) {
    for (const auto vertex : std::exchange(part.mesh.vertices, {}))
      part.mesh.add_vertex(to_vec3(vertex) - middle);
  }
}

}  // namespace

void Solids::add(Solid solid, const Placement& placement) {
  const Vec3 half = solid.half_size;
  if (!(length3(half) < max_length) || std::min({half.x, half.y, half.z}) < 0)
    throw Error(quote(placement.name) + " has a size that is negative or too large");
  if (!(length3(placement.pose.to_world({})) < max_length))
    throw Error(quote(placement.name) + " has a pose that is not finite or is too far away");
  triangles_ += solid.mesh.triangles.size();
  if (all.size() >= max_solids || triangles_ > model_files::max_triangles) {
    throw Error(fmt::format("a scene may have up to {} solids and {} triangles", max_solids,
                            model_files::max_triangles));
  }
  solid.pose = placement.pose;
  solid.collides = placement.collides;
  solid.is_visible = placement.is_visible;
  solid.color = placement.color.value_or(plain_color);
  solid.name = names_.emplace_back(placement.name);
  all.push_back(solid);
}

void Solids::add(Solid::Form form, Vec3 half_size, const Placement& placement) {
  add(Solid{.form = form, .half_size = half_size}, placement);
}

void Solids::add(TriangleMesh mesh, const Placement& placement) {
  add(Solid{.form = Solid::Form::mesh, .mesh = mesh}, placement);
}

void Solids::add(const MeshSource& source, const Placement& placement) {
  const LoadedMesh& mesh = load(source);
  // A collision stays in one piece, as only all of its parts together enclose a volume.
  if (placement.collides || placement.color) return add(mesh.whole.view(), placement);
  Placement colored = placement;
  for (const model_files::MeshPart& part : mesh.parts) {
    colored.color = part.color;
    add(part.mesh.view(), colored);
  }
}

void Solids::add_plane(Vec2 half_size, const Placement& placement) {
  constexpr double cos_level = 1 - 1e-6;    // within 0.08°
  constexpr double half_thickness = 0.025;  // m
  if (placement.pose.rotation.turn({0, 0, 1}).z > cos_level) {
    const double height = placement.pose.position.z;
    if (placement.collides) floor = std::max(floor.value_or(height), height);
  } else if (half_size.x > 0 && half_size.y > 0) {
    Placement behind = placement;
    behind.pose.position = placement.pose.to_world({0, 0, -half_thickness});
    add(Solid::Form::box, {half_size.x, half_size.y, half_thickness}, behind);
  } else {
    notices.push_back("the endless plane " + quote(placement.name) + " is left out");
  }
}

TriangleMesh Solids::keep(OwnedMesh mesh) { return meshes_.emplace_back(std::move(mesh)).view(); }

const Solids::LoadedMesh& Solids::load(const MeshSource& source) {
  if (const auto known = files_.find(source); known != files_.end()) return known->second;
  const auto [x, y, z] = source.scale;
  model_files::MeshFile file = model_files::read_mesh_file(source.path, {.scale = {x, y, z}});
  inputs.insert(source.path);
  inputs.merge(file.inputs);
  if (!source.node.empty())
    std::erase_if(file.parts, [&](const auto& part) { return part.name != source.node; });
  if (file.parts.empty()) throw Error(quote(source.path) + " has no submesh " + quote(source.node));
  if (source.is_centered) center(file.parts);
  LoadedMesh& mesh = files_[source];
  mesh.whole = model_files::joined(file.parts);
  mesh.parts = std::move(file.parts);
  return mesh;
}

std::vector<Triangle> triangles_of(const Solid& solid) {
  constexpr std::uint32_t round_sides = 64;  // then a radius is short by 0.12% at most
  const OwnedMesh mesh = tessellate(solid, round_sides);
  const auto corner = [&](std::uint32_t k) {
    return solid.pose.to_world(to_vec3(mesh.vertices[k]));
  };
  std::vector<Triangle> triangles;
  for (const auto& [a, b, c] : mesh.triangles)
    triangles.push_back({corner(a), corner(b), corner(c)});
  return triangles;
}

Bounds bounds_of(std::span<const Triangle> triangles) {
  Bounds bounds;
  for (const Triangle& triangle : triangles) {
    for (const Vec3 corner : triangle) bounds.include(corner);
  }
  return bounds;
}

}  // namespace scene
