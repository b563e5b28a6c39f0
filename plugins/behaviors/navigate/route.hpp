// A path, and how far along it a robot has come.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace navigation {

using namespace paddock;

struct Progress {
  Vec2 goal;
  double leg = 0;                                  // the number of the pose last passed
  double planned_at = -infinity, advanced_at = 0;  // s
  Vec2 advanced_from;
};

struct Route : Progress {
  std::vector<Pose> poses;

  std::size_t passed() const { return static_cast<std::size_t>(leg); }
  Wall segment(std::size_t k) const {
    return {poses[k].position(), poses[std::min(k + 1, poses.size() - 1)].position()};
  }

  /// Only a path with headings that a car can follow has such legs.
  bool is_backward(std::size_t k) const {
    const Vec2 way = segment(k).b - segment(k).a;
    return k + 1 < poses.size() &&
           std::max(dot(direction(poses[k].theta), way), dot(direction(poses[k + 1].theta), way)) <
               -0.95 * length(way);
  }

  /// Passes the legs that the robot has left behind, and gives its nearest point on the path.
  Vec2 follow(Vec2 position, double tolerance) {
    for (std::size_t k = passed(); k + 2 < poses.size(); leg = static_cast<double>(++k)) {
      const Vec2 foot = segment(k).nearest_to(position);
      const bool turns_back = is_backward(k) != is_backward(k + 1);
      if (length(foot - segment(k).b) > tolerance &&
          (turns_back ||
           length(segment(k + 1).nearest_to(position) - position) > length(foot - position)))
        break;
    }
    return segment(passed()).nearest_to(position);
  }

  /// The point `distance` further along from `foot`. With `in_one_gear`, a point past a change of
  /// gear lies straight on from there.
  Vec2 ahead(Vec2 foot, double distance, bool in_one_gear) const {
    for (std::size_t k = passed(); k + 1 < poses.size(); foot = segment(k++).b) {
      if (in_one_gear && is_backward(k) != is_backward(passed()))
        return foot + (is_backward(k) ? distance : -distance) * direction(poses[k].theta);
      const Vec2 way = segment(k).b - foot;
      if (length(way) >= distance) return foot + distance / length(way) * way;
      distance -= length(way);
    }
    return foot;
  }
};

}  // namespace navigation
