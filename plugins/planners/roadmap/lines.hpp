// Choosing the lines of a grid, so that they run through doors and along aisles.
#pragma once

#include "free_space.hpp"

namespace roadmap {

/// The values of one coordinate (`&Vec2::x` or `&Vec2::y`), rising and at least `spacing` apart.
std::vector<double> choose_lines(const FreeSpace& space, double Vec2::*coordinate, double spacing,
                                 std::span<const Vec2> landmarks);

}  // namespace roadmap
