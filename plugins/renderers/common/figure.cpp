#include "figure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solids.hpp"

namespace drawing {
namespace {

struct Tick {
  double value;
  std::string text;
};

/// Round values between two bounds, about `spacing` apart or more.
std::vector<Tick> ticks_between(double low, double high, double spacing) {
  const double power = std::pow(10, std::floor(std::log10(spacing))), rest = spacing / power;
  const double step = power * (rest <= 1 ? 1 : rest <= 2 ? 2 : rest <= 5 ? 5 : 10);
  const int decimals =
      static_cast<int>(std::fmin(std::fmax(-std::floor(std::log10(step) + 1e-9), 0), 12));
  std::vector<Tick> ticks;
  const double first = std::ceil(low / step - 1e-6);
  for (int k = 0; k < 1000 && (first + k) * step <= high + 1e-6 * step; ++k) {
    const double value = (first + k) * step + 0.0;  // never -0
    ticks.push_back(
        {value, fmt::format("{}{:.{}f}", value < 0 ? "−" : "", std::abs(value), decimals)});
  }
  return ticks;
}

class Figure {
 public:
  Figure(Canvas& canvas, const Picture& picture, const Camera& camera)
      : canvas_(canvas),
        picture_(picture),
        to_pixel_(picture, camera, canvas.size, canvas.point),
        brush_(canvas, to_pixel_),
        pt_(canvas.point),
        ink_(picture.background.r + picture.background.g + picture.background.b > 1.5F
                 ? rgb(0x24292F)
                 : rgb(0xE6EDF3)) {}

  void draw(const Camera& camera) {
    canvas_.path(Box{{}, canvas_.size}.corners(), true, {picture_.background});
    canvas_.clip(to_pixel_.plot);
    if (camera.in_3d || camera.fills_canvas) draw_floor();
    brush_.weigh_fans(picture_.primitives);
    std::vector<const Primitive*> raised, over_solids;
    for (const Primitive* primitive : picture_.primitives) {
      if (!camera.in_3d) draw_named(*primitive);
      else if (primitive->form == Primitive::Form::text || primitive->form == Primitive::Form::mesh)
        over_solids.push_back(primitive);
      else if (primitive->style.height > 0) raised.push_back(primitive);
      else draw_named(*primitive);
    }
    draw_raised(brush_, to_pixel_, raised, [&](const Primitive* primitive) { name(primitive); });
    for (const Primitive* primitive : over_solids) draw_named(*primitive);
    name(nullptr);
    canvas_.clip(std::nullopt);
    if (to_pixel_.with_axes && !camera.in_3d) draw_axes();
    if (to_pixel_.with_title) {
      canvas_.text({picture_.title, to_pixel_.title_place, 12 * pt_, ink_, 0.5});
    }
  }

 private:
  void draw_named(const Primitive& primitive) {
    name(&primitive);
    if (primitive.form == Primitive::Form::mesh) draw_mesh(brush_, to_pixel_, primitive);
    else brush_.draw(primitive);
  }

  /// An object's body opens a group under its name, which also takes what follows it directly.
  void name(const Primitive* primitive) {
    const ObjectId object = primitive != nullptr ? primitive->object : nobody;
    const std::string_view part = object != nobody ? primitive->part : "";
    if (object == named_ && (part == part_ || part_.empty())) return;
    named_ = object;
    part_ = part;
    const auto entry = std::ranges::lower_bound(picture_.objects, object, {}, &Picture::Entry::id);
    if (entry == picture_.objects.end() || entry->id != object) return canvas_.group("");
    canvas_.group(part.empty() ? std::string(entry->name)
                               : fmt::format("{} ({})", entry->name, part));
  }

