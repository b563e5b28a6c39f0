// Which points a sensor sees. A dense fan settles nearly all. Only one that lies between the ranges
// of the rays on either side of it, at the edge of a shadow, gets a ray of its own.
#include <algorithm>
#include <utility>

#include "survey.hpp"

namespace coverage {
namespace {

constexpr std::size_t ray_count = 8193, bins = 8192, bins_in_block = 16;

/// Grows with the angle from -pi to pi, from 0 to `bins`, and takes one division.
std::size_t bin_of(Vec2 way) {
  const double share = way.x / (std::abs(way.x) + std::abs(way.y) + 1e-300);
  return static_cast<std::size_t>(
      static_cast<int>(bins / 4.0 * (way.y < 0 ? 1 + share : 3 - share)));
}

/// Squared distances for each bearing.
struct Horizon {
  struct Bounds {
    double clear = infinity, hidden = 0;  // surely seen below the one, and hidden above the other
  };
  std::vector<Bounds> bounds = std::vector<Bounds>(bins + 1);
  std::vector<double> block_hidden = std::vector<double>(bins / bins_in_block + 1);

  explicit Horizon(std::span<const float> ranges) {
    for (std::size_t k = 0, from = 0; k + 1 < ray_count; ++k) {
      const double angle = -pi + 2 * pi * static_cast<double>(k + 1) / (ray_count - 1);
      const std::size_t to = k + 2 == ray_count ? bins : bin_of(direction(angle));
      const double least = std::max(std::min(ranges[k], ranges[k + 1]) - 1e-3, 0.0),
                   most = std::max(ranges[k], ranges[k + 1]) + 1e-3;
      for (std::size_t bin = std::exchange(from, to); bin <= to; ++bin) {
        bounds[bin] = {std::min(bounds[bin].clear, least * least),
                       std::max(bounds[bin].hidden, most * most)};
        block_hidden[bin / bins_in_block] =
            std::max(block_hidden[bin / bins_in_block], most * most);
      }
    }
  }

  /// Whether all between two points is surely hidden. They must be level, and `a` on the left.
  bool hides(Vec2 a, Vec2 b) const {
    const Vec2 nearest{std::clamp(0.0, a.x, b.x), a.y};
    const std::size_t one = bin_of(a) / bins_in_block, other = bin_of(b) / bins_in_block;
    for (std::size_t block = std::min(one, other); block <= std::max(one, other); ++block) {
      if (dot(nearest, nearest) <= block_hidden[block]) return false;
    }
    return true;
  }
};

}  // namespace

std::vector<std::uint32_t> Survey::seen_by(const Eye& eye, MakeFan make_fan) {
  std::vector<std::uint32_t> seen;
  const Filter filter{eye.carrier};
  const Geometry& geometry = world_.geometry();
  if (!(eye.far > 0) || !is_open(world_, eye.position, filter)) return seen;
  std::array<const Fan*, 2>& fans = fans_[eye.far];
  if (const double reach = std::min(1.01 * eye.far, 1e9); fans[0] == nullptr)
    fans = {&make_fan(ray_count, reach), &make_fan(1, reach)};
  const auto cast = [&](const Fan& fan, Vec2 heading, std::span<float> ranges) {
    geometry.cast(fan, std::array{Viewpoint{eye.position, heading, filter}},
                  {ranges.data(), 1, ranges.size(), ranges.size()}, {});
  };
  std::vector<float> ranges(ray_count);
  cast(*fans[0], {1, 0}, ranges);
  const Horizon horizon(ranges);

  const Vec2 heading = direction(eye.theta);
  const double cosine = eye.angle >= 2 * pi - 1e-9 ? -2 : std::cos(eye.angle / 2);
  const auto sees = [&](Vec2 way) {
    const double square = dot(way, way), ahead = dot(way, heading);
    if (square > eye.far * eye.far || square < eye.near * eye.near ||
        ahead * std::abs(ahead) < cosine * std::abs(cosine) * square)
      return false;
    const Horizon::Bounds bounds = horizon.bounds[bin_of(way)];
    if (square < bounds.clear || square == 0) return true;
    if (square > bounds.hidden) return false;
    float range = 0;
    cast(*fans[1], 1 / std::sqrt(square) * way, {&range, 1});
    return range >= std::sqrt(square);
  };
  const auto look = [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      if (sees(points[k] - eye.position)) seen.push_back(static_cast<std::uint32_t>(k));
    }
  };
  const std::span<const Vec2> area = std::span(points).first(cells.size());
  constexpr std::size_t run = 16;
  for (auto k = static_cast<std::size_t>(
           std::ranges::lower_bound(area, eye.position.y - eye.far, {}, &Vec2::y) - area.begin());
       k < area.size() && area[k].y <= eye.position.y + eye.far; k += run) {
    const std::size_t end = std::min(k + run, area.size());
    if (area[k].y != area[end - 1].y ||
        !horizon.hides(area[k] - eye.position, area[end - 1] - eye.position))
      look(k, end);
  }
  look(area.size(), points.size());
  return seen;
}

}  // namespace coverage
