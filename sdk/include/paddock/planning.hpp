// Queries to planners, the handle through which plugins call a planner, and rollouts of commands.
#pragma once

#include <vector>

#include "paddock/world.hpp"

namespace paddock {

struct Mobility;
struct RoadmapProblem;

/// The argument of a planner's `plan` hook. The hook adds the poses from start to goal, or adds
/// nothing if there is no path.
struct PlanQuery {
  const World& world;
  const Shape& shape;
  Pose start, goal;  ///< The goal's theta is NaN if any will do.
  Filter filter;
  std::uint64_t seed;
  FunctionRef<void(Pose)> add;
  /// If this is set, the planner passes it each edge that it tries, for a picture of the search.
  FunctionRef<void(Vec2, Vec2)> show;
  /// How the robot can move, if the caller knows; see paddock/navigation.hpp.
  const Mobility* mobility = nullptr;
};

/// A pose on a path, with the time at which it is reached.
struct TimedPose {
  double time = 0;  ///< The time on the world's clock, in s.
  Pose pose;
};

/// A planning problem in which several robots must reach their goals without colliding.
struct FleetProblem {
  struct Robot {
    const Shape* shape = &point_shape;
    Pose start, goal;       ///< The goal's theta is NaN if any will do.
    double start_time = 0;  ///< The robot waits at its start until this time, in s.
    double speed = 1;       ///< The top speed, in m/s.
  };
  /// A moving obstacle that follows a known path, and then stays at its last pose.
  struct Reservation {
    const Shape* shape = &point_shape;
    std::span<const TimedPose> path;
  };

  std::span<const Robot> robots;
  std::span<const Reservation> reservations;
  Filter filter;
  std::uint64_t seed = 0;
  /// The number of iterations in which the planner may improve its first plan. Unlike `seconds`,
  /// this gives the same result on every machine.
  std::uint64_t iterations = 0;
  /// The time in s, counted from the call, in which the planner may improve its first plan. If it
  /// has no plan by then, it gives up.
  double seconds = 0;
  /// If this is set, the robots stay on this graph, and their shapes and speeds are ignored. See
  /// paddock/roadmap.hpp.
  const RoadmapProblem* roadmap = nullptr;
  /// If this is set, it receives the reason when there is no plan.
  FunctionRef<void(std::string_view)> explain;
};

/// The argument of a planner's `plan_fleet` hook. The hook adds each robot's poses in order of
/// time, or adds nothing if there is no plan. A robot moves evenly from each pose to the next.
struct FleetQuery : FleetProblem {
  const World& world;
  FunctionRef<void(std::size_t robot, TimedPose)> add;
};

/// A handle on a planner, from `Setup::planner`. Several threads may use it if the planner's hooks
/// are const.
class Planner {
 public:
  /// Returns the path from start to goal, or an empty path if there is none.
  std::vector<Pose> plan(const Shape& shape, Pose start, Pose goal, Filter filter = {},
                         std::uint64_t seed = 0, FunctionRef<void(Vec2, Vec2)> show = {}) const {
    std::vector<Pose> path;
    const auto add = [&](Pose pose) { path.push_back(pose); };
    detail::checked([&](Faults& f) {
      try_plan({world(), shape, start, goal, filter, seed, add, show}, f);
    });
    return path;
  }

  /// Answers a query that the caller has built. Its world may be a robot's belief about the real
  /// one.
  void answer(const PlanQuery& query) const {
    detail::checked([&](Faults& faults) { try_plan(query, faults); });
  }

  /// Returns a timed path for each robot. All paths are empty if there is no plan. Throws if the
  /// planner can plan only for one robot.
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

/// Many possible futures of one object. Each starts from the current state and has its own
/// commands.
struct Rollouts {
  Index object = nobody;
  double dt = 0;  ///< The length of each step, in s.
  /// The commands, as `commands[step * command_size + k][rollout]`. They are clipped to the
  /// object's limits.
  Table<const double> commands;
  /// These receive the poses after each step, as `x[step][rollout]`.
  Table<double> x, y, theta;
  Table<double> cos, sin;  ///< These receive the cosine and sine of `theta`, unless they are empty.
  /// If true, the rollouts start with no speed or steering, and acceleration is not limited. This
  /// shows what the model can do, regardless of the object's current motion.
  bool from_rest = false;
};

/// The kinematics model of a behavior's objects, from `Setup::kinematics`.
class KinematicsModel {
 public:
  /// Moves copies of the object exactly as steps without noise or collisions would. The world does
  /// not change. A behavior may call this from `decide`, for its own objects.
  void roll_out(const Rollouts& rollouts) const {
    detail::checked([&](Faults& faults) { try_roll_out(rollouts, faults); });
  }

 protected:
  ~KinematicsModel() = default;
  virtual void try_roll_out(const Rollouts& rollouts, Faults& faults) const noexcept = 0;
};

}  // namespace paddock
