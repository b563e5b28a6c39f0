// Changes to a world's own copy of its model: faults, and the speeds of belts.
#pragma once

#include "body.hpp"

namespace mujoco3d {

/// Applies those of the body's faults that are active, and throws if any names a part that it
/// lacks. It uses the engine's data as scratch space.
void apply_faults(const Body& body, Engine& engine);

/// Has the body's surface move along its x axis.
void set_belt_speed(const Body& body, Engine& engine, double speed);

}  // namespace mujoco3d
