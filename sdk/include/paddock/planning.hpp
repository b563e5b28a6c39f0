// What planners are asked, how other plugins ask them, and how a behavior tries out commands.
#pragma once

#include <vector>

#include "paddock/world.hpp"

namespace paddock {

struct Mobility;
struct RoadmapProblem;

/// For a planner's `plan`, which adds the path from start to goal, or nothing if there is none.
struct PlanQuery {
  const World& world;
  const Shape& shape;
  Pose start, goal;  ///< The goal's theta is NaN if any will do.
  Filter filter;
  std::uint64_t seed;
  FunctionRef<void(Pose)> add;
  /// If set, it takes the steps that were tried, for a picture.
  FunctionRef<void(Vec2, Vec2)> show;
  /// How the robot can move, if the caller knows; see paddock/navigation.hpp.
  const Mobility* mobility = nullptr;
};

struct TimedPose {
  double time = 0;  ///< s, on the world's clock.
  Pose pose;
};

/// Several robots that must all reach their goals and never meet.
struct FleetProblem {
  struct Robot {
    const Shape* shape = &point_shape;
    Pose start, goal;       ///< The goal's theta is NaN if any will do.
    double start_time = 0;  ///< s; until then it stands at its start.
    double speed = 1;       ///< m/s, at most.
  };
  /// Something that will move as it is told here, and then stay at its last pose.
  struct Reservation {
    const Shape* shape = &point_shape;
    std::span<const TimedPose> path;
  };

  std::span<const Robot> robots;
  std::span<const Reservation> reservations;
  Filter filter;
  std::uint64_t seed = 0;
  /// How long it may go on improving its first plan. Only iterations give the same on any machine.
  std::uint64_t iterations = 0;
  double seconds = 0;  ///< Counted from the call. With no plan by then, it gives up.
  /// If set, the robots keep to it, whatever their shapes and speeds; see paddock/roadmap.hpp.
  const RoadmapProblem* roadmap = nullptr;
  /// If set, it takes the reason why there is no plan.
  FunctionRef<void(std::string_view)> explain;
};

/// For a planner's `plan_fleet`, which adds each robot's poses in the order of their times, or
/// nothing if there is no plan. A robot moves evenly from each pose to the next.
struct FleetQuery : FleetProblem {
  const World& world;
  FunctionRef<void(std::size_t robot, TimedPose)> add;
};

/// A planner plugin made for another plugin. Several threads may use it if its hooks are const.
class Planner {
 public:
  /// The path from start to goal, or an empty one.
  std::vector<Pose> plan(const Shape& shape, Pose start, Pose goal, Filter filter = {},
                         std::uint64_t seed = 0, FunctionRef<void(Vec2, Vec2)> show = {}) const {
    std::vector<Pose> path;
    const auto add = [&](Pose pose) { path.push_back(pose); };
    detail::checked([&](Faults& f) {
      try_plan({world(), shape, start, goal, filter, seed, add, show}, f);
    });
    return path;
  }

  /// For a query of the caller's own making. Its world may be one that a robot only believes in.
  void answer(const PlanQuery& query) const {
    detail::checked([&](Faults& faults) { try_plan(query, faults); });
  }

  /// A timed path for each robot; all are empty if there is no plan. It throws if the planner can
  /// only plan for one.
  std::vector<std::vector<TimedPose>> plan_fleet(const FleetProblem& problem) const {
    std::vector<std::vector<TimedPose>> paths(problem.robots.size());
    const auto add = [&](std::size_t robot, TimedPose pose) {
      if (robot < paths.size()) paths[robot].push_back(pose);
    };
    detail::checked([&](Faults& faults) { try_plan_fleet({problem, world(), add}, faults); });
    return paths;
  }

 protected:
  ~Planner() = default;
  virtual const World& world() const noexcept = 0;
  virtual void try_plan(const PlanQuery& query, Faults& faults) const noexcept = 0;
  virtual void try_plan_fleet(const FleetQuery& query, Faults& faults) const noexcept = 0;
};

/// Many futures of one object, each from where it stands and with commands of its own.
struct Rollouts {
  Index object = nobody;
  double dt = 0;  ///< s
  /// `commands[step * command_size + k][rollout]`. They are clipped to the object's limits.
  Table<const double> commands;
  /// Filled with the poses after each step: `x[step][rollout]`.
  Table<double> x, y, theta;
  Table<double> cos, sin;  ///< Of `theta`; filled unless they are empty.
  /// They then begin with no speed or steering, and have no limit on acceleration. This shows what
  /// the model can do, whatever the object is doing now.
  bool from_rest = false;
};

/// The kinematics model of a behavior's objects, from `Setup::kinematics`.
class KinematicsModel {
 public:
  /// Moves copies of the object just as steps without noise or collisions would. The world stays as
  /// it is. A behavior may call this from `decide`, for its own objects.
  void roll_out(const Rollouts& rollouts) const {
    detail::checked([&](Faults& faults) { try_roll_out(rollouts, faults); });
  }

 protected:
  ~KinematicsModel() = default;
  virtual void try_roll_out(const Rollouts& rollouts, Faults& faults) const noexcept = 0;
};

}  // namespace paddock
