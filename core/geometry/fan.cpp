#include "geometry/fan.hpp"

#include <algorithm>

namespace paddock {

Fan::Fan(std::size_t ray_count, double angle, double max_range)
    : count(ray_count), range(static_cast<float>(max_range)) {
  const auto gaps = static_cast<double>(count - 1);
  for (std::size_t k = 0; k < count; ++k) {
    directions.push_back(
        direction(count == 1 ? 0 : -angle / 2 + static_cast<double>(k) * angle / gaps));
  }
  // Rays that all point one way count as spread over less than the spans' margin.
  constexpr double least_spread = 1e-4;  // rad
  const double spread = count == 1 ? least_spread : std::max(angle, least_spread);
  first_angle = static_cast<float>(-spread / 2);
  rays_per_radian = static_cast<float>(std::max(gaps, 1.0) / spread);

  is_narrow = spread < pi / 2;
  for (std::size_t k = 0; k < std::max(count, least_row); ++k) {
    const Vec2 ray = directions[std::min(k, count - 1)];
    x.push_back(static_cast<float>(ray.x));
    y.push_back(static_cast<float>(ray.y));
  }
}

}  // namespace paddock
