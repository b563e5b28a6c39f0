// Evenly spread rays, as the kernels take them.
#pragma once

#include "geometry/layer.hpp"

namespace paddock {

class Fan {
 public:
  Fan(std::size_t ray_count, double angle, double max_range);

  std::size_t count;
  float range;
  std::vector<Vec2> directions;  // in the sensor's frame
  float first_angle, rays_per_radian;

  /// The same directions as floats, padded to whole vectors with copies of the last.
  struct alignas(64) Block {
    std::array<float, core::SplitPoints::padding> values;
  };
  std::vector<Block> x, y;
};

}  // namespace paddock
