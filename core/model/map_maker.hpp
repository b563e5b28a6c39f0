#pragma once

#include "model/model.hpp"

namespace paddock::core {

/// Runs a map plugin and applies `mdownsample`, which is at `downsample_location`. Gives null if
/// nothing is occupied.
std::shared_ptr<const Figure> make_map(Choice generator, const Model& model,
                                       Location downsample_location, Diagnostics& diagnostics);

}  // namespace paddock::core
