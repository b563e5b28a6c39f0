// The first look for collisions, which rules out the bodies that are near nothing.
#pragma once

#include "geometry/scene.hpp"

namespace paddock::core {

struct Crowded {
  Index object;
  bool by_moving, by_fixed;
};

/// Of the bodies in some slots of the moving layer, writes those that may have another within
/// `2 * travel`, or something fixed within `travel`, and returns their count. It reads the layers
/// in their order, and so stays in the cache.
std::size_t find_crowded(const Scene& scene, std::size_t first_slot, double travel,
                         std::span<Crowded> found);

}  // namespace paddock::core
