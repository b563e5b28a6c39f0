// The 3D view: what has a height, over a floor that has been drawn already.
#pragma once

#include "brush.hpp"

namespace drawing {

/// `name` is called before each primitive's top is drawn.
void draw_raised(Brush& brush, const Projection& to_pixel, std::span<const Primitive* const> raised,
                 FunctionRef<void(const Primitive*)> name);

}  // namespace drawing
