// Times the sampling planners beside OMPL's, which get the engine's own collision tests. OMPL runs
// for a fixed time. Paddock's samples are then raised until its path is as short, and that run is
// timed.
#include <fmt/core.h>
#include <ompl/base/objectives/PathLengthOptimizationObjective.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/prm/PRM.h>
#include <ompl/geometric/planners/rrt/InformedRRTstar.h>
#include <ompl/geometric/planners/rrt/RRTstar.h>

#include <paddock/engine.hpp>

#include "../bench/timing.hpp"

namespace {

using namespace paddock;
using tools::milliseconds;
namespace ob = ompl::base;
namespace og = ompl::geometric;

constexpr double side = 20, budget = 0.1;                  // m and s
constexpr int least_samples = 100, most_samples = 60'000;  // each try has a third more
constexpr std::uint64_t seeds = 20;                        // an even number, as `median` expects
constexpr Pose start{0.7, 0.7}, goal{19.3, 19.3};
constexpr Filter filter{.ignore = 0};

Pose pose_of(const ob::State* state) {
  const double* const values = state->as<ob::RealVectorStateSpace::StateType>()->values;
  return {values[0], values[1]};
}

struct Sweeps : ob::MotionValidator {
  Sweeps(const ob::SpaceInformationPtr& space, const Geometry& of)
      : MotionValidator(space), geometry(of) {}
  bool checkMotion(const ob::State* from, const ob::State* to) const override {
    return geometry.sweep(geometry.shape(0), pose_of(from), pose_of(to), filter).object == nobody;
  }
  bool checkMotion(const ob::State* from, const ob::State* to,
                   std::pair<ob::State*, double>& last) const override {
    last.second = 0;
    if (last.first != nullptr) si_->copyState(last.first, from);
    return checkMotion(from, to);
  }
  const Geometry& geometry;
};

struct Run {
  double cost = infinity, ms = 0;
};

/// It runs longer if it has no path by then.
Run run_ompl(const Geometry& geometry, std::string_view name) {
  const auto space = std::make_shared<ob::RealVectorStateSpace>(2);
  space->setBounds(0, side);
  og::SimpleSetup setup(space);
  const ob::SpaceInformationPtr information = setup.getSpaceInformation();
  setup.setStateValidityChecker([&](const ob::State* state) {
    return geometry.is_free(geometry.shape(0), pose_of(state), filter);
  });
  information->setMotionValidator(std::make_shared<Sweeps>(information, geometry));
  ob::ScopedState<> from(space), to(space);
  from = std::vector{start.x, start.y};
  to = std::vector{goal.x, goal.y};
  setup.setStartAndGoalStates(from, to);
  setup.setOptimizationObjective(
      std::make_shared<ob::PathLengthOptimizationObjective>(information));
  if (name == "prm") setup.setPlanner(std::make_shared<og::PRM>(information));
  else if (name == "rrt_star") setup.setPlanner(std::make_shared<og::RRTstar>(information));
  else setup.setPlanner(std::make_shared<og::InformedRRTstar>(information));
  setup.setup();
  const double ms = milliseconds([&] {
    do {
      setup.solve(budget);
    } while (!setup.haveExactSolutionPath());
  });
  return {setup.getSolutionPath().length(), ms};
}

double time_to_reach(Simulation& world, std::string_view name, bool shorten, double cost,
                     std::uint64_t seed) {
  for (int samples = least_samples; samples < most_samples; samples += samples / 3) {
    const Planner& planner = world.planner(
        name == "prm"
            ? fmt::format("{{name: prm, n_sample: {}, n_knn: 15, shorten: {}}}", samples, shorten)
            : fmt::format("{{name: {}, max_iter: {}, expand_dis: 3, connect_circle_dist: 25, "
                          "search_until_max_iter: true, shorten: {}}}",
                          name, samples, shorten));
    std::vector<Pose> path;
    const double ms = milliseconds(
        [&] { path = planner.plan(world.geometry().shape(0), start, goal, filter, seed); });
    double own = path.empty() ? infinity : 0;
    for (std::size_t k = 1; k < path.size(); ++k)
      own += length(path[k].position() - path[k - 1].position());
    if (own <= cost) return ms;
  }
  return infinity;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2 - 1] + values[values.size() / 2]) / 2;
}

}  // namespace

int main() {
  ompl::msg::noOutputHandler();
  ompl::RNG::setSeed(1);
  const auto host = make_host();
  fmt::print("map, planner: OMPL's cost and ms; Paddock's ms, and without 'shorten'\n");
  for (const char* map : {"{name: rooms, room: 4, door: 1.2}", "{name: warehouse, shelf_length: 3}",
                          "{name: maze, corridor: 2.5}"}) {
    const auto world =
        host->load({.text = fmt::format("{{world: {{width: {0}, height: {0}, obstacle_map: {1}}}, "
                                        "robot: {{kinematics: omni, shape: {{radius: 0.2}}}}}}",
                                        side, map)});
    for (const char* name : {"rrt_star", "informed_rrt_star", "prm"}) {
      std::array<std::vector<double>, 4> columns;
      for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        const Run peer = run_ompl(world->geometry(), name);
        const std::array row{peer.cost, peer.ms, time_to_reach(*world, name, true, peer.cost, seed),
                             time_to_reach(*world, name, false, peer.cost, seed)};
        for (std::size_t k = 0; k < row.size(); ++k) columns[k].push_back(row[k]);
      }
      fmt::print("{}, {}: {:.2f} m, {:.0f}; {:.1f}, {:.1f}\n", map, name, median(columns[0]),
                 median(columns[1]), median(columns[2]), median(columns[3]));
    }
  }
}
