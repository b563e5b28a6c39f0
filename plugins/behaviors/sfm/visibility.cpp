#include "visibility.hpp"

#include <algorithm>

namespace crowd {
namespace {

constexpr double thickness = 1e-7;  // m that a point must lie behind a wall to be hidden by it

bool hides(const Wall& wall, Vec2 point) {
  const Vec2 along = wall.b - wall.a;
  return cross(wall.a, point) <= 0 && cross(point, wall.b) <= 0 &&
         cross(along, point - wall.a) > thickness * length(along);
}

}  // namespace

void Visibility::set_walls(std::span<const Wall> walls) {
  constexpr std::size_t walls_per_sector = 8, most_sectors = 4096;
  sector_count_ = std::clamp<std::size_t>(walls.size() / walls_per_sector, 1, most_sectors);
  if (sectors_.size() < sector_count_) sectors_.resize(sector_count_);
  for (std::size_t k = 0; k < sector_count_; ++k) sectors_[k].clear();
  for (const Wall& wall : walls) {
    if (wall.radius > 0 || cross(wall.a, wall.b) >= 0) continue;  // a disc, or seen end on
    const std::size_t last = sector_of(wall.a);
    for (std::size_t k = sector_of(wall.b); k != last; k = (k + 1) % sector_count_)
      sectors_[k].push_back(&wall);
    sectors_[last].push_back(&wall);
  }
}

std::size_t Visibility::sector_of(Vec2 point) const {
  if (sector_count_ == 1) return 0;
  const double turns = (std::atan2(point.y, point.x) + pi) / (2 * pi);
  return static_cast<std::size_t>(turns * static_cast<double>(sector_count_)) % sector_count_;
}

const Wall* Visibility::occluder_of(Vec2 point) const {
  for (const Wall* wall : sectors_[sector_of(point)]) {
    if (hides(*wall, point)) return wall;
  }
  return nullptr;
}

// It hops from the end of one shadow to the end of the next.
std::optional<Vec2> Visibility::first_in_sight(Vec2 from, Vec2 to) const {
  const Vec2 way = to - from;
  for (double share = 0; share <= 1;) {
    const Vec2 point = from + share * way;
    const Wall* const occluder = occluder_of(point);
    if (occluder == nullptr) return point;
    // A shadow is bounded by the sight lines past the wall's ends, and by the wall itself.
    double exit = infinity;
    const auto bound = [&](double depth, double change) {
      if (change < 0) exit = std::min(exit, depth / -change);
    };
    bound(cross(point, occluder->a), cross(way, occluder->a));
    bound(cross(occluder->b, point), cross(occluder->b, way));
    bound(cross(occluder->b - occluder->a, point - occluder->a),
          cross(occluder->b - occluder->a, way));
    constexpr double beyond = 1e-9;  // of the way, to be sure of leaving this shadow
    share += exit + beyond;
  }
  return std::nullopt;
}

std::optional<Vec2> Visibility::nearest_in_sight(const Wall& wall) const {
  const Vec2 nearest = wall.nearest_to({});
  if (occluder_of(nearest) == nullptr) return nearest;
  const std::optional<Vec2> left = first_in_sight(nearest, wall.a);
  const std::optional<Vec2> right = first_in_sight(nearest, wall.b);
  if (!left) return right;
  if (!right) return left;
  return length(*left) < length(*right) ? left : right;
}

}  // namespace crowd
