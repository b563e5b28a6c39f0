// What is drawn. `render` hooks add primitives to a frame, and renderers get the finished picture.
#pragma once

#include "paddock/basics.hpp"

namespace paddock {

struct Style {
  Color fill{0, 0, 0, 0}, line;
  float line_width = 1;  ///< In points of 1/72 inch, whatever the zoom.
  float layer = 0;       ///< Higher layers cover lower ones.
};

/// One thing to draw, in world coordinates.
struct Primitive {
  enum class Form : std::uint8_t {
    discs,  ///< One of radius `size` (m) round each point.
    polygon,
    polyline,
    segments,  ///< One between each pair of points.
    text,      ///< `text` at the point, `size` points high.
    image      ///< `pixels` between a lower-left and an upper-right point.
  };

  Form form = Form::polyline;
  Style style;
  std::span<const Vec2> points;
  double size = 0;
  std::string_view text;
  Table<const std::uint32_t> pixels;  ///< Rows from the bottom up, as 0xAARRGGBB.
  ObjectId object = nobody;           ///< The object that this is part of.
};

class Frame {
 public:
  /// Copies the primitive and all that it points to.
  virtual void add(const Primitive& primitive) noexcept = 0;

 protected:
  ~Frame() = default;
};

/// A finished frame. It is valid during the renderer's `draw` only.
struct Picture {
  Box extent;
  std::uint64_t step = 0;
  double time = 0;
  std::span<const Primitive* const> primitives;  ///< From the lowest layer up.
};

}  // namespace paddock
