#include "run/trip_record.hpp"

#include <paddock/footprint.hpp>

namespace paddock::tools {
namespace {

/// For a disc, past all that never moves. Where the disc has no way, as to a goal beside a wall, a
/// point's way counts, or at last the straight line.
double shortest_length(const World& world, const Planner& planner, Vec2 from, Vec2 to,
                       double radius) {
  const Filter filter{nobody, flag::unobstructed | flag::mobile};
  const Pose start{from.x, from.y}, goal{to.x, to.y};
  for (const double own : {radius, 0.0}) {
    const PaddedShape disc(point_shape, own);
    const auto is_clear = [&](Pose a, Pose b) {
      return world.geometry().sweep(disc.shape, a, b, filter).object == nobody;
    };
    if (is_clear(start, goal)) break;
    const std::vector<Pose> path = planner.plan(disc.shape, start, goal, filter);
    if (path.empty()) continue;
    // A grid's path is up to 8% too long, so it is pulled taut, through points close along it.
    constexpr double spacing = 0.1, most_points = 200;  // m; of each of the path's edges
    double total = 0;
    Pose corner = start, last = start;
    for (std::size_t k = 1; k < path.size(); ++k) {
      const double edge = length(path[k].position() - path[k - 1].position());
      const auto count = static_cast<int>(std::min(std::ceil(edge / spacing), most_points));
      for (int part = 1; part <= count; ++part) {
        const Pose next = between(path[k - 1], path[k], 1.0 * part / count);
        if (!is_clear(corner, next)) {
          total += length(last.position() - corner.position());
          corner = last;
        }
        last = next;
      }
    }
    return total + length(to - corner.position());
  }
  return length(to - from);
}

}  // namespace

void TripRecord::measure_turning(Vec2 position) {
  // Samples by distance make it the same at any step time, and leave out a robot's jitter at rest.
  constexpr double spacing = 0.05;  // m
  if (!sample_) sample_ = position;
  const Vec2 way = position - *sample_;
  if (dot(way, way) < spacing * spacing) return;
  if (direction_ != Vec2{})
    turning += std::abs(std::atan2(cross(direction_, way), dot(direction_, way)));
  distance += length(way);
  direction_ = way;
  sample_ = position;
}

void TripRecord::follow(const World& world, Index robot, double moved, bool was_teleported) {
  const Bodies& bodies = world.bodies();
  const Vec2 position = bodies.position(robot), goal{bodies.goal_x[robot], bodies.goal_y[robot]};
  if (was_teleported) {
    sample_.reset();
    direction_ = {};
  }
  measure_turning(position);
  if (is_closed_) return;
  length_ += moved;
  if ((goal == goal_ && !was_teleported && !stops_.empty()) || std::isnan(goal.x)) return;
  goal_ = goal;
  const std::vector<Pose> goals = world.goals(robot);
  if (!was_teleported && !stops_.empty() && goals.back().position() == stops_.back()) return;
  stops_ = {position};
  for (const Pose stop : goals) stops_.push_back(stop.position());
  length_ = 0;
  radius_ = Footprint(world.geometry().shape(robot)).inscribed;
}

double TripRecord::efficiency(const World& world, const Planner& planner) const {
  double shortest = 0;
  for (std::size_t k = 1; k < stops_.size(); ++k)
    shortest += shortest_length(world, planner, stops_[k - 1], stops_[k], radius_);
  return length_ <= shortest ? 1 : shortest / length_;
}

}  // namespace paddock::tools
