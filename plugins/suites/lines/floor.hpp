// The picture on the floor, which collides with nothing.
#pragma once

#include <paddock/sdk.hpp>

namespace lines {

using namespace paddock;

class Floor {
 public:
  static constexpr std::string_view service_name = "paddock.floor";

  /// The mean over a square, from 0 for white to 1. All round the picture is white.
  virtual double darkness(Vec2 center, double half_side) const noexcept = 0;

 protected:
  ~Floor() = default;
};

}  // namespace lines
