#pragma once

#include <paddock/geometry.hpp>

namespace paddock::python {

/// A disc round the origin, as a shape to ask the geometry about.
class Disc {
 public:
  explicit Disc(double radius)
      : part_{.points = {&center_, 1}, .radius = radius}, shape_{{&part_, 1}, {}, radius} {}
  Disc(const Disc&) = delete;

  const Shape& shape() const { return shape_; }

 private:
  Vec2 center_;
  Part part_;
  Shape shape_;
};

}  // namespace paddock::python
