// The built-in sprites. They are shapes, so they print sharply.
#pragma once

#include "plot_keys.hpp"

namespace painting {

/// Draws a sprite over `area` of the body frame. `body` gives the object and the style of its hull.
void draw_sprite(Frame& frame, const Sprite& sprite, Box area, Pose pose, Primitive body);

}  // namespace painting
