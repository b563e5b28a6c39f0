#include "plan/path_query.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

#include "bench/timing.hpp"

namespace paddock::tools {
namespace {

Pose parse_pose(std::string_view option, std::string_view text, Pose otherwise, double theta) {
  if (text.empty()) return otherwise;
  std::vector<double> numbers;
  for (const std::string_view part : split(text, ','))
    numbers.push_back(parse_number(trim(part)).value_or(infinity));
  constexpr double largest = 1e8;  // as for any coordinate of a world
  if (numbers.size() < 2 || numbers.size() > 3 ||
      !std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= largest; })) {
    throw Error(fmt::format("--{} takes x,y or x,y,theta, not {}", option, quote(text)));
  }
  return {numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : theta};
}

/// The one with this name, or else the first.
Index find_robot(const World& world, const std::string& name) {
  const Bodies& bodies = world.bodies();
  for (const Index i : world.in_id_order()) {
    if (name.empty() && bodies.is(i, flag::robot)) return i;
    if (!name.empty() && world.object(i).name == name && !bodies.is(i, flag::map)) return i;
  }
  return nobody;
}

}  // namespace

double length_of(std::span<const Pose> path) {
  double total = 0;
  for (std::size_t k = 1; k < path.size(); ++k)
    total += length(path[k].position() - path[k - 1].position());
  return total;
}

PathQuery::PathQuery(Simulation& world, const QueryOptions& options)
    : world_(world), robot_(find_robot(world, options.robot)) {
  const Bodies& bodies = world.bodies();
  if (robot_ == nobody)
    throw Error(fmt::format("{}: error: the world has no robot{}", options.path,
                            options.robot.empty() ? "" : " named " + quote(options.robot)));
  filter_ = {robot_, flag::unobstructed | flag::mobile};
  start = parse_pose("start", options.start, bodies.pose(robot_), bodies.theta[robot_]);
  goal = parse_pose("goal", options.goal,
                    {bodies.goal_x[robot_], bodies.goal_y[robot_], bodies.goal_theta[robot_]},
                    std::nan(""));
}

std::string PathQuery::why_blocked() const {
  const auto [low, high] = world_.extent();
  for (const auto& [name, pose] : {std::pair("start", start), {"goal", goal}}) {
    if (!(pose.x >= low.x && pose.y >= low.y && pose.x <= high.x && pose.y <= high.y))
      return fmt::format("the {} is outside the world", name);
    Index blocker = nobody;
    world_.geometry().overlaps(world_.geometry().shape(robot_),
                               {pose.x, pose.y, std::isnan(pose.theta) ? 0 : pose.theta}, filter_,
                               [&](Index other) {
                                 blocker = other;
                                 return false;  // one is enough
                               });
    if (blocker != nobody)
      return fmt::format("the {} is blocked by {}", name,
                         world_.bodies().is(blocker, flag::map)
                             ? "the map"
                             : printable(world_.object(blocker).name));
  }
  return "no path was found";
}

PathResult PathQuery::plan(std::string_view planner_name,
                           FunctionRef<void(Vec2, Vec2)> show) const {
  const Planner& planner = world_.planner(planner_name);
  const Shape& shape = world_.geometry().shape(robot_);
  PathResult attempt;
  attempt.ms = milliseconds([&] {
    attempt.poses = planner.plan(shape, start, goal, filter_, world_.clock().seed, show);
  });
  if (attempt.poses.empty()) {
    attempt.failure = why_blocked();
    return attempt;
  }
  attempt.length = length_of(attempt.poses);
  attempt.clearance = least_clearance(attempt.poses);
  return attempt;
}

double PathQuery::least_clearance(std::span<const Pose> path) const {
  constexpr double finest_spacing = 0.02;  // m
  constexpr double most_samples = 20'000;  // so that a long path is measured quickly too
  const double spacing = std::max(finest_spacing, length_of(path) / most_samples);
  const Geometry& geometry = world_.geometry();
  const Shape& shape = geometry.shape(robot_);
  double least = infinity;
  for (std::size_t k = 0; k < path.size(); ++k) {
    const Pose from = path[k];
    const Pose to = path[std::min(k + 1, path.size() - 1)];
    const int parts = static_cast<int>(length(to.position() - from.position()) / spacing) + 1;
    for (int part = 0; part < parts; ++part) {
      const double share = static_cast<double>(part) / parts;
      const Vec2 at = from.position() + share * (to.position() - from.position());
      const double theta = from.theta + share * wrap_angle(to.theta - from.theta);
      least =
          std::min(least, geometry.clearance(shape, {at.x, at.y, theta}, least, filter_).distance);
    }
  }
  return least;
}

}  // namespace paddock::tools
