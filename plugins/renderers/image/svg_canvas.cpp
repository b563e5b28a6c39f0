#include "svg_canvas.hpp"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <paddock/text.hpp>

#include "../common/cairo_canvas.hpp"

namespace drawing {
namespace {

std::string paint(std::string_view attribute, Color color) {
  std::string text = fmt::format(R"( {}="#{:06x}")", attribute, to_pixel(color) & 0xFFFFFF);
  return color.a < 1 ? text + fmt::format(R"( {}-opacity="{:.3g}")", attribute, color.a) : text;
}

std::string attributes_of(const Pen& pen) {
  std::string text = pen.fills() ? paint("fill", pen.fill) : R"( fill="none")";
  if (!pen.strokes()) return text;
  text += paint("stroke", pen.line) + fmt::format(R"( stroke-width="{:.2f}")", pen.width);
  return pen.dashes().empty()
             ? text
             : text + fmt::format(R"( stroke-dasharray="{:.2f}")", fmt::join(pen.dashes(), " "));
}

std::string to_base64(std::string_view bytes) {
  using namespace boost::archive::iterators;
  using Digits = base64_from_binary<transform_width<const char*, 6, 8>>;
  std::string text(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  while (text.size() % 4 != 0) text += '=';
  return text;
}

std::string_view anchor_of(const Label& label) {
  if (label.anchor == 0) return "";
  return label.anchor == Label::right_aligned ? R"( text-anchor="end")"
                                              : R"( text-anchor="middle")";
}

/// An image on the unit square.
std::string image_element(cairo_surface_t* surface, std::string_view attributes) {
  return fmt::format(
      R"(<image width="1" height="1" preserveAspectRatio="none"{} xlink:href="data:image/png;base64,{}"/>)",
      attributes, to_base64(encode_png(surface)));
}

std::string transform_to(const Parallelogram& place) {
  const Vec2 top_left = place.corner + place.up;
  return fmt::format(R"svg( transform="matrix({:.2f} {:.2f} {:.2f} {:.2f} {:.2f} {:.2f})")svg",
                     place.across.x, place.across.y, -place.up.x, -place.up.y, top_left.x,
                     top_left.y);
}

}  // namespace

SvgCanvas::SvgCanvas(Vec2 pixels, double dpi) {
  size = pixels;
  svg_ =
      fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{:.6g}pt" height="{:.6g}pt" viewBox="0 0 {} {}"
 font-family="DejaVu Sans, sans-serif" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">
)",
                  size.x * points_per_inch / dpi, size.y * points_per_inch / dpi, size.x, size.y);
}

// A group is opened by its first element, so that what is out of view leaves no empty one.
void SvgCanvas::add(std::string_view element) {
  if (!title_.empty() && !in_group_) {
    svg_ += "<g><title>" + escape_xml(title_) + "</title>\n";
    in_group_ = true;
  }
  svg_ += element;
  svg_ += '\n';
}

void SvgCanvas::group(std::string_view title) {
  if (in_group_) svg_ += "</g>\n";
  in_group_ = false;
  title_ = title;
}

void SvgCanvas::path(std::span<const Vec2> points, bool closed, const Pen& pen) {
  std::string steps;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (std::isnan(points[k].x)) continue;
    const bool starts = k == 0 || std::isnan(points[k - 1].x),
               ends = k + 1 == points.size() || std::isnan(points[k + 1].x);
    steps += fmt::format("{}{:.2f} {:.2f}{}", starts ? 'M' : 'L', points[k].x, points[k].y,
                         ends && closed ? "Z" : "");
  }
  if (!steps.empty()) add(fmt::format(R"(<path d="{}"{}/>)", steps, attributes_of(pen)));
}

void SvgCanvas::segments(std::span<const Vec2> ends, const Pen& pen) {
  std::vector<Vec2> points;
  for (std::size_t k = 0; k < ends.size(); k += 2)
    points.insert(points.end(), {ends[k], ends[k + 1], pen_up});
  path(points, false, {no_color, pen.line, pen.width, pen.dash});
}

void SvgCanvas::disc(Vec2 center, double radius, const Pen& pen) {
  add(fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}"{}/>)", center.x, center.y, radius,
                  attributes_of(pen)));
}

void SvgCanvas::text(const Label& label) {
  const std::string rotation = label.upright
                                   ? fmt::format(R"svg( transform="rotate(-90 {:.2f} {:.2f})")svg",
                                                 label.place.x, label.place.y)
                                   : "";
  std::string id;
  // Not `paint-order`, as a program that doesn't know it would paint the halo over the letters.
  if (label.halo.strokes()) {
    ++halo_count_;
    id = fmt::format(R"( id="label{}")", halo_count_);
    add(fmt::format(R"(<use xlink:href="#label{}"{}/>)", halo_count_, attributes_of(label.halo)));
  }
  add(fmt::format(R"(<text x="{:.2f}" y="{:.2f}" font-size="{:.2f}"{}{}{}{}>{}</text>)",
                  label.place.x, label.place.y, label.size, id, paint("fill", label.color),
                  anchor_of(label), rotation, escape_xml(label.text)));
}

void SvgCanvas::image(Table<const std::uint32_t> pixels, const Parallelogram& place) {
  add(image_element(make_surface(pixels).get(),
                    transform_to(place) +
                        R"( image-rendering="optimizeSpeed" style="image-rendering:pixelated")"));
}

bool SvgCanvas::sprite(const std::string& file, const Parallelogram& place, double opacity) {
  const auto [known, fresh] = sprites_.try_emplace(file, 0);
  if (fresh) {
    const Surface source(cairo_image_surface_create_from_png(file.c_str()));
    if (cairo_surface_status(source.get()) != CAIRO_STATUS_SUCCESS) return false;
    known->second = sprites_.size();
    add("<defs>" + image_element(source.get(), fmt::format(R"( id="sprite{}")", known->second)) +
        "</defs>");
  }
  if (known->second != 0)
    add(fmt::format(R"(<use xlink:href="#sprite{}" opacity="{:.3g}"{}/>)", known->second, opacity,
                    transform_to(place)));
  return known->second != 0;
}

void SvgCanvas::clip(std::optional<Box> box) {
  if (!box) {
    svg_ += "</g>\n";
    return;
  }
  svg_ += fmt::format(
      R"svg(<clipPath id="plot"><rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}"/></clipPath>
<g clip-path="url(#plot)">
)svg",
      box->low.x, box->low.y, box->high.x - box->low.x, box->high.y - box->low.y);
}

}  // namespace drawing
