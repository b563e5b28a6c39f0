#pragma once

#include "model_file.hpp"

namespace mujoco {

/// `path` is a full one.
ModelFile read_mjcf(const std::string& path, std::span<const std::string> model_path);

}  // namespace mujoco
