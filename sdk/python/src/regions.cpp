#include "regions.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

namespace paddock::python {
namespace {

/// Closer rows find narrower gaps: at this spacing, those about 15% wider than the disc.
constexpr double rows_per_radius = 4;
/// Bounds the time and the memory for a world that is huge beside the disc.
constexpr double most_rows = 8192;

/// The least and the greatest x at which the line at `y` comes within `reach` of the wall. If it
/// never does, the first is the greater.
std::pair<double, double> crossing(const Wall& wall, double reach, double y) {
  double left = infinity, right = -infinity;
  const auto include = [&](double x) {
    left = std::min(left, x);
    right = std::max(right, x);
  };
  for (const Vec2 end : {wall.a, wall.b}) {
    const double square = reach * reach - (y - end.y) * (y - end.y);
    if (square < 0) continue;
    include(end.x - std::sqrt(square));
    include(end.x + std::sqrt(square));
  }
  const Vec2 along = wall.b - wall.a;
  if (along.y == 0) return {left, right};
  const Vec2 aside = reach / length(along) * Vec2{-along.y, along.x};
  for (const Vec2 side_start : {wall.a + aside, wall.a - aside}) {
    const double share = (y - side_start.y) / along.y;
    if (share >= 0 && share <= 1) include(side_start.x + share * along.x);
  }
  return {left, right};
}

}  // namespace

Regions::Regions(std::span<const Wall> walls, Box box, double radius)
    : box_(box),
      spacing_(std::max(radius / rows_per_radius, box.size().y / most_rows)),
      radius_(std::hypot(radius + 2 * touch_distance, spacing_ / 2)),
      rows_(static_cast<std::size_t>(box.size().y / spacing_) + 1),
      starts_{0} {
  std::vector<std::vector<Stretch>> blocked(rows_);
  for (const Wall& wall : walls) {
    const double reach = wall.radius + radius_;
    const std::size_t first = nearest_row(std::min(wall.a.y, wall.b.y) - reach);
    const std::size_t last = nearest_row(std::max(wall.a.y, wall.b.y) + reach);
    for (std::size_t row = first; row <= last; ++row) {
      const auto [left, right] = crossing(wall, reach, y_of(row));
      if (left <= right && left < box.high.x) blocked[row].push_back({left, right});
    }
  }
  for (std::vector<Stretch>& row : blocked) add_row(row);
  free_.shrink_to_fit();
  label_regions();
}

bool Regions::joins(Vec2 from, Vec2 to) const {
  const Stretch* const first = find(from);
  const Stretch* const second = find(to);
  return first != nullptr && second != nullptr && first->region == second->region;
}

std::size_t Regions::nearest_row(double y) const {
  const double row = std::round((y - box_.low.y) / spacing_);
  return static_cast<std::size_t>(std::clamp(row, 0.0, static_cast<double>(rows_ - 1)));
}

void Regions::add_row(std::vector<Stretch>& blocked) {
  std::ranges::sort(blocked, {}, &Stretch::left);
  double x = box_.low.x;
  for (const Stretch& stretch : blocked) {
    if (x < stretch.left) free_.push_back({x, stretch.left});
    x = std::max(x, stretch.right);
  }
  if (x < box_.high.x) free_.push_back({x, box_.high.x});
  starts_.push_back(free_.size());
}

void Regions::label_regions() {
  boost::disjoint_sets_with_storage<> sets(free_.size());
  for (std::size_t row = 1; row < rows_; ++row) {
    std::size_t below = starts_[row - 1], above = starts_[row];
    while (below < starts_[row] && above < starts_[row + 1]) {
      const Stretch &lower = free_[below], &upper = free_[above];
      if (lower.left < upper.right && upper.left < lower.right) sets.union_set(below, above);
      if (lower.right < upper.right) ++below;
      else ++above;
    }
  }
  for (std::size_t k = 0; k < free_.size(); ++k) free_[k].region = sets.find_set(k);
}

const Regions::Stretch* Regions::find(Vec2 place) const {
  const std::size_t row = nearest_row(place.y);
  const std::span stretches =
      std::span(free_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  const auto found = std::ranges::lower_bound(stretches, place.x, {}, &Stretch::right);
  return found != stretches.end() && found->left <= place.x ? &*found : nullptr;
}

}  // namespace paddock::python
