#pragma once

#include "model/model.hpp"

namespace paddock::core {

/// Runs the map plugin, if there is one, and applies `mdownsample`. Gives the object that stands
/// for the map, without an id or a name, or nothing if no place is occupied. It fills
/// `settings.map_inputs`.
std::optional<Object> make_map(Settings& settings, const Origin& origin, int group,
                               Diagnostics& diagnostics);

/// Runs a map plugin for its grid alone, whose cells go into `cells`. `add_input` gets the further
/// files that the plugin has read.
Grid make_grid(const PluginSpec& map, Box extent, std::uint64_t seed, const ReadingContext& context,
               std::vector<std::uint8_t>& cells, FunctionRef<void(std::string_view)> add_input);

/// Gives a world that has no size or offset of its own the map's.
void take_extent(Settings& settings, const Object& map);

}  // namespace paddock::core
