// The escape sequences that set a terminal's colours.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

namespace drawing {

using Rgb = std::array<std::uint32_t, 3>;

/// Of xterm's levels 0, 95, 135, 175, 215 and 255, the number of the nearest.
constexpr std::uint32_t cube_level(std::uint32_t channel) {
  constexpr std::array<std::uint32_t, 5> halfway{48, 115, 155, 195, 235};
  return static_cast<std::uint32_t>(std::ranges::upper_bound(halfway, channel) - halfway.begin());
}

/// Among xterm's 256 colours, which end with a cube of colours and a ramp of greys.
inline std::uint32_t palette_index(Rgb rgb) {
  constexpr std::uint32_t first_of_cube = 16, cube_side = 6;
  constexpr std::uint32_t first_grey = 232, grey_step = 10;
  constexpr std::uint32_t below_greys = 3, above_greys = 243;  // the cube has black and white
  constexpr std::uint32_t grey_spread = 24, close = 16;        // between channels
  const std::uint32_t least = std::ranges::min(rgb), most = std::ranges::max(rgb);
  const bool is_grey = most - least < grey_spread;
  if (is_grey && least > below_greys && most < above_greys)
    return first_grey + (most - below_greys) / grey_step;
  // Rounding two close channels apart would turn pink to yellow.
  const auto snapped = [&](std::uint32_t channel) {
    if (is_grey) return most;
    if (channel - least < close) return least;
    return most - channel < close ? most : channel;
  };
  std::uint32_t in_cube = 0;
  for (const std::uint32_t channel : rgb)
    in_cube = cube_side * in_cube + cube_level(snapped(channel));
  return first_of_cube + in_cube;
}

/// By their numbers in a sequence.
enum class Ink { foreground = 38, background = 48 };

inline std::string color_sequence(Ink ink, std::uint32_t pixel, bool has_true_color) {
  const Rgb rgb{pixel >> 16 & 0xFF, pixel >> 8 & 0xFF, pixel & 0xFF};
  const auto code = static_cast<int>(ink);
  if (has_true_color) return fmt::format("\x1b[{};2;{};{};{}m", code, rgb[0], rgb[1], rgb[2]);
  return fmt::format("\x1b[{};5;{}m", code, palette_index(rgb));
}

}  // namespace drawing
