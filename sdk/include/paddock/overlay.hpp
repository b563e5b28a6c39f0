// Opt-in: short cuts for drawing on a frame, from a `render` hook or `Simulation::overlay`.
#pragma once

#include <algorithm>
#include <vector>

#include "paddock/frame.hpp"

namespace paddock::overlay {

inline constexpr Color ink = rgb(0xD55E00);

/// Draws a dot at each place. `radius` is in points (1/72 inch).
inline void points(Frame& frame, std::span<const Vec2> places, Color color = ink,
                   double radius = 2) {
  frame.add({Primitive::Form::markers, {.fill = color}, places, radius});
}

inline void path(Frame& frame, std::span<const Vec2> places, Color color = ink,
                 float width = 1.5F) {
  frame.add({Primitive::Form::polyline, {.line = color, .line_width = width}, places});
}

inline void box(Frame& frame, Box area, Color color = ink) {
  frame.add({Primitive::Form::polygon, {.line = color, .line_width = 1.5F}, area.corners()});
}

/// Returns the outline of an arrow. `head` is half the width of the arrow's head, in m.
inline std::array<Vec2, 7> arrow_outline(Vec2 from, Vec2 to, double head) {
  const Vec2 way = to - from, neck = from + 0.7 * way;
  const Vec2 side = (length(way) > 0 ? head / length(way) : 0) * Vec2{-way.y, way.x},
             shaft = 0.3 * side;
  return {from - shaft, neck - shaft, neck - side, to, neck + side, neck + shaft, from + shaft};
}

inline void arrow(Frame& frame, Vec2 from, Vec2 to, Color color = ink) {
  frame.add({Primitive::Form::polygon,
             {.fill = color},
             arrow_outline(from, to, 0.15 * length(to - from))});
}

/// Draws text that starts at `place`. `size` is its height in points (1/72 inch).
inline void text(Frame& frame, Vec2 place, std::string_view words, Color color = {},
                 double size = 10) {
  frame.add({Primitive::Form::text, {.fill = color, .layer = 5}, {&place, 1}, size, words});
}

/// Returns a colour on a scale from violet at 0 to yellow at 1.
inline Color heat_color(double share) {
  constexpr std::array scale{rgb(0x440154), rgb(0x3B528B), rgb(0x21918C), rgb(0x5EC962),
                             rgb(0xFDE725)};
  const double place = 4 * std::fmin(std::fmax(share, 0), 1);
  const std::size_t k = std::min<std::size_t>(static_cast<std::size_t>(place), 3);
  return mix(scale[k], scale[k + 1], place - static_cast<double>(k));
}

/// Draws a grid of values over `area`. `values[j][i]` is cell (i, j), counted from the lower left.
/// Colours run from violet at `low` to yellow at `high`, and NaN is transparent.
inline void heat_map(Frame& frame, Box area, Table<const double> values, double low, double high,
                     double opacity = 0.7) {
  std::vector<std::uint32_t> pixels;
  for (std::size_t j = 0; j < values.count; ++j) {
    for (const double value : values[j]) {
      const Color color = heat_color((value - low) / (high - low));
      pixels.push_back(std::isnan(value) ? 0 : to_pixel(with_opacity(color, opacity)));
    }
  }
  frame.add({.form = Primitive::Form::image,
             .style = {.layer = -1},
             .points = std::array{area.low, area.high},
             .pixels = {pixels.data(), values.count, values.length, values.length}});
}

}  // namespace paddock::overlay
