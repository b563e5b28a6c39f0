#include "region.hpp"

namespace scenario {
namespace {

Interval crossing_of_slab(double start, double shift, double low, double high) {
  if (shift == 0) return start >= low && start <= high ? Interval{} : no_time;
  const double at_low = (low - start) / shift, at_high = (high - start) / shift;
  return {std::min(at_low, at_high), std::max(at_low, at_high)};
}

}  // namespace

Region::Region(std::span<const double> numbers)
    : box_{{numbers[0], numbers[1]}, {numbers[0], numbers[1]}} {
  if (numbers.size() == 3) disc_radius_ = numbers[2];
  else box_.high = {numbers[2], numbers[3]};
}

bool Region::is_empty() const {
  return disc_radius_ ? *disc_radius_ <= 0 : box_.size().x <= 0 || box_.size().y <= 0;
}

bool Region::contains(Vec2 point) const {
  if (disc_radius_) return length(point - box_.low) <= *disc_radius_;
  return point.x >= box_.low.x && point.y >= box_.low.y && point.x <= box_.high.x &&
         point.y <= box_.high.y;
}

Interval Region::crossing(Vec2 start, Vec2 shift) const {
  if (!disc_radius_) {
    return crossing_of_slab(start.x, shift.x, box_.low.x, box_.high.x) &
           crossing_of_slab(start.y, shift.y, box_.low.y, box_.high.y);
  }
  const Vec2 to_center = box_.low - start;
  const double square = dot(shift, shift), aside = cross(shift, to_center);
  const double room = *disc_radius_ * *disc_radius_ * square - aside * aside;
  if (square == 0 || room < 0) return no_time;
  const double middle = dot(shift, to_center) / square, half = std::sqrt(room) / square;
  return {middle - half, middle + half};
}

Interval Region::passage(Vec2 start, Vec2 end) const {
  const bool begins_inside = contains(start), ends_inside = contains(end);
  if (begins_inside && ends_inside) return {};
  Interval inside = crossing(start, end - start) & Interval{};
  // At the ends of the step, `contains` overrules the rounding of the crossing.
  if (begins_inside) inside.from = 0;
  if (ends_inside) return {std::min(inside.from, 1.0), 1};
  inside.to = std::min(inside.to, std::nextafter(1.0, 0.0));
  return inside;
}

}  // namespace scenario
