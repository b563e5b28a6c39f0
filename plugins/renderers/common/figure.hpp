#pragma once

#include "projection.hpp"

namespace drawing {

/// Covers the canvas with the picture, its axes and its title.
void draw_figure(Canvas& canvas, const Picture& picture, const Camera& camera);

}  // namespace drawing
