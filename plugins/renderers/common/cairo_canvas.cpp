#include "cairo_canvas.hpp"

#include "bundled_files.hpp"

namespace drawing {
namespace {

void set_color(cairo_t* cairo, Color color) {
  cairo_set_source_rgba(cairo, color.r, color.g, color.b, color.a);
}

}  // namespace

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw Error(std::string("cannot draw the picture: ") + cairo_status_to_string(status));
}

Surface make_surface(Table<const std::uint32_t> pixels) {
  // Cairo's images end at 32,767 pixels a side, so a larger one is thinned out.
  constexpr std::size_t longest_side = 32'000;
  const std::size_t across = pixels.length / longest_side + 1, up = pixels.count / longest_side + 1;
  const std::size_t width = pixels.length / across, height = pixels.count / up;
  Surface surface(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, static_cast<int>(width),
                                             static_cast<int>(height)));
  check(cairo_surface_status(surface.get()));
  auto* const out = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(surface.get()));
  for (std::size_t y = 0; y < height; ++y) {
    const std::size_t row = height - 1 - y;  // Cairo's count from the top
    for (std::size_t column = 0; column < width; ++column) {
      const std::uint32_t pixel = pixels[row * up][column * across], opacity = pixel >> 24;
      const auto premultiplied = [&](int shift) {
        return ((pixel >> shift & 255) * opacity + 127) / 255 << shift;
      };
      out[y * width + column] =
          opacity << 24 | premultiplied(16) | premultiplied(8) | premultiplied(0);
    }
  }
  cairo_surface_mark_dirty(surface.get());
  return surface;
}

cairo_status_t append_bytes(void* text, const unsigned char* bytes, unsigned count) noexcept try {
  static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), count);
  return CAIRO_STATUS_SUCCESS;
} catch (const std::bad_alloc&) {
  return CAIRO_STATUS_NO_MEMORY;
}

std::string encode_png(cairo_surface_t* surface) {
  std::string bytes;
  check(cairo_surface_write_to_png_stream(surface, append_bytes, &bytes));
  return bytes;
}

OwnedTexture read_png(const std::string& path) {
  const Surface file(cairo_image_surface_create_from_png(path.c_str()));
  OwnedTexture texture;
  if (cairo_surface_status(file.get()) != CAIRO_STATUS_SUCCESS) return texture;
  const int width = cairo_image_surface_get_width(file.get());
  const int height = cairo_image_surface_get_height(file.get());
  texture.width = static_cast<std::size_t>(width);
  texture.pixels.resize(texture.width * static_cast<std::size_t>(height));
  const Surface flipped(
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(texture.pixels.data()),
                                          CAIRO_FORMAT_ARGB32, width, height, 4 * width));
  cairo_t* const cairo = cairo_create(flipped.get());
  cairo_scale(cairo, 1, -1);
  cairo_set_source_surface(cairo, file.get(), 0, -height);
  cairo_paint(cairo);
  cairo_destroy(cairo);
  cairo_surface_flush(flipped.get());
  return texture;
}

