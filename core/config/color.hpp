#pragma once

#include "config/document.hpp"

namespace paddock::core {

/// Reads any of Matplotlib's ways to write a colour, but for its xkcd names.
std::optional<Color> parse_color(const Node& node);

/// A `suggestion` from the colour names.
std::string suggest_color(std::string_view text);

}  // namespace paddock::core
