// The navigation stack for a batch of robots: their senses, their paths, and the behavior that
// drives them along those. `navigate` and `explore` give it the goals.
#pragma once

#include "supervisor.hpp"

namespace navigation {

class Navigator {
 public:
  PathFinder finder;
  Senses senses;
  Setting local, avoid;
  double patience = 5;
  std::optional<double> lookahead, speed;
  std::optional<bool> show_path;

  static constexpr std::array params{
      include<&Navigator::finder>(),
      param<&Navigator::local>(
          "local", "The local planner: rpp (the default), dwa, mppi or another behavior"),
      param<&Navigator::avoid>("avoid",
                               "A crowd behavior, such as orca or rvo, that follows the path in "
                               "place of the local planner"),
      include<&Navigator::senses>(),
      param<&Navigator::lookahead>("lookahead",
                                   "Path distance to the goal given to the 'avoid' or 'local' "
                                   "behavior; by default the robot's radius plus 0.4 m")
          .in("m")
          .above(0),
      param<&Navigator::speed>("speed", "Speed limit; by default the robot's top speed")
          .in("m/s")
          .above(0),
      param<&Navigator::patience>("patience",
                                  "Time without progress after which the robot tries another route")
          .in("s")
          .above(0),
      param<&Navigator::show_path>("show_path",
                                   "Draw the path; by default on, unless 'avoid' is set")};

  void build(Setup& setup, bool maps_by_default, bool is_team);
  void reset();
  void objects_changed(const World& world);

  /// Call it first in each step.
  std::span<Belief* const> sense(const Agents& agents) {
    beliefs_ = senses.update(agents);
    return beliefs_;
  }
  /// Fills the commands. A goal's x is NaN for a robot that is to stand still.
  void drive(const Agents& agents, std::span<const Pose> goals);
  /// Emits an event for each robot that has given up in this step.
  void report(World& world);
  Failure failure_of(ObjectId robot) const;
  /// Whether its last plan found no path.
  bool lacks_path(ObjectId robot) const;

  void measure(Metrics metrics) const;
  void report_status(const StatusQuery& query) const;
  void render(const World& world, Frame& frame) const;
  void path(const PathQuery& query) const;
  /// Hands its maps to a system that keeps them.
  void shutdown() const;
  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  /// What the driving behavior gets for each robot.
  struct Orders {
    std::span<double> x, y, threshold;
    std::span<std::span<const Pose>> paths;
    std::span<Guidance> guidance;
  };

  void update_mobility(const Agents& agents, std::size_t i, Trip& trip) const;
  void guide(const Supervisor::Context& context, std::size_t i, Pose goal,
             const Orders& orders) const;
  void avoid_within_speed(Agents guided) const;
  Filter filter_for(const Agents& agents, Index self) const;
  std::uint64_t walls_digest(const World& world);
  void load_first_version(std::uint64_t first_id, ByteReader& in);

  const Delegate* driver_ = nullptr;
  const KinematicsModel* model_ = nullptr;
  Service<MapKeeper> map_keeper_;
  Layout layout_;
  bool is_group_ = false;
  std::map<ObjectId, Trip> trips_;
  std::vector<Trip*> trips_of_agents_;
  std::span<Belief* const> beliefs_;
  std::uint64_t digested_revision_ = 0, walls_digest_ = 0;
};

}  // namespace navigation
