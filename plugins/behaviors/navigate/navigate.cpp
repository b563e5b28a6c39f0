// Plans a path to each goal, and has a local planner drive along it.
#include "explore.hpp"
#include "navigator.hpp"

namespace navigation {
namespace {

struct Navigate {
  Navigator navigator;

  static constexpr std::array params{include<&Navigate::navigator>()};

  void build(Setup& setup) { navigator.build(setup, false, false); }
  void reset(World&) { navigator.reset(); }
  void objects_changed(World& world) { navigator.objects_changed(world); }

  void decide(const Agents& agents) {
    const std::span<Pose> goals = agents.world.scratch<Pose>(agents.size);
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Index robot = agents.first_index + static_cast<Index>(i);
      const bool is_over = agents.world.bodies().is(robot, flag::arrived | flag::stopped);
      goals[i] = {is_over ? std::nan("") : agents.goal_x[i], agents.goal_y[i],
                  agents.goal_theta[i]};
    }
    navigator.sense(agents);
    navigator.drive(agents, goals);
  }

  void post_step(World& world) { navigator.report(world); }
  void measure(Metrics metrics) const { navigator.measure(metrics); }
  void render(const World& world, Frame& frame) const { navigator.render(world, frame); }
  void report_status(const StatusQuery& query) const { navigator.report_status(query); }
  void path(const PathQuery& query) const { navigator.path(query); }
  void shutdown(World&) const { navigator.shutdown(); }

  void save(ByteSink sink) const {
    ByteWriter out(sink);
    navigator.save(out);
  }
  void load(std::span<const std::byte> bytes) {
    ByteReader in(bytes);
    navigator.load(in);
  }
};

}  // namespace
}  // namespace navigation

PADDOCK_EXPORT(paddock::behavior<navigation::Navigate>(
                   "navigate",
                   "Plans a path to each goal, follows it, and plans again when blocked"),
               paddock::behavior<navigation::Explore>(
                   "explore", "Maps an unknown area by frontier exploration, alone or as a team"))
