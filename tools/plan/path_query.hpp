// One robot's way to its goal, as `sim plan path` and `sim plan compare` ask for it.
#pragma once

#include "common/options.hpp"

namespace paddock::tools {

struct QueryOptions {
  std::string path, robot, start, goal;
  WorldOptions world_options;
  bool json = false;

  static constexpr std::array params{
      param<&QueryOptions::path>("world", "The world file").positional().required(),
      param<&QueryOptions::robot>("robot", "The robot's name; by default the first").in("NAME"),
      param<&QueryOptions::start>("start", "Start here instead of at the robot's pose")
          .in("X,Y[,THETA]"),
      param<&QueryOptions::goal>("goal", "Plan to this goal instead of the robot's own")
          .in("X,Y[,THETA]"),
      include<&QueryOptions::world_options>(),
      param<&QueryOptions::json>("json", "Print the result as one JSON object")};
};

struct PathResult {
  std::vector<Pose> poses;  // none if it has failed
  std::string failure;
  double length = std::nan(""), clearance = std::nan(""), ms = 0;
};

/// It goes round what never moves; other robots will have gone by the time it gets there.
class PathQuery {
 public:
  PathQuery(Simulation& world, const QueryOptions& options);
  PathResult plan(std::string_view planner, FunctionRef<void(Vec2, Vec2)> show = {}) const;

  Pose start, goal;

 private:
  std::string why_blocked() const;
  double least_clearance(std::span<const Pose> path) const;

  Simulation& world_;
  Index robot_ = nobody;
  Filter filter_;
};

double length_of(std::span<const Pose> path);

}  // namespace paddock::tools
