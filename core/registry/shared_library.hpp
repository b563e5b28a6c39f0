#pragma once

#include <filesystem>

#include "paddock/plugin.hpp"

namespace paddock::core {

/// Loads a plugin library for the rest of the process's life. The error says why not, and the fix.
const Library& open_library(const std::filesystem::path& path);

/// The folder that holds the engine's own library.
std::filesystem::path engine_folder();

}  // namespace paddock::core
