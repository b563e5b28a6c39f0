// One robot's way to its goal, as `sim plan path` and `sim plan compare` ask for it.
#pragma once

#include "common/options.hpp"

namespace paddock::tools {

struct TripOptions {
  std::string path, robot, start, goal;
  WorldOptions world_options;
  bool json = false;

  static constexpr std::array params{
      param<&TripOptions::path>("world", "The world file").positional().required(),
      param<&TripOptions::robot>("robot", "The robot's name; by default the first").in("NAME"),
      param<&TripOptions::start>("start", "In place of its pose").in("X,Y[,THETA]"),
      param<&TripOptions::goal>("goal", "In place of its goal").in("X,Y[,THETA]"),
      include<&TripOptions::world_options>(),
      param<&TripOptions::json>("json", "Print the result as one JSON object")};
};

struct Attempt {
  std::vector<Pose> poses;  // none if it has failed
  std::string failure;
  double length = std::nan(""), clearance = std::nan(""), ms = 0;
};

/// It goes round what never moves; other robots will have gone by the time it gets there.
class Trip {
 public:
  Trip(Simulation& world, const TripOptions& options);
  Attempt plan(std::string_view planner, FunctionRef<void(Vec2, Vec2)> show = {}) const;

  Pose start, goal;

 private:
  std::string why_blocked() const;

  Simulation& world_;
  Index robot_ = nobody;
  Filter filter_;
};

double length_of(std::span<const Pose> path);

}  // namespace paddock::tools
