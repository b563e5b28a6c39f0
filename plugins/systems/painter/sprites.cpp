#include "sprites.hpp"

namespace painting {
namespace {

/// Draws in a square from -1 to 1, facing +x, which is stretched over the body.
class Sketch {
 public:
  Sketch(Frame& frame, Box area, Pose pose, const Primitive& body)
      : frame_(frame),
        middle_(0.5 * (area.low + area.high)),
        half_(0.5 * area.size()),
        position_(pose.position()),
        heading_(direction(pose.theta)),
        primitive_(body),
        opacity_(body.style.fill.a) {}

  /// The first shape is the hull, and the others lie on top of it.
  void polygon(Color color, std::span<const Vec2> outline) {
    points_.clear();
    for (const Vec2 point : outline)
      points_.push_back(position_ +
                        rotate(middle_ + Vec2{point.x * half_.x, point.y * half_.y}, heading_));
    color.a = opacity_;
    primitive_.style.fill = color;
    primitive_.points = points_;
    frame_.add(primitive_);
    primitive_.style.solid = false;
    primitive_.style.line = no_color;
  }

  /// `left` runs from the nose to the tail along the left side.
  void symmetric(Color color, std::initializer_list<Vec2> left) {
    std::vector<Vec2> outline(left);
    for (std::size_t k = left.size(); k-- > 0;) outline.push_back({outline[k].x, -outline[k].y});
    polygon(color, outline);
  }

  /// A box on the left, and its twin on the right.
  void pair(Color color, Vec2 low, Vec2 high) {
    for (const double side : {1.0, -1.0})
      polygon(color, std::array<Vec2, 4>{{{low.x, side * low.y},
                                          {high.x, side * low.y},
                                          {high.x, side * high.y},
                                          {low.x, side * high.y}}});
  }

  /// The part of a disc that lies within `half_angle` of its front.
  void round(Color color, Vec2 center, double radius, double half_angle = pi) {
    std::array<Vec2, 37> outline;
    for (std::size_t k = 0; k < outline.size(); ++k)
      outline[k] = center + radius * direction(half_angle * (static_cast<double>(k) / 18 - 1));
    polygon(color, outline);
  }

 private:
  Frame& frame_;
  Vec2 middle_, half_, position_, heading_;
  Primitive primitive_;
  float opacity_;
  std::vector<Vec2> points_;
};

constexpr Color white = rgb(0xFFFFFF), rubber = rgb(0x22262B), glass = rgb(0x1D2B36);

void draw_car(Sketch& sketch, Color paint) {
  sketch.symmetric(
      paint,
      {{1, 0.35}, {0.97, 0.68}, {0.88, 0.92}, {0.7, 1}, {-0.78, 1}, {-0.94, 0.9}, {-1, 0.6}});
  sketch.symmetric(glass, {{0.46, 0.3}, {0.38, 0.8}, {-0.66, 0.78}, {-0.74, 0.35}});
  sketch.symmetric(mix(paint, white, 0.15),
                   {{0.17, 0.3}, {0.14, 0.64}, {-0.5, 0.64}, {-0.53, 0.3}});
  sketch.pair(rgb(0xFFF6C2), {0.86, 0.42}, {0.94, 0.72});
  sketch.pair(rgb(0xD92B2B), {-0.97, 0.42}, {-0.92, 0.74});
}

void draw_rover(Sketch& sketch, Color paint) {
  sketch.round(paint, {}, 1);
  sketch.pair(rubber, {-0.42, 0.6}, {0.42, 0.88});
  sketch.round(mix(paint, white, 0.75), {-0.1, 0}, 0.42);
  sketch.round(glass, {-0.1, 0}, 0.24);
  sketch.symmetric(white, {{0.88, 0}, {0.5, 0.26}});
}

void draw_vacuum(Sketch& sketch, Color paint) {
  sketch.round(mix(paint, rubber, 0.35), {}, 1);
  sketch.round(rubber, {}, 1, 1.35);
  sketch.round(paint, {}, 0.82);
  sketch.round(mix(paint, white, 0.8), {}, 0.26);
  sketch.round(glass, {0.56, 0}, 0.13);
}

}  // namespace

void draw_sprite(Frame& frame, const Sprite& sprite, Box area, Pose pose, Primitive body) {
  const Color paint = sprite.paint.value_or(body.style.fill);
  body.form =
      sprite.form == Sprite::Form::file ? Primitive::Form::sprite : Primitive::Form::polygon;
  body.text = sprite.path;
  body.style.line = with_opacity(mix(paint, rubber, 0.4), body.style.fill.a);
  Sketch sketch(frame, area, pose, body);
  switch (sprite.form) {
    case Sprite::Form::car: return draw_car(sketch, paint);
    case Sprite::Form::rover: return draw_rover(sketch, paint);
    case Sprite::Form::vacuum: return draw_vacuum(sketch, paint);
    default: return sketch.symmetric(paint, {{-1, -1}, {1, -1}});
  }
}

}  // namespace painting
