// Robots' links and people's limbs as seen from above, so that a flat picture shows them move.
#pragma once

#include "body.hpp"

namespace mujoco3d {

void draw_from_above(const Body& body, const Engine& engine, Color own_color, Frame& frame);

}  // namespace mujoco3d
