// The free space of one query, as planners that ignore the heading see it.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace planning {

using namespace paddock;

/// On its way the robot is the disc that it sweeps by turning on the spot. Only the first and the
/// last step take its true shape, so that it can start or end where that disc doesn't fit.
class Space {
 public:
  explicit Space(const PlanQuery& asked)
      : query(asked),
        start(asked.start.position()),
        goal(asked.goal.position()),
        extent(asked.world.extent()),
        geometry_(asked.world.geometry()) {
    for (const Part& part : query.shape.parts) {
      for (const Vec2 point : part.points) radius = std::max(radius, length(point) + part.radius);
    }
    part_ = {.points = {&origin_, 1}, .radius = radius};
    disc_ = {{&part_, 1}, {}, radius};
    start_is_tight_ = !is_free(start);
    goal_is_tight_ = !is_free(goal);
    goal_theta_ = query.goal.theta;
    if (goal_is_tight_ && std::isnan(goal_theta_)) goal_theta_ = heading_that_fits_goal();
  }
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;

  bool contains(Vec2 point) const {
    return point.x >= extent.low.x && point.y >= extent.low.y && point.x <= extent.high.x &&
           point.y <= extent.high.y;
  }
  bool is_free(Vec2 point) const {
    return geometry_.is_free(disc_, {point.x, point.y}, query.filter);
  }

  bool has_free_ends() const {
    if (!contains(start) || !contains(goal)) return false;
    if (start_is_tight_ && !fits(query.start)) return false;
    return !goal_is_tight_ || (!std::isnan(goal_theta_) && fits({goal.x, goal.y, goal_theta_}));
  }

  bool is_clear(Vec2 from, Vec2 to) const {
    const bool leaves = start_is_tight_ && from == start, enters = goal_is_tight_ && to == goal;
    if (!leaves && !enters)
      return geometry_.sweep(disc_, {from.x, from.y}, {to.x, to.y}, query.filter).object == nobody;
    const Pose first{from.x, from.y, leaves ? query.start.theta : goal_theta_},
        last{to.x, to.y, enters ? goal_theta_ : query.start.theta};
    return geometry_.sweep(query.shape, first, last, query.filter).object == nobody &&
           (leaves || is_free(from)) && (enters || is_free(to));
  }

  /// Pulls a path taut: it drops the corners that it can, and cuts the others ever more finely.
  void shorten(std::vector<Vec2>& path) const {
    // How far along its two edges each pass cuts a corner. The last pass only drops corners.
    constexpr std::array cuts{0.5, 0.25, 0.5, 0.125, 0.0};
    for (const double share : cuts) {
      std::vector<Vec2> taut{path.front()};
      for (std::size_t k = 1; k + 1 < path.size(); ++k) {
        if (is_clear(taut.back(), path[k + 1])) continue;
        const Vec2 before = path[k] + share * (taut.back() - path[k]),
                   after = path[k] + share * (path[k + 1] - path[k]);
        const bool is_tight =
            (start_is_tight_ && taut.size() == 1) || (goal_is_tight_ && k + 2 == path.size());
        if (share > 0 && !is_tight && is_clear(before, after))
          taut.insert(taut.end(), {before, after});
        else taut.push_back(path[k]);
      }
      taut.push_back(path.back());
      path = std::move(taut);
    }
  }

  /// Hands over a path from `start` to `goal`, with headings along it.
  void deliver(std::span<const Vec2> path) const {
    double theta = query.start.theta;
    for (std::size_t k = 0; k < path.size(); ++k) {
      const bool keeps_heading = k == 0 || path[k] == path[k - 1] || (k == 1 && start_is_tight_);
      if (!keeps_heading) theta = std::atan2(path[k].y - path[k - 1].y, path[k].x - path[k - 1].x);
      // Before a tight goal it turns a step early, where there is room.
      const bool turns_early = k > 0 && k + 2 == path.size() && goal_is_tight_;
      if (turns_early) query.add({path[k].x, path[k].y, theta});
      const bool has_goal_heading =
          (turns_early || k + 1 == path.size()) && !std::isnan(goal_theta_);
      query.add({path[k].x, path[k].y, has_goal_heading ? goal_theta_ : theta});
    }
  }

  const PlanQuery& query;
  const Vec2 start, goal;
  const Box extent;
  double radius = 0;

 private:
  bool fits(Pose pose) const { return geometry_.is_free(query.shape, pose, query.filter); }

  /// NaN if none of those that it tries does.
  double heading_that_fits_goal() const {
    constexpr int headings = 16;
    for (int k = 0; k < headings; ++k) {
      const double theta = 2 * pi * k / headings;
      if (fits({goal.x, goal.y, theta})) return theta;
    }
    return std::nan("");
  }

  const Geometry& geometry_;
  Vec2 origin_;
  Part part_;
  Shape disc_;
  bool start_is_tight_, goal_is_tight_;  // the disc doesn't fit there
  double goal_theta_;
};

}  // namespace planning
