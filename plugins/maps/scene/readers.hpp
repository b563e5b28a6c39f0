// One reader for each format of scene. Their errors have no key.
#pragma once

#include "solids.hpp"

namespace scene {

struct SceneFile {
  std::string path;
  std::vector<std::string> model_path;
};

void read_sdf(const SceneFile& file, Solids& solids);
/// With every joint at zero.
void read_urdf(const SceneFile& file, Solids& solids);
/// It is there only in a build with MuJoCo.
void read_mjcf(const SceneFile& file, Solids& solids);

}  // namespace scene
