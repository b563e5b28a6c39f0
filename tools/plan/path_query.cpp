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
  if (numbers.size() < 2 || numbers.size() > 3 ||
      !std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= 1e8; })) {
    throw Error(fmt::format("--{} takes x,y or x,y,theta, not {}", option, quote(text)));
  }
  return {numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : theta};
}

}  // namespace

double length_of(std::span<const Pose> path) {
  double total = 0;
  for (std::size_t k = 1; k < path.size(); ++k)
    total += length(path[k].position() - path[k - 1].position());
  return total;
}

PathQuery::PathQuery(Simulation& world, const QueryOptions& options) : world_(world) {
  const Bodies& bodies = world.bodies();
  for (const Index i : world.in_id_order()) {
    if (robot_ == nobody &&
        (options.robot.empty() ? bodies.is(i, flag::robot)
                               : world.object(i).name == options.robot && !bodies.is(i, flag::map)))
      robot_ = i;
  }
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
                               [&](Index other) { return blocker = other, false; });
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
  const Geometry& geometry = world_.geometry();
  const Shape& shape = geometry.shape(robot_);
  PathResult attempt;
  attempt.ms = milliseconds([&] {
    attempt.poses = planner.plan(shape, start, goal, filter_, world_.clock().seed, show);
  });
  if (attempt.poses.empty()) {
    attempt.failure = why_blocked();
    return attempt;
  }
  attempt.length = length_of(attempt.poses);
  attempt.clearance = infinity;
  const double spacing = std::max(0.02, attempt.length / 20'000);  // m
  for (std::size_t k = 0; k < attempt.poses.size(); ++k) {
    const Pose from = attempt.poses[k],
               to = attempt.poses[std::min(k + 1, attempt.poses.size() - 1)];
    const int parts = static_cast<int>(length(to.position() - from.position()) / spacing) + 1;
    for (int part = 0; part < parts; ++part) {
      const double share = static_cast<double>(part) / parts;
      const Vec2 at = from.position() + share * (to.position() - from.position());
      attempt.clearance = std::min(
          attempt.clearance,
          geometry
              .clearance(shape,
                         {at.x, at.y, from.theta + share * wrap_angle(to.theta - from.theta)},
                         attempt.clearance, filter_)
              .distance);
    }
  }
  return attempt;
}

}  // namespace paddock::tools
