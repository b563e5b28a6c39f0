// Draws one primitive, flat at its height.
#pragma once

#include "projection.hpp"

namespace drawing {

class Brush {
 public:
  Brush(Canvas& canvas, const Projection& projection) : canvas_(canvas), to_pixel_(projection) {}

  void draw(const Primitive& primitive);
  /// In pixels. It leaves out what can't be seen, and cuts what reaches too far for the canvas.
  void path(std::span<const Vec2> points, bool closed, const Pen& pen);

  /// The outline of a disc in the world, fine enough for this view.
  std::span<const Vec2> ring(Vec2 center, double radius);

 private:
  bool is_seen(Box box, double margin) const;
  std::span<const Vec2> project(std::span<const Vec2> points, double height);
  void draw_discs(const Primitive& primitive, const Pen& pen);
  void draw_fan(const Primitive& primitive, const Pen& pen);
  void draw_segments(const Pen& pen);

  Canvas& canvas_;
  const Projection& to_pixel_;
  std::vector<Vec2> pixels_, ring_;
};

/// The part of a segment that lies in a box, if any does.
std::optional<std::array<Vec2, 2>> clip_segment(Vec2 a, Vec2 b, Box box);

}  // namespace drawing
