// The disc or box of `enters`, and when a moving point is inside it.
#pragma once

#include <algorithm>

#include "keys.hpp"

namespace scenario {

/// A part of one step, which runs from 0 to 1.
struct Interval {
  double from = 0, to = 1;

  /// The moment 0 alone belongs to the step before.
  bool is_empty() const { return from > to || to <= 0; }
  bool reaches_end() const { return from <= 1 && to == 1; }
  Interval operator&(Interval other) const {
    return {std::max(from, other.from), std::min(to, other.to)};
  }
};

inline constexpr Interval no_time{1, 0}, step_end{1, 1};

class Region {
 public:
  /// From [x, y, radius] or [xmin, ymin, xmax, ymax].
  explicit Region(std::span<const double> numbers);

  bool is_empty() const;
  /// Of a circle round it.
  Vec2 center() const { return 0.5 * (box_.low + box_.high); }
  double radius() const { return disc_radius_.value_or(length(box_.size()) / 2); }

  /// When a point that goes straight from `start` to `end` is inside.
  Interval passage(Vec2 start, Vec2 end) const;

 private:
  bool contains(Vec2 point) const;
  Interval crossing(Vec2 start, Vec2 shift) const;

  Box box_;  // for a disc, just its centre
  std::optional<double> disc_radius_;
};

}  // namespace scenario
