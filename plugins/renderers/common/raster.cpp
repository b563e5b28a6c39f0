#include <algorithm>

#include "cairo_canvas.hpp"
#include "primitive_drawer.hpp"

namespace drawing {
namespace {

/// `share` runs from 0 to 256.
void blend(std::uint32_t& pixel, std::uint32_t color, std::uint32_t share) {
  const auto mixed = [&](std::uint32_t mask) {
    return ((pixel & mask) * (256 - share) + (color & mask) * share + (0x808080 & mask)) >> 8 &
           mask;
  };
  pixel = mixed(0xFF00FF) | mixed(0x00FF00);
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

// Wu's lines: each step along the longer axis shares its ink between two pixels.
void Raster::segments(std::span<const Vec2> ends, const Pen& pen) {
  if (pen.width > 1.5 || pen.dash != Style::Dash::solid) return CairoCanvas::segments(ends, pen);
  const Table<std::uint32_t> out = pixels();
  const std::uint32_t color = to_pixel(pen.line);
  const Box inside{clip_.low + Vec2{0.51, 0.51}, clip_.high - Vec2{0.51, 0.51}};
  for (std::size_t k = 0; k < ends.size(); k += 2) {
    const auto clipped = clip_segment(ends[k], ends[k + 1], inside);
    if (!clipped) continue;
    auto [a, b] = *clipped;
    const bool steep = std::abs(b.y - a.y) > std::abs(b.x - a.x);
    if (steep) a = {a.y, a.x}, b = {b.y, b.x};
    if (a.x > b.x) std::swap(a, b);
    const double first = std::ceil(a.x - 0.5), slope = (b.y - a.y) / (b.x - a.x);
    if (!(first + 0.5 < b.x)) continue;
    const auto ink = static_cast<std::uint32_t>(
        256 * std::fmin(std::fmax(pen.line.a * pen.width * std::sqrt(1 + slope * slope), 0), 1));
    const std::size_t along = steep ? out.stride : 1, aside = steep ? 1 : out.stride;
    auto y = static_cast<std::int64_t>(0x1p32 * (a.y - 0.5 + slope * (first + 0.5 - a.x)));
    const auto rise = static_cast<std::int64_t>(0x1p32 * slope);
    for (auto x = static_cast<std::size_t>(first),
              end = static_cast<std::size_t>(std::floor(b.x + 0.5));
         x < end; ++x, y += rise) {
      std::uint32_t* const pixel = out.data + x * along + static_cast<std::size_t>(y >> 32) * aside;
      const std::uint32_t second = static_cast<std::uint32_t>(y >> 24 & 255) * ink >> 8;
      blend(pixel[0], color, ink - second);
      blend(pixel[aside], color, second);
    }
  }
  cairo_surface_mark_dirty(surface());
}

void Raster::disc(Vec2 center, double radius, const Pen& pen) {
  const bool one_color =
      pen.fills() && (!pen.strokes() ||
                      (to_pixel(pen.line) == to_pixel(pen.fill) && pen.dash == Style::Dash::solid));
  if (!one_color || radius > 6) return CairoCanvas::disc(center, radius, pen);
  // However far the view is zoomed out, a body stays in sight.
  const double reach = std::max(radius + (pen.strokes() ? pen.width / 2 : 0), 0.7) + 0.5;
  const Table<std::uint32_t> out = pixels();
  const auto bound = [](double place, double low, double high) {
    return static_cast<std::size_t>(std::round(std::clamp(place, low, high)));
  };
  for (std::size_t y = bound(center.y - reach, clip_.low.y, clip_.high.y);
       y < bound(center.y + reach, clip_.low.y, clip_.high.y); ++y) {
    for (std::size_t x = bound(center.x - reach, clip_.low.x, clip_.high.x);
         x < bound(center.x + reach, clip_.low.x, clip_.high.x); ++x) {
      const double covered =
          reach - length(Vec2{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5} - center);
      blend(out[y][x], to_pixel(pen.fill),
            static_cast<std::uint32_t>(256 * std::clamp(covered, 0.0, 1.0) *
                                       std::fmin(pen.fill.a, 1)));
    }
  }
  cairo_surface_mark_dirty(surface());
}

}  // namespace drawing
