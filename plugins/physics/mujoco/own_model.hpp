// An object's own model file, ready to stand in for its extruded shape.
#pragma once

#include "../mujoco_library/model_file.hpp"

namespace extruded {

struct OwnModel {
  OwnModel(const std::string& path, std::span<const std::string> model_path);

  mujoco::ModelFile file;  // without floors, lights, free joints, sensors and keyframes
  std::size_t digest = 0;  // of all that it was read from
};

}  // namespace extruded
