#include "free_space.hpp"

#include <algorithm>

namespace roadmap {

FreeSpace::FreeSpace(const Geometry& geometry, Filter filter, Box area, double clearance,
                     double spacing) {
  constexpr double usual_pixels = 4e6, finest = 16, coarsest = 3;  // the last two for a spacing
  const Vec2 size = area.size();
  const double spacings = (size.x / spacing + 1) * (size.y / spacing + 1);
  side_ = spacing / std::clamp(std::floor(std::sqrt(usual_pixels / spacings)), coarsest, finest);
  origin_ = area.low - Vec2{side_, side_};
  columns_ = static_cast<std::size_t>(size.x / side_) + 3;
  rows_ = static_cast<std::size_t>(size.y / side_) + 3;
  states_.assign(columns_ * rows_, blocked);
  for (std::size_t row = 1; row + 1 < rows_; ++row)
    std::fill_n(&states_[row * columns_ + 1], columns_ - 2, untested);

  // A wall must block some pixel between any two that it parts.
  const double reach = std::max(clearance, side_ / 2);
  geometry.walls(area.low + 0.5 * size, length(size) / 2 + reach, filter,
                 [&](const Wall& wall) { block_near(wall, reach); });
  // What the walls enclose is either all free or all solid.
  for (Pixel pixel = 0; pixel < states_.size(); ++pixel) {
    if (states_[pixel] != untested) continue;
    const Vec2 middle = middle_of(pixel);
    fill_region(pixel,
                geometry.is_free(point_shape, {middle.x, middle.y}, filter) ? open : blocked);
  }
}

Vec2 FreeSpace::middle_of(std::size_t pixel) const {
  const std::size_t row = pixel / columns_;
  return origin_ + side_ * Vec2{static_cast<double>(pixel % columns_), static_cast<double>(row)};
}

FreeSpace::Pixel FreeSpace::pixel_at(Vec2 point) const {
  const auto along = [&](double offset, std::size_t count) {
    return static_cast<std::size_t>(
        std::clamp(offset / side_ + 0.5, 1.0, static_cast<double>(count - 2)));
  };
  return static_cast<Pixel>(along(point.y - origin_.y, rows_) * columns_ +
                            along(point.x - origin_.x, columns_));
}

void FreeSpace::block_near(const Wall& wall, double clearance) {
  const double reach = clearance + wall.radius;
  const Box box = Box{wall.a, wall.a}.including(wall.b);
  const Pixel first = pixel_at(box.low - Vec2{reach, reach});
  const Pixel last = pixel_at(box.high + Vec2{reach, reach});
  for (std::size_t row = first / columns_; row <= last / columns_; ++row) {
    for (std::size_t column = first % columns_; column <= last % columns_; ++column) {
      State& state = states_[row * columns_ + column];
      if (state == blocked) continue;
      const Vec2 middle =
          origin_ + side_ * Vec2{static_cast<double>(column), static_cast<double>(row)};
      const Vec2 offset = wall.nearest_to(middle) - middle;
      if (dot(offset, offset) <= reach * reach) state = blocked;
    }
  }
}

/// It goes by runs along rows.
void FreeSpace::fill_region(Pixel seed, State state) {
  std::vector<std::size_t> seeds{seed};
  while (!seeds.empty()) {
    std::size_t pixel = seeds.back();
    seeds.pop_back();
    while (states_[pixel - 1] == untested) --pixel;
    for (const std::size_t first = pixel; states_[pixel] == untested; ++pixel) {
      states_[pixel] = state;
      for (const std::size_t beside : {pixel - columns_, pixel + columns_}) {
        if (states_[beside] == untested && (pixel == first || states_[beside - 1] != untested))
          seeds.push_back(beside);
      }
    }
  }
}

}  // namespace roadmap
