// NAME.manifest.yaml beside a model: the keys that an object with that model has unless it says
// otherwise.
#pragma once

#include <paddock/tree.hpp>

namespace mujoco3d {

/// Lays an entry over the manifest of a model file, if that has one. Of an attached model's, only
/// the controllers and the sensors count; its `home` is the caller's to take, from `home`.
const paddock::Node& with_manifest(const paddock::Node& entry, const std::string& model_file,
                                   bool is_attached, paddock::Translation& translation,
                                   const paddock::Node** home = nullptr);

}  // namespace mujoco3d
