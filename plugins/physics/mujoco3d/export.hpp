#pragma once

#include "engine.hpp"

namespace mujoco3d {

/// The scene as MJCF, with the objects where they are now, and their joints in the keyframe
/// "start".
std::string scene_as_mjcf(const Engine& engine);

}  // namespace mujoco3d
