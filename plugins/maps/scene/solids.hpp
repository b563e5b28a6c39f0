// What the readers of scene files gather.
#pragma once

#include <deque>
#include <map>

#include "mesh_file.hpp"

namespace scene {

using namespace paddock;

/// What a solid is, apart from its form.
struct Placement {
  Pose3 pose;
  bool collides = false, is_visible = false;
  std::optional<Color> color;  // by default a mesh's own, or grey
  std::string name;
};

/// A mesh file, or the nodes of one name in it.
struct MeshSource {
  std::string path;
  std::array<double, 3> scale{1, 1, 1};
  std::string node;
  bool is_centered = false;  // moves the middle of its bounds to the origin

  friend bool operator<(const MeshSource& a, const MeshSource& b) {
    return std::tie(a.path, a.scale, a.node, a.is_centered) <
           std::tie(b.path, b.scale, b.node, b.is_centered);
  }
};

/// A scene's solids, with the memory of their meshes and names. An error names the solid.
class Solids {
 public:
  void add(Solid::Form form, Vec3 half_size, const Placement& placement);
  /// `mesh` comes from `keep`.
  void add(TriangleMesh mesh, const Placement& placement);
  void add(const MeshSource& source, const Placement& placement);
  /// It faces along its z axis. One that faces up is a floor, and any other becomes a thin box.
  void add_plane(Vec2 half_size, const Placement& placement);
  TriangleMesh keep(OwnedMesh mesh);

  std::vector<Solid> all;
  std::optional<double> floor;  // m; the height of the highest plane that collides and faces up
  std::set<std::string> inputs;
  std::vector<std::string> notices;

 private:
  struct LoadedMesh {
    std::vector<model_files::MeshPart> parts;
    OwnedMesh whole;
  };

  void add(Solid solid, const Placement& placement);
  const LoadedMesh& load(const MeshSource& source);

  std::deque<std::string> names_;
  std::deque<OwnedMesh> meshes_;
  std::map<MeshSource, LoadedMesh> files_;
  std::size_t triangles_ = 0;
};

/// The least box along the axes that holds some points.
struct Bounds {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Vec3 low{far, far, far}, high{-far, -far, -far};

  void include(Vec3 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
};

using Triangle = std::array<Vec3, 3>;

/// In the world's frame.
std::vector<Triangle> triangles_of(const Solid& solid);
Bounds bounds_of(std::span<const Triangle> triangles);

}  // namespace scene
