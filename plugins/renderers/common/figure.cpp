#include "figure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solids.hpp"

namespace drawing {
namespace {

// Sizes in typographic points.
constexpr double title_size = 12, name_size = 10, number_size = 9;  // of letters
constexpr double frame_width = 0.8, grid_width = 0.6;
constexpr double tick_length = 3.5, tick_spacing = 50, tick_spacing_3d = 55;
// How far an axis's numbers and its name stand from it.
constexpr double number_offset = 14, name_offset = 27, name_offset_3d = 42;
constexpr double y_number_offset = 6, y_name_offset = 12;
constexpr double digit_width = 5.8;
constexpr double number_drop = 3.2, drop_3d = 3;  // from the middle of a line to its baseline

constexpr std::string_view minus = "−";

struct Tick {
  double value;
  std::string text;

  std::size_t letters() const { return value < 0 ? text.size() - minus.size() + 1 : text.size(); }
};

/// The least of 1, 2 and 5 times a power of ten that is at least `spacing`.
double round_step(double spacing) {
  const double power = std::pow(10, std::floor(std::log10(spacing)));
  for (const double factor : {1, 2, 5}) {
    if (spacing / power <= factor) return power * factor;
  }
  return power * 10;
}

/// Round values between two bounds, about `spacing` apart or more.
std::vector<Tick> ticks_between(double low, double high, double spacing) {
  constexpr int most_ticks = 1000, most_decimals = 12;
  constexpr double rounding = 1e-6;  // steps
  const double step = round_step(spacing);
  const double exponent = std::floor(std::log10(step) + rounding);
  const int decimals = static_cast<int>(clamp_or_least(-exponent, 0, most_decimals));
  std::vector<Tick> ticks;
  const double first = std::ceil(low / step - rounding);
  for (int k = 0; k < most_ticks && (first + k) * step <= high + rounding * step; ++k) {
    const double value = (first + k) * step + 0.0;  // never -0
    ticks.push_back(
        {value, fmt::format("{}{:.{}f}", value < 0 ? minus : "", std::abs(value), decimals)});
  }
  return ticks;
}

/// For axes and words.
Color ink_on(Color background) {
  constexpr Color near_black = rgb(0x24292F), near_white = rgb(0xE6EDF3);
  const float brightness = (background.r + background.g + background.b) / 3;
  return brightness > 0.5F ? near_black : near_white;
}

class Figure {
 public:
  Figure(Canvas& canvas, const Picture& picture, const Camera& camera)
      : canvas_(canvas),
        picture_(picture),
        to_pixel_(picture, camera, canvas.size, canvas.point),
        drawer_(canvas, to_pixel_),
        pt_(canvas.point),
        ink_(ink_on(picture.background)) {}

  void draw(const Camera& camera) {
    canvas_.path(Box{{}, canvas_.size}.corners(), true, {picture_.background});
    canvas_.clip(to_pixel_.plot);
    if (camera.in_3d || camera.fills_canvas) draw_floor();
    drawer_.balance_fans(picture_.primitives);
    std::vector<const Primitive*> raised, over_solids;
    for (const Primitive* primitive : picture_.primitives) {
      if (!camera.in_3d) draw_named(*primitive);
      else if (primitive->form == Primitive::Form::text || primitive->form == Primitive::Form::mesh)
        over_solids.push_back(primitive);
      else if (primitive->style.height > 0) raised.push_back(primitive);
      else draw_named(*primitive);
    }
    draw_raised(drawer_, to_pixel_, raised, [&](const Primitive* primitive) { name(primitive); });
    for (const Primitive* primitive : over_solids) draw_named(*primitive);
    name(nullptr);
    canvas_.clip(std::nullopt);
    if (to_pixel_.with_axes && !camera.in_3d) draw_axes();
    if (to_pixel_.with_title) {
      canvas_.text(
          {picture_.title, to_pixel_.title_place, title_size * pt_, ink_, Label::centered});
    }
  }

 private:
  void draw_named(const Primitive& primitive) {
    name(&primitive);
    if (primitive.form == Primitive::Form::mesh) draw_mesh(drawer_, to_pixel_, primitive);
    else drawer_.draw(primitive);
  }

