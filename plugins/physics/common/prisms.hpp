// Flat shapes and maps as convex pieces, for physics that extrudes them.
#pragma once

#include <paddock/sdk.hpp>

namespace contact {

using namespace paddock;

struct Prism {
  enum class Form : std::uint8_t { disc, rectangle, polygon };

  Form form = Form::disc;
  Pose pose;                  // of its centre; a polygon has none
  Vec2 half_size;             // both are a disc's radius
  std::vector<Vec2> corners;  // of a polygon

  double area() const;
  /// Anticlockwise. A disc has 24 corners.
  std::vector<Vec2> outline() const;
};

/// In the body frame. A line becomes a rectangle of this width, in m.
std::vector<Prism> prisms_of(const Shape& shape, double line_width);
/// The occupied cells as few rectangles, and then the map's lines.
std::vector<Prism> prisms_of_map(const Geometry& geometry, double line_width);

}  // namespace contact
