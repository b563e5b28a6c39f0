// A user's MJCF or URDF file, as MuJoCo's specification.
#pragma once

#include <set>

#include "spec.hpp"

namespace mujoco {

/// The name of the geom that a model's contact pairs may use for the ground.
inline constexpr const char* floor_name = "floor";

struct ModelFile {
  SpecPtr spec;
  bool is_urdf = false;
  std::set<std::string> inputs;      // the file itself and all that it reads, by their full paths
  std::vector<std::string> notices;  // about what was left out or mended
};

/// Reads the file as it stands, and gives its assets full paths. A URDF's root link is then the one
/// child of the world, with no joint unless the file lets it float or move on a plane. It has no
/// actuators; a joint's effort limit is its `actfrcrange`. `model_path` has the folders in which
/// package:// names are looked for. An error names the file and the thing.
ModelFile read_model_file(const std::string& path, std::span<const std::string> model_path);

/// Of the contents of all that it was read from, wherever those files are.
std::size_t digest_of(const ModelFile& file);

/// Adds a plane named "floor" unless the model has a geom of that name, so that it compiles alone.
void add_missing_floor(mjSpec& spec);

}  // namespace mujoco
