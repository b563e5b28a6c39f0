#include "primitive_drawer.hpp"

#include <algorithm>

namespace drawing {
namespace {

using Form = Primitive::Form;

constexpr double far = 30'000;  // pixels; Cairo's fixed-point numbers overflow not far beyond

bool is_finite(Vec2 point) { return std::isfinite(point.x + point.y); }

/// Sutherland and Hodgman's clipping, against each side of a square round the canvas.
std::vector<Vec2> cut_to_reach(std::vector<Vec2> points, bool closed) {
  for (const Vec2 outward : {Vec2{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    std::vector<Vec2> kept;
    for (std::size_t k = 0; k < points.size(); ++k) {
      const Vec2 a = points[k], b = points[(k + 1) % points.size()];
      const double beyond_a = dot(a, outward) - far, beyond_b = dot(b, outward) - far;
      if (beyond_a <= 0) kept.push_back(a);
      if ((beyond_a <= 0) != (beyond_b <= 0) && (closed || k + 1 < points.size()))
        kept.push_back(a + beyond_a / (beyond_a - beyond_b) * (b - a));
    }
    points = std::move(kept);
  }
  return points;
}

}  // namespace

std::optional<std::array<Vec2, 2>> clip_segment(Vec2 a, Vec2 b, Box box) {
  if (!is_finite(a) || !is_finite(b)) return std::nullopt;
  const Vec2 way = b - a;
  double enter = 0, leave = 1;
  for (const auto& [toward, room] : {std::pair(-way.x, a.x - box.low.x),
                                     {way.x, box.high.x - a.x},
                                     {-way.y, a.y - box.low.y},
                                     {way.y, box.high.y - a.y}}) {
    if (toward < 0) enter = std::max(enter, room / toward);
    else if (toward > 0) leave = std::min(leave, room / toward);
    else if (room < 0) return std::nullopt;
  }
  if (enter > leave) return std::nullopt;
  return std::array{a + enter * way, a + leave * way};
}

bool PrimitiveDrawer::is_seen(Box box, double margin) const {
  const Box& plot = to_pixel_.plot;
  return box.high.x + margin >= plot.low.x && box.low.x - margin <= plot.high.x &&
         box.high.y + margin >= plot.low.y && box.low.y - margin <= plot.high.y;
}

std::span<const Vec2> PrimitiveDrawer::project(std::span<const Vec2> points) {
  pixels_.clear();
  for (const Vec2 point : points) pixels_.push_back(to_pixel_(point));
  return pixels_;
}

std::span<const Vec2> PrimitiveDrawer::ring(Vec2 center, double radius) {
  // With this many for the root of its pixels, a side strays a tenth of a pixel from the circle.
  constexpr double corners_per_root = 7, fewest = 8, most = 720;
  const double wanted = corners_per_root * std::sqrt(radius * to_pixel_.scale);
  const int corners = static_cast<int>(clamp_or_least(wanted, fewest, most));
  ring_.clear();
  for (int k = 0; k < corners; ++k)
    ring_.push_back(center + radius * direction(2 * pi * k / corners));
  return ring_;
}

void PrimitiveDrawer::path(std::span<const Vec2> points, bool closed, const Pen& pen) {
  Box box{{infinity, infinity}, {-infinity, -infinity}};
  bool is_in_reach = true;
  for (const Vec2 point : points) {
    if (std::isnan(point.x)) continue;
    is_in_reach = is_in_reach && std::abs(point.x) <= far && std::abs(point.y) <= far;
    box = box.including(point);
  }
  if (!is_seen(box, pen.width)) return;
  if (is_in_reach) {
    canvas_.path(points, closed, pen);
    return;
  }
  std::vector<Vec2> kept;
  for (auto begin = points.begin(); begin != points.end();) {
    const auto end = std::find_if_not(begin, points.end(), is_finite);
    for (const Vec2 point : cut_to_reach({begin, end}, closed)) kept.push_back(point);
    kept.push_back(pen_up);
    begin = std::find_if(end, points.end(), is_finite);
  }
  canvas_.path(kept, closed, pen);
}

void PrimitiveDrawer::draw_discs(const Primitive& primitive, const Pen& pen) {
  const bool on_floor = primitive.form == Form::discs;
  const double radius = primitive.size * (on_floor ? to_pixel_.scale : canvas_.point);
  for (const Vec2 center : primitive.points) {
    const Vec2 pixel = to_pixel_(center);
    if (!(radius > 0) || !is_seen({pixel, pixel}, radius + pen.width)) continue;
    if (on_floor && radius > far / 4) {
      path(project(ring(center, primitive.size)), true, pen);
    } else {
      canvas_.disc(pixel, std::min(radius, far), pen);
    }
  }
}

void PrimitiveDrawer::draw_cloud(const Primitive& cloud) {
  const double radius = clamp_or_least(cloud.size * canvas_.point, 0, far);
  const std::size_t stride = stride_from_above(cloud);
  for (std::size_t k = 0; k < cloud.vertices.size(); k += stride) {
    const Vec3 point = cloud.pose.to_world(to_vec3(cloud.vertices[k]));
    const Vec2 pixel = to_pixel_({point.x, point.y});
    if (!is_seen({pixel, pixel}, radius)) continue;
    canvas_.disc(pixel, radius,
                 {cloud.style.fill.a > 0 ? cloud.style.fill : color_of_height(point.z - ground_)});
  }
}

void PrimitiveDrawer::draw_segments(const Pen& pen) {
  const Vec2 margin{pen.width, pen.width};
  std::size_t kept = 0;
  for (std::size_t k = 0; k + 1 < pixels_.size(); k += 2) {
    if (const auto ends =
            clip_segment(pixels_[k], pixels_[k + 1],
                         {to_pixel_.plot.low - margin, to_pixel_.plot.high + margin})) {
      pixels_[kept] = (*ends)[0];
      pixels_[kept + 1] = (*ends)[1];
      kept += 2;
    }
  }
  if (kept > 0 && pen.strokes()) canvas_.segments(std::span(pixels_).first(kept), pen);
}

std::size_t PrimitiveDrawer::stride_of(const Primitive& fan) const {
  if (fan.ranges.empty()) return 0;
  const Vec2 start = to_pixel_(fan.points[0]);
  const double reach = std::ranges::max(fan.ranges) * to_pixel_.scale;
  if (!is_seen({start, start}, reach)) return 0;
  constexpr double longest_stride = 64;
  const double spacing = std::abs(fan.size * reach);  // pixels, between the ends of two beams
  return static_cast<std::size_t>(thinning_ *
                                  clamp_or_least(canvas_.finest / spacing, 1, longest_stride));
}

void PrimitiveDrawer::balance_fans(std::span<const Primitive* const> primitives) {
  constexpr double most_cover = 0.25;  // of the plot, were all the ink spread evenly
  constexpr double most_fading = 5, most_thinning = 8;  // beams get paler first, and then fewer
  const Vec2 room = to_pixel_.plot.size();
  const double longest_counted = length(room) / 4;  // pixels; the rest is likely out of view
  double ink = 0;                                   // in pixels
  for (const Primitive* fan : primitives) {
    const std::size_t stride = fan->form == Form::fan ? stride_of(*fan) : 0;
    for (std::size_t k = 0; stride > 0 && k < fan->ranges.size(); k += stride) {
      ink += std::fmin(fan->ranges[k] * to_pixel_.scale, longest_counted) * fan->style.line.a *
             fan->style.line_width * canvas_.point;
    }
  }
  const double excess = std::fmax(ink / (most_cover * room.x * room.y), 1);
  thinning_ = std::clamp(std::floor(excess / most_fading), 1.0, most_thinning);
  fading_ = thinning_ / excess;
}

void PrimitiveDrawer::draw_fan(const Primitive& primitive, Pen pen) {
  const std::size_t stride = stride_of(primitive);
  if (stride == 0) return;
  pen.line = with_opacity(pen.line, fading_);
  const Vec2 origin = primitive.points[0], start = to_pixel_(origin);
  const Vec2 turn = direction(static_cast<double>(stride) * primitive.size);
  Vec2 way = 1 / length(primitive.points[1] - origin) * (primitive.points[1] - origin);
  pixels_.clear();
  for (std::size_t k = 0; k < primitive.ranges.size(); k += stride) {
    pixels_.push_back(start);
    pixels_.push_back(to_pixel_(origin + primitive.ranges[k] * way));
    way = rotate(way, turn);
  }
  draw_segments(pen);
}

void PrimitiveDrawer::draw_text(const Primitive& primitive) {
  constexpr double largest = 2000;       // pixels: of its letters, and of its reach into the view
  constexpr double letter_width = 0.55;  // of the font's size, on average
  Vec2 place = to_pixel_(primitive.points[0]);
  if (!(primitive.size > 0) || !is_seen({place, place}, largest)) return;
  const double size = std::min(primitive.size * canvas_.point, largest);
  // An object's label moves left, rather than be cut off at the plot's edge.
  if (primitive.object != nobody && is_seen({place, place}, size)) {
    const double width = letter_width * size * static_cast<double>(primitive.text.size());
    place.x = std::min(place.x, to_pixel_.plot.high.x - width);
  }
  canvas_.text(label_of(primitive, place, size, canvas_.point));
}

void PrimitiveDrawer::draw(const Primitive& primitive) {
  const Style& style = primitive.style;
  const double width = style.line_width * (style.width_in_metres ? to_pixel_.scale : canvas_.point);
  const Pen pen{style.fill, style.line, clamp_or_least(width, 0, far), style.dash};
  const Projection& at = to_pixel_;
  const std::span<const Vec2> points = primitive.points;
  switch (primitive.form) {
    case Form::discs:
    case Form::markers: draw_discs(primitive, pen); break;
    case Form::fan: draw_fan(primitive, pen); break;
    case Form::segments:
      project(points);
      draw_segments(pen);
      break;
    case Form::polyline:
      path(project(points), false, {no_color, pen.line, pen.width, pen.dash});
      break;
    case Form::sprite: {
      const Parallelogram place{at(points[0]), at(points[1]) - at(points[0]),
                                at(points[3]) - at(points[0])};
      const bool is_drawn = canvas_.sprite(std::string(primitive.text), place, style.fill.a);
      if (!is_drawn) path(project(points), true, pen);
      break;
    }
    case Form::polygon: path(project(points), true, pen); break;
    case Form::text: draw_text(primitive); break;
    case Form::solid: break;
    case Form::cloud: draw_cloud(primitive); break;
    case Form::lines:
      pixels_.clear();
      for (const Float3 vertex : primitive.vertices) {
        const Vec3 point = primitive.pose.to_world(to_vec3(vertex));
        pixels_.push_back(to_pixel_({point.x, point.y}));
      }
      draw_segments(pen);
      break;
    case Form::image:
      if (primitive.pixels.count * primitive.pixels.length == 0) break;
      canvas_.image(primitive.pixels,
                    {at(points[0]), at({points[1].x, points[0].y}) - at(points[0]),
                     at({points[0].x, points[1].y}) - at(points[0])});
      break;
  }
}

}  // namespace drawing
