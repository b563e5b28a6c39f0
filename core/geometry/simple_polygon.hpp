#pragma once

#include "paddock/basics.hpp"

namespace paddock::core {

/// Positive for an anticlockwise outline.
double twice_area(std::span<const Vec2> points);

/// Whether a closed outline has an area, and neither crosses nor touches itself.
bool is_simple_polygon(std::span<const Vec2> points);

}  // namespace paddock::core
