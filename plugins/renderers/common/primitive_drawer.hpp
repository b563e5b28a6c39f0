// Draws one primitive as it is seen from above.
#pragma once

#include "projection.hpp"

namespace drawing {

class PrimitiveDrawer {
 public:
  PrimitiveDrawer(Canvas& canvas, const Projection& projection, double ground)
      : canvas_(canvas), to_pixel_(projection), ground_(ground) {}

  /// Makes beams paler and fewer where so many overlap that they would hide all else.
  void balance_fans(std::span<const Primitive* const> primitives);
  void draw(const Primitive& primitive);

 private:
  /// In pixels. It leaves out what can't be seen, and cuts what reaches too far for the canvas.
  void path(std::span<const Vec2> points, bool closed, const Pen& pen);

  /// The outline of a disc in the world, fine enough for this view.
  std::span<const Vec2> ring(Vec2 center, double radius);
  bool is_seen(Box box, double margin) const;
  std::span<const Vec2> project(std::span<const Vec2> points);
  void draw_cloud(const Primitive& cloud);
  void draw_discs(const Primitive& primitive, const Pen& pen);
  /// Every how many beams to draw; 0 if the fan is out of view.
  std::size_t stride_of(const Primitive& fan) const;
  void draw_fan(const Primitive& primitive, Pen pen);
  void draw_segments(const Pen& pen);
  void draw_text(const Primitive& primitive);

  Canvas& canvas_;
  const Projection& to_pixel_;
  double ground_;  // m
  std::vector<Vec2> pixels_, ring_;
  double thinning_ = 1, fading_ = 1;
};

/// The part of a segment that lies in a box, if any does.
std::optional<std::array<Vec2, 2>> clip_segment(Vec2 a, Vec2 b, Box box);

}  // namespace drawing