CairoCanvas::CairoCanvas(Surface surface, Vec2 pixels)
    : surface_(std::move(surface)), cairo_(cairo_create(surface_.get())) {
  size = pixels;
  cairo_set_fill_rule(cairo_, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_set_line_cap(cairo_, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
  offer_bundled_font();
  cairo_select_font_face(cairo_, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_font_options_t* const options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);  // no coloured fringes
  cairo_set_font_options(cairo_, options);
  cairo_font_options_destroy(options);
}

void CairoCanvas::finish_path(const Pen& pen) {
  if (pen.fills()) {
    set_color(cairo_, pen.fill);
    cairo_fill_preserve(cairo_);
  }
  if (pen.strokes()) {
    const std::vector<double> dashes = pen.dashes();
    set_color(cairo_, pen.line);
    cairo_set_line_width(cairo_, pen.width);
    cairo_set_dash(cairo_, dashes.data(), static_cast<int>(dashes.size()), 0);
    cairo_stroke(cairo_);
  }
  cairo_new_path(cairo_);
}

void CairoCanvas::path(std::span<const Vec2> points, bool closed, const Pen& pen) {
  for (const Vec2 place : points) {
    if (!std::isnan(place.x)) {
      cairo_line_to(cairo_, place.x, place.y);
      continue;
    }
    if (closed) cairo_close_path(cairo_);
    cairo_new_sub_path(cairo_);
  }
  if (closed) cairo_close_path(cairo_);
  finish_path(pen);
}

void CairoCanvas::segments(std::span<const Vec2> ends, const Pen& pen) {
  for (std::size_t k = 0; k < ends.size(); k += 2)
    path(ends.subspan(k, 2), false, {no_color, pen.line, pen.width, pen.dash});
}

void CairoCanvas::disc(Vec2 center, double radius, const Pen& pen) {
  cairo_arc(cairo_, center.x, center.y, radius, 0, 2 * pi);
  cairo_close_path(cairo_);
  finish_path(pen);
}

void CairoCanvas::text(const Label& label) {
  const std::string words(label.text);
  cairo_save(cairo_);
  constexpr double least_size = 0.5;  // pixels, as Cairo fails on a size of 0
  cairo_set_font_size(cairo_, std::max(label.size, least_size));
  cairo_text_extents_t extents{};
  if (label.anchor != 0) cairo_text_extents(cairo_, words.c_str(), &extents);
  cairo_translate(cairo_, label.place.x, label.place.y);
  if (label.upright) cairo_rotate(cairo_, -pi / 2);
  const double start = -label.anchor * extents.x_advance;
  if (label.halo.strokes()) {
    cairo_move_to(cairo_, start, 0);
    cairo_text_path(cairo_, words.c_str());
    finish_path(label.halo);
  }
  cairo_move_to(cairo_, start, 0);
  set_color(cairo_, label.color);
  cairo_show_text(cairo_, words.c_str());
  cairo_restore(cairo_);
  cairo_new_path(cairo_);
}

void CairoCanvas::paint(cairo_surface_t* source, const Parallelogram& place, cairo_filter_t filter,
                        double opacity) {
  const double width = cairo_image_surface_get_width(source),
               height = cairo_image_surface_get_height(source);
  const double area = std::abs(cross(place.across, place.up));
  const Vec2 top_left = place.corner + place.up;
  // Cairo stays failed for good after a matrix that it can't invert.
  constexpr double least_area = 0.01, furthest = 1e7;  // in pixels
  if (!(area > least_area && area < furthest * furthest && length(top_left) < furthest)) return;
  const cairo_matrix_t matrix{place.across.x / width,
                              place.across.y / width,
                              -place.up.x / height,
                              -place.up.y / height,
                              top_left.x,
                              top_left.y};
  cairo_save(cairo_);
  cairo_transform(cairo_, &matrix);
  cairo_set_source_surface(cairo_, source, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo_),
                           area < width * height ? CAIRO_FILTER_GOOD : filter);
  cairo_paint_with_alpha(cairo_, opacity);
  cairo_restore(cairo_);
}

void CairoCanvas::image(Table<const std::uint32_t> pixels, const Parallelogram& place) {
  paint(make_surface(pixels).get(), place, CAIRO_FILTER_NEAREST, 1);
}

bool CairoCanvas::sprite(const std::string& file, const Parallelogram& place, double opacity) {
  Surface& source = sprites_[file];
  if (!source) source.reset(cairo_image_surface_create_from_png(file.c_str()));
  if (cairo_surface_status(source.get()) != CAIRO_STATUS_SUCCESS) return false;
  paint(source.get(), place, CAIRO_FILTER_BILINEAR, opacity);
  return true;
}

void CairoCanvas::clip(std::optional<Box> box) {
  cairo_reset_clip(cairo_);
  if (!box) return;
  // On whole pixels, which is many times faster.
  const Vec2 low{std::round(box->low.x), std::round(box->low.y)};
  cairo_rectangle(cairo_, low.x, low.y, std::round(box->high.x) - low.x,
                  std::round(box->high.y) - low.y);
  cairo_clip(cairo_);
}

}  // namespace drawing
