#include "figure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "primitive_drawer.hpp"
#include "traced_view.hpp"

namespace drawing {
namespace {

// Sizes in typographic points.
constexpr double title_size = 12, name_size = 10, number_size = 9;  // of letters
constexpr double frame_width = 0.8;
constexpr double tick_length = 3.5, tick_spacing = 50, tick_spacing_3d = 55;
// How far an axis's numbers and its name stand from it.
constexpr double number_offset = 14, name_offset = 27, name_offset_3d = 36;
constexpr double y_number_offset = 6, y_name_offset = 12;
constexpr double digit_width = 5.8;
constexpr double number_drop = 3.2, drop_3d = 3;  // from the middle of a line to its baseline

constexpr std::string_view minus = "−";

struct Tick {
  double value;
  std::string text;

  std::size_t letters() const { return value < 0 ? text.size() - minus.size() + 1 : text.size(); }
};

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

class Figure {
 public:
  Figure(Canvas& canvas, const Picture& picture, const Camera& camera)
      : canvas_(canvas),
        picture_(picture),
        to_pixel_(picture, camera, canvas.size, canvas.point),
        drawer_(canvas, to_pixel_, picture.ground),
        pt_(canvas.point),
        ink_(ink_on(picture.background)) {}

  void draw_from_above(const Camera& camera) {
    constexpr double edge_ink = 0.3;  // a share, on the background
    canvas_.path(Box{{}, canvas_.size}.corners(), true, {picture_.background});
    canvas_.clip(to_pixel_.plot);
    if (camera.fills_canvas) {
      drawer_.draw({Primitive::Form::polygon,
                    {.line = mix(picture_.background, ink_, edge_ink),
                     .line_width = static_cast<float>(frame_width)},
                    picture_.extent.corners()});
    }
    drawer_.balance_fans(picture_.primitives);
    for (const Primitive* primitive : picture_.primitives) {
      if (!camera.shows(*primitive)) continue;
      name(primitive);
      drawer_.draw(*primitive);
    }
    name(nullptr);
    canvas_.clip(std::nullopt);
    if (to_pixel_.with_axes) draw_axes();
    draw_title();
  }

  /// What is written over a 3D picture.
  void draw_words(const Perspective& view, std::span<const Primitive* const> labels,
                  bool with_axes) {
    constexpr double largest = 2000;  // pixels: of letters, and of their reach into the view
    for (const Primitive* label : labels) {
      const Vec3 point{label->points[0].x, label->points[0].y,
                       picture_.ground + label->style.height};
      const bool is_in_view =
          view.depth(point) > Perspective::least_depth &&
          length(view(point) - 0.5 * canvas_.size) < length(canvas_.size) + largest;
      if (!is_in_view || !(label->size > 0) || view.mounted != nullptr) continue;
      name(label);
      canvas_.text(label_of(*label, view(point), std::min(label->size * pt_, largest), pt_));
    }
    name(nullptr);
    if (with_axes && to_pixel_.with_axes) {
      draw_floor_axis(view, true);
      draw_floor_axis(view, false);
    }
    draw_title();
  }

 private:
  void draw_title() {
    if (!to_pixel_.with_title) return;
    canvas_.text({picture_.title, to_pixel_.title_place, title_size * pt_, ink_, Label::centered});
  }

  /// An object's body opens a group under its name, which also takes what follows it directly.
  void name(const Primitive* primitive) {
    const ObjectId object = primitive != nullptr ? primitive->object : nobody;
    const std::string_view part = object != nobody ? primitive->part : "";
    if (object == named_ && (part == part_ || part_.empty())) return;
    named_ = object;
    part_ = part;
    const ListedObject* const entry = find_object(picture_, object);
    if (entry == nullptr) canvas_.group("");
    else if (part.empty()) canvas_.group(entry->name);
    else canvas_.group(fmt::format("{} ({})", entry->name, part));
  }

  /// The numbers stand along the nearer side.
  void draw_floor_axis(const Perspective& view, bool along_x) {
    const auto swapped = [&](Vec2 point) { return along_x ? point : Vec2{point.y, point.x}; };
    const Vec2 low = swapped(picture_.extent.low), high = swapped(picture_.extent.high);
    const bool low_is_near = swapped({view.eye.x, view.eye.y}).y < (low.y + high.y) / 2;
    const auto on_floor = [&](double along, double outward) {
      const Vec2 place = swapped({along, low_is_near ? low.y - outward : high.y + outward});
      return Vec3{place.x, place.y, picture_.ground};
    };
    if (std::min(view.depth(on_floor(low.x, 0)), view.depth(on_floor(high.x, 0))) <
        Perspective::least_depth)
      return;
    const Vec2 side = view(on_floor(high.x, 0)) - view(on_floor(low.x, 0));
    if (length(side) < tick_spacing_3d * pt_) return;
    Vec2 outward = 1 / length(side) * Vec2{-side.y, side.x};
    if (dot(outward, view(on_floor(low.x, 0)) - view(on_floor(low.x, low.y - high.y))) < 0)
      outward = -1 * outward;
    const auto outside = [&](double along, double points) {
      return view(on_floor(along, 0)) + points * pt_ * outward + Vec2{0, drop_3d * pt_};
    };
    for (const Tick& tick :
         ticks_between(low.x, high.x, tick_spacing_3d * pt_ * (high.x - low.x) / length(side)))
      canvas_.text({tick.text, outside(tick.value, number_offset), number_size * pt_, ink_,
                    Label::centered});
    canvas_.text({along_x ? "x [m]" : "y [m]", outside((low.x + high.x) / 2, name_offset_3d),
                  name_size * pt_, ink_, Label::centered});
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

struct FigureDrawer::Tracing {
  Scene3d scene;
  TracedView view;
};

FigureDrawer::FigureDrawer() : tracing_(std::make_unique<Tracing>()) {}
FigureDrawer::~FigureDrawer() = default;

void FigureDrawer::draw(Canvas& canvas, const Picture& picture, const Camera& camera) {
  Figure figure(canvas, picture, camera);
  if (!camera.in_3d) {
    figure.draw_from_above(camera);
    return;
  }
  const Perspective view(picture, camera, canvas.size);
  tracing_->scene.fill(picture, camera);
  tracing_->view.draw(canvas, picture, tracing_->scene, view, camera.quality);
  const bool shows_whole_world = view.mounted == nullptr && !picture.orbit.distance &&
                                 picture.followed == nobody && camera.followed == nobody;
  figure.draw_words(view, tracing_->scene.labels, shows_whole_world);
}

std::optional<Vec3> FigureDrawer::pick(const Picture& picture, const Camera& camera,
                                       Vec2 canvas_size, Vec2 pixel) const {
  return tracing_->view.pick(Perspective(picture, camera, canvas_size), pixel);
}

}  // namespace drawing