  void draw_floor() {
    const Box extent = picture_.extent;
    const Color faint = mix(picture_.background, ink_, 0.12);
    brush_.draw({Primitive::Form::polygon,
                 {.fill = to_pixel_.in_3d ? mix(picture_.background, ink_, 0.04) : no_color,
                  .line = mix(picture_.background, ink_, 0.3),
                  .line_width = 0.8F},
                 extent.corners()});
    if (!to_pixel_.in_3d || !to_pixel_.with_axes) return;
    for (const bool along_x : {true, false}) {
      const auto place = [&](double along, double aside) {
        return along_x ? Vec2{along, aside} : Vec2{aside, along};
      };
      const Vec2 low = place(extent.low.x, extent.low.y),
                 high = place(extent.high.x, extent.high.y);
      // The numbers stand along the nearer side.
      const bool low_is_near = to_pixel_.facing(place(0, 1)).y > 0;
      const auto outside = [&](double along, double points) {
        const Vec2 edge = place(along, low_is_near ? low.y : high.y),
                   way = to_pixel_(edge + place(0, low_is_near ? -1 : 1)) - to_pixel_(edge);
        return to_pixel_(edge) + points * pt_ / length(way) * way + Vec2{0, 3 * pt_};
      };
      for (const Tick& tick : ticks_between(low.x, high.x, 55 * pt_ / to_pixel_.scale)) {
        brush_.draw({Primitive::Form::segments,
                     {.line = faint, .line_width = 0.6F},
                     std::array{place(tick.value, low.y), place(tick.value, high.y)}});
        canvas_.text({tick.text, outside(tick.value, 14), 9 * pt_, ink_, 0.5});
      }
      canvas_.text(
          {along_x ? "x [m]" : "y [m]", outside((low.x + high.x) / 2, 42), 10 * pt_, ink_, 0.5});
    }
  }

  void draw_axes() {
    const Box plot = to_pixel_.plot;
    const Pen pen{.line = ink_, .width = 0.8 * pt_};
    const Vec2 low = to_pixel_.floor_at({plot.low.x, plot.high.y}),
               high = to_pixel_.floor_at({plot.high.x, plot.low.y});
    const double spacing = 50 * pt_ / to_pixel_.scale;
    canvas_.path(plot.corners(), true, pen);
    for (const Tick& tick : ticks_between(low.x, high.x, spacing)) {
      const Vec2 foot{to_pixel_({tick.value, 0}).x, plot.high.y};
      canvas_.path(std::array{foot, foot + Vec2{0, 3.5 * pt_}}, false, pen);
      canvas_.text({tick.text, foot + Vec2{0, 14 * pt_}, 9 * pt_, ink_, 0.5});
    }
    std::size_t widest = 0;
    for (const Tick& tick : ticks_between(low.y, high.y, spacing)) {
      const Vec2 foot{plot.low.x, to_pixel_({0, tick.value}).y};
      canvas_.path(std::array{foot, foot - Vec2{3.5 * pt_, 0}}, false, pen);
      canvas_.text({tick.text, foot + Vec2{-6 * pt_, 3.2 * pt_}, 9 * pt_, ink_, 1});
      widest = std::max(widest, tick.text.size() - (tick.value < 0 ? 2 : 0));
    }
    const Vec2 middle = 0.5 * (plot.low + plot.high);
    canvas_.text({"x [m]", {middle.x, plot.high.y + 27 * pt_}, 10 * pt_, ink_, 0.5});
    canvas_.text({"y [m]",
                  {plot.low.x - (12 + 5.8 * static_cast<double>(widest)) * pt_, middle.y},
                  10 * pt_,
                  ink_,
                  0.5,
                  true});
  }

  Canvas& canvas_;
  const Picture& picture_;
  Projection to_pixel_;
  Brush brush_;
  double pt_;
  Color ink_;
  ObjectId named_ = nobody;
  std::string_view part_;
};

}  // namespace

void draw_figure(Canvas& canvas, const Picture& picture, const Camera& camera) {
  Figure(canvas, picture, camera).draw(camera);
}

}  // namespace drawing
