// The 3D view: what has a height, over a floor that has been drawn already.
#pragma once

#include "primitive_drawer.hpp"

namespace drawing {

/// `name` is called before each primitive's top is drawn.
void draw_raised(PrimitiveDrawer& drawer, const Projection& to_pixel,
                 std::span<const Primitive* const> raised,
                 FunctionRef<void(const Primitive*)> name);

/// Its triangles from the furthest to the nearest, each shaded by how it faces the light.
void draw_mesh(PrimitiveDrawer& drawer, const Projection& to_pixel, const Primitive& primitive);

}  // namespace drawing
