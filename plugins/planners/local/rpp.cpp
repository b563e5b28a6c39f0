// Regulated pure pursuit (Macenski and others): it steers for a point ahead on the path, and slows
// down for curves, for narrow places and for what crosses its way.
#include "local_planner.hpp"

namespace planning {
namespace {

struct RegulatedPursuit {
  std::optional<double> lookahead_time;
  const KinematicsModel* model = nullptr;
  ShownRollouts shown;

  static constexpr std::array params{
      param<&RegulatedPursuit::lookahead_time>("lookahead_time",
                                               "How far ahead on the path the robot aims, as a "
                                               "time; by default the robot's response time")
          .in("s")
          .between(0.05, 60)};

  void build(Setup& setup) {
    model = &setup.kinematics();
    shown.build(setup, 1);
  }

  void decide(const Agents& agents) const {
    constexpr std::size_t grain = 4;  // robots
    plan_locally(agents, *model, grain, [&](const Task& task) {
      const Reference reference(task, lookahead_time.value_or(0));
      const Command command = Pursuit(task, reference, lookahead_time).command();
      shown.clear(task);
      shown.put(task, command, 2 * reference.response_time);
      return command;
    });
  }

  void render(const World& world, Frame& frame) const { shown.render(world, frame); }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::behavior<planning::RegulatedPursuit>(
    "rpp", "Regulated pure pursuit, a fast local planner that follows the path closely"))
