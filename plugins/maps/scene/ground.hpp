// Finding the surface that robots stand on.
#pragma once

#include "solids.hpp"

namespace scene {

/// The height of the highest level surface that is low and covers half of the scene, such as a
/// floor slab. Without one it is that of the scene's plane, or zero.
double find_ground(std::span<const Solid> obstacles, std::optional<double> plane);

}  // namespace scene