  /// An object's body opens a group under its name, which also takes what follows it directly.
  void name(const Primitive* primitive) {
    const ObjectId object = primitive != nullptr ? primitive->object : nobody;
    const std::string_view part = object != nobody ? primitive->part : "";
    if (object == named_ && (part == part_ || part_.empty())) return;
    named_ = object;
    part_ = part;
    const auto entry = std::ranges::lower_bound(picture_.objects, object, {}, &Picture::Entry::id);
    if (entry == picture_.objects.end() || entry->id != object) canvas_.group("");
    else if (part.empty()) canvas_.group(entry->name);
    else canvas_.group(fmt::format("{} ({})", entry->name, part));
  }

  void draw_floor() {
    const Box extent = picture_.extent;
    constexpr double floor_ink = 0.04, grid_ink = 0.12,
                     edge_ink = 0.3;  // shares, on the background
    const Color faint = mix(picture_.background, ink_, grid_ink);
    drawer_.draw({Primitive::Form::polygon,
                  {.fill = to_pixel_.in_3d ? mix(picture_.background, ink_, floor_ink) : no_color,
                   .line = mix(picture_.background, ink_, edge_ink),
                   .line_width = static_cast<float>(frame_width)},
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
        return to_pixel_(edge) + points * pt_ / length(way) * way + Vec2{0, drop_3d * pt_};
      };
      for (const Tick& tick :
           ticks_between(low.x, high.x, tick_spacing_3d * pt_ / to_pixel_.scale)) {
        drawer_.draw({Primitive::Form::segments,
                      {.line = faint, .line_width = static_cast<float>(grid_width)},
                      std::array{place(tick.value, low.y), place(tick.value, high.y)}});
        canvas_.text({tick.text, outside(tick.value, number_offset), number_size * pt_, ink_,
                      Label::centered});
      }
      canvas_.text({along_x ? "x [m]" : "y [m]", outside((low.x + high.x) / 2, name_offset_3d),
                    name_size * pt_, ink_, Label::centered});
    }
  }

  void draw_axes() {
    const Box plot = to_pixel_.plot;
    const Pen pen{.line = ink_, .width = frame_width * pt_};
    const Vec2 low = to_pixel_.floor_at({plot.low.x, plot.high.y}),
               high = to_pixel_.floor_at({plot.high.x, plot.low.y});
    const double spacing = tick_spacing * pt_ / to_pixel_.scale;
    canvas_.path(plot.corners(), true, pen);
    for (const Tick& tick : ticks_between(low.x, high.x, spacing)) {
      const Vec2 foot{to_pixel_({tick.value, 0}).x, plot.high.y};
      canvas_.path(std::array{foot, foot + Vec2{0, tick_length * pt_}}, false, pen);
      canvas_.text({tick.text, foot + Vec2{0, number_offset * pt_}, number_size * pt_, ink_,
                    Label::centered});
    }
    std::size_t widest = 0;
    for (const Tick& tick : ticks_between(low.y, high.y, spacing)) {
      const Vec2 foot{plot.low.x, to_pixel_({0, tick.value}).y};
      canvas_.path(std::array{foot, foot - Vec2{tick_length * pt_, 0}}, false, pen);
      canvas_.text({tick.text, foot + Vec2{-y_number_offset * pt_, number_drop * pt_},
                    number_size * pt_, ink_, Label::right_aligned});
      widest = std::max(widest, tick.letters());
    }
    const Vec2 middle = 0.5 * (plot.low + plot.high);
    canvas_.text({"x [m]",
                  {middle.x, plot.high.y + name_offset * pt_},
                  name_size * pt_,
                  ink_,
                  Label::centered});
    canvas_.text(
        {"y [m]",
         {plot.low.x - (y_name_offset + digit_width * static_cast<double>(widest)) * pt_, middle.y},
         name_size * pt_,
         ink_,
         Label::centered,
         true});
  }

  Canvas& canvas_;
  const Picture& picture_;
  Projection to_pixel_;
  PrimitiveDrawer drawer_;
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
