#include <algorithm>

#include "cairo_canvas.hpp"
#include "primitive_drawer.hpp"

namespace drawing {
namespace {

// Beyond these sizes in pixels, Cairo draws.
constexpr double widest_fast_line = 1.5, largest_fast_radius = 6;

/// The share of a colour that covers all.
constexpr std::uint32_t opaque = 256;

/// Red and blue are mixed in one product, as green's byte keeps them apart.
void blend(std::uint32_t& pixel, std::uint32_t color, std::uint32_t share) {
  constexpr std::uint32_t red_and_blue = 0xFF00FF, green = 0x00FF00, halves = 0x808080;
  const auto mixed = [&](std::uint32_t mask) {
    const std::uint32_t sum = (pixel & mask) * (opaque - share) + (color & mask) * share;
    return (sum + (halves & mask)) / opaque & mask;
  };
  pixel = mixed(red_and_blue) | mixed(green);
}

/// Wu's line: each step along the longer axis shares its ink between two pixels. `weight` is its
/// width times its opacity.
void draw_line(Table<std::uint32_t> out, Vec2 a, Vec2 b, std::uint32_t color, double weight) {
  const bool steep = std::abs(b.y - a.y) > std::abs(b.x - a.x);
  if (steep) {
    a = {a.y, a.x};
    b = {b.y, b.x};
  }
  if (a.x > b.x) std::swap(a, b);
  const double first = std::ceil(a.x - 0.5), slope = (b.y - a.y) / (b.x - a.x);
  if (!(first + 0.5 < b.x)) return;
  const auto ink = static_cast<std::uint32_t>(
      opaque * clamp_or_least(weight * std::sqrt(1 + slope * slope), 0, 1));
  const std::size_t along = steep ? out.stride : 1, aside = steep ? 1 : out.stride;
  // y is in fixed point.
  constexpr int fraction_bits = 32, share_bits = 8;
  constexpr double one = std::int64_t{1} << fraction_bits;
  auto y = static_cast<std::int64_t>(one * (a.y - 0.5 + slope * (first + 0.5 - a.x)));
  const auto rise = static_cast<std::int64_t>(one * slope);
  const auto end = static_cast<std::size_t>(std::floor(b.x + 0.5));
  for (auto x = static_cast<std::size_t>(first); x < end; ++x) {
    std::uint32_t* const pixel =
        out.data + x * along + static_cast<std::size_t>(y >> fraction_bits) * aside;
    const auto fraction = static_cast<std::uint32_t>(y >> (fraction_bits - share_bits)) % opaque;
    const std::uint32_t second = fraction * ink / opaque;
    blend(pixel[0], color, ink - second);
    blend(pixel[aside], color, second);
    y += rise;
  }
}

}  // namespace

Raster::Raster(int width, int height)
    : CairoCanvas(Surface(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height)),
                  {static_cast<double>(width), static_cast<double>(height)}),
      clip_{{}, size} {
  check(cairo_status(cairo()));
}

Table<std::uint32_t> Raster::pixels() const {
  cairo_surface_flush(surface());
  const auto width = static_cast<std::size_t>(size.x);
  return {reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(surface())),
          static_cast<std::size_t>(size.y), width, width};
}

void Raster::clip(std::optional<Box> box) {
  CairoCanvas::clip(box);
  clip_ = box.value_or(Box{{}, size});
}

void Raster::segments(std::span<const Vec2> ends, const Pen& pen) {
  if (pen.width > widest_fast_line || pen.dash != Style::Dash::solid) {
    CairoCanvas::segments(ends, pen);
    return;
  }
  const Table<std::uint32_t> out = pixels();
  const std::uint32_t color = to_pixel(pen.line);
  constexpr Vec2 inset{0.51,
                       0.51};  // over half a pixel, so that both of a step's pixels are inside
  const Box inside{clip_.low + inset, clip_.high - inset};
  for (std::size_t k = 0; k < ends.size(); k += 2) {
    if (const auto clipped = clip_segment(ends[k], ends[k + 1], inside))
      draw_line(out, (*clipped)[0], (*clipped)[1], color, pen.line.a * pen.width);
  }
  cairo_surface_mark_dirty(surface());
}

void Raster::disc(Vec2 center, double radius, const Pen& pen) {
  const bool outline_matches =
      to_pixel(pen.line) == to_pixel(pen.fill) && pen.dash == Style::Dash::solid;
  const bool one_color = pen.fills() && (!pen.strokes() || outline_matches);
  if (!one_color || radius > largest_fast_radius) {
    CairoCanvas::disc(center, radius, pen);
    return;
  }
  constexpr double least_radius = 0.7;  // so that a body stays in sight, however far one zooms out
  const double reach = std::max(radius + (pen.strokes() ? pen.width / 2 : 0), least_radius) + 0.5;
  const Table<std::uint32_t> out = pixels();
  const auto bound = [](double place, double low, double high) {
    return static_cast<std::size_t>(std::round(std::clamp(place, low, high)));
  };
  const std::size_t left = bound(center.x - reach, clip_.low.x, clip_.high.x);
  const std::size_t right = bound(center.x + reach, clip_.low.x, clip_.high.x);
  const std::size_t top = bound(center.y - reach, clip_.low.y, clip_.high.y);
  const std::size_t bottom = bound(center.y + reach, clip_.low.y, clip_.high.y);
  for (std::size_t y = top; y < bottom; ++y) {
    for (std::size_t x = left; x < right; ++x) {
      const Vec2 middle{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5};
      const double covered = std::clamp(reach - length(middle - center), 0.0, 1.0);
      blend(out[y][x], to_pixel(pen.fill),
            static_cast<std::uint32_t>(opaque * covered * std::fmin(pen.fill.a, 1)));
    }
  }
  cairo_surface_mark_dirty(surface());
}

}  // namespace drawing
