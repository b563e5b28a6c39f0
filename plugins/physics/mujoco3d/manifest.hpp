// NAME.manifest.yaml beside a model: the keys that an object with that model has unless it says
// otherwise.
#pragma once

#include <filesystem>
#include <paddock/tree.hpp>

namespace mujoco3d {

/// Empty if the model has none.
inline std::string find_manifest(const std::string& model_file) {
  for (const char* ending : {".manifest.yaml", ".manifest.yml"}) {
    const std::filesystem::path path = std::filesystem::path(model_file).replace_extension(ending);
    if (std::error_code unreadable; std::filesystem::exists(path, unreadable)) return path;
  }
  return {};
}

/// Lays an entry over the manifest of a model file, if that has one. Of an attached model's, only
/// the controllers and the sensors count; its `home` is the caller's to take, from `home`.
const paddock::Node& with_manifest(const paddock::Node& entry, const std::string& model_file,
                                   bool is_attached, paddock::Translation& translation,
                                   const paddock::Node** home = nullptr);

}  // namespace mujoco3d
