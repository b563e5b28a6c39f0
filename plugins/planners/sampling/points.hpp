// The points that a sampling planner has drawn, and nanoflann's k-d trees over them.
#pragma once

#include <nanoflann.hpp>

#include "../space.hpp"

namespace planning {

class Points {
 public:
  Vec2 operator[](std::size_t k) const { return points_[k]; }
  std::size_t size() const { return points_.size(); }
  void add(Vec2 point) { points_.push_back(point); }

  // What nanoflann asks of a data set.
  std::size_t kdtree_get_point_count() const { return size(); }
  double kdtree_get_pt(std::size_t k, std::size_t axis) const {
    return axis == 0 ? points_[k].x : points_[k].y;
  }
  static bool kdtree_get_bbox(auto&) { return false; }

 private:
  std::vector<Vec2> points_;
};

inline constexpr int dimensions = 2;
using SquaredDistance = nanoflann::L2_Simple_Adaptor<double, Points>;

/// Over the points that there are when it is made.
using FixedKdTree = nanoflann::KDTreeSingleIndexAdaptor<SquaredDistance, Points, dimensions>;
/// Slower to search, but it takes one point after another.
using GrowingKdTree =
    nanoflann::KDTreeSingleIndexDynamicAdaptor<SquaredDistance, Points, dimensions>;

inline Vec2 random_point(Box box, Random& random) {
  return {random.uniform(box.low.x, box.high.x), random.uniform(box.low.y, box.high.y)};
}

inline constexpr const char* shorten_help =
    "Shorten the path with straight shortcuts after planning";

}  // namespace planning
