// Reads what a plugin library holds from its file, without running any of its code.
#pragma once

#include <filesystem>
#include <vector>

#include "paddock/plugin.hpp"

namespace paddock::core {

struct Listing {
  Kind kind = Kind::system;
  std::vector<std::string> names;  // its own, and then its aliases
};

struct Manifest {
  std::vector<Listing> plugins;  // none if this is some other library
  std::string problem;           // why it can't be loaded, and what to do about it
};

Manifest read_manifest(const std::filesystem::path& library);

/// The name and aliases in "name,alias,alias".
std::vector<std::string> parse_names(std::string_view text);

}  // namespace paddock::core
