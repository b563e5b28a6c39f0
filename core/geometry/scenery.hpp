// A map's solids, with the memory of their meshes and names.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "paddock/tessellation.hpp"

namespace paddock::core {

class OwnedScenery : public Scenery {
 public:
  explicit OwnedScenery(const Scenery& given)
      : Scenery(given), own_solids_(given.solids.begin(), given.solids.end()) {
    for (Solid& solid : own_solids_) {
      solid.name = names_.emplace_back(solid.name);
      if (solid.form != Solid::Form::mesh) continue;
      // Solids that share a mesh go on sharing it.
      const auto [place, is_new] = meshes_.try_emplace(std::tuple(
          solid.mesh.vertices.data(), solid.mesh.triangles.data(), solid.mesh.triangles.size()));
      if (is_new) place->second = tessellate(solid);
      solid.mesh = place->second.view();
    }
    solids = own_solids_;
  }

  OwnedScenery(const OwnedScenery&) = delete;
  OwnedScenery& operator=(const OwnedScenery&) = delete;

 private:
  std::vector<Solid> own_solids_;
  std::deque<std::string> names_;
  std::map<std::tuple<const void*, const void*, std::size_t>, OwnedMesh> meshes_;
};

}  // namespace paddock::core
