#pragma once

#include <tinyxml2.h>

#include "model_file.hpp"

namespace mujoco {

/// `xml` is the content of the file at the full path `path`, and gets changed.
ModelFile read_urdf(tinyxml2::XMLDocument& xml, const std::string& path,
                    std::span<const std::string> model_path);

}  // namespace mujoco
