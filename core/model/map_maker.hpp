#pragma once

#include "model/model.hpp"

namespace paddock::core {

/// Runs the map plugin, if there is one, and applies `mdownsample`. Gives the object that stands
/// for the map, without an id or a name, or nothing if no place is occupied. `inputs` gets the
/// further files that the plugin has read.
std::optional<Object> make_map(const Settings& settings, const Origin& origin, int group,
                               Diagnostics& diagnostics,
                               std::vector<std::string>* inputs = nullptr);

/// Runs a map plugin for its grid alone, whose cells go into `cells`.
Grid make_grid(Choice map, Box extent, std::uint64_t seed, const std::string& world_path,
               std::vector<std::uint8_t>& cells);

/// Gives a world that has no size or offset of its own the map's.
void take_extent(Settings& settings, const Object& map);

}  // namespace paddock::core
