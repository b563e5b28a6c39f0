// Evenly spread rays, as the kernels take them.
#pragma once

#include <vector>

#include "paddock/geometry.hpp"

namespace paddock {

class Fan {
 public:
  /// The kernel tests so many rays together, and so takes no fewer.
  static constexpr std::size_t least_row = 8;

  Fan(std::size_t ray_count, double angle, double max_range);

  std::size_t count;
  float range;
  std::vector<Vec2> directions;  // in the sensor's frame
  float first_angle, rays_per_radian;

  bool is_narrow;  // much of what is in range lies outside it

  /// The same directions as floats, with copies of the last up to `least_row`.
  std::vector<float> x, y;
};

}  // namespace paddock
