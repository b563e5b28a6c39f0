// What a robot believes: where it is, and where the obstacles are.
#pragma once

#include "believed_world.hpp"
#include "tracker.hpp"

namespace navigation {

/// Of one robot.
struct Belief {
  /// When its scans were last used.
  struct Marks {
    std::uint64_t scan_hash = 0;
    Pose seen_from;
    double seen_at = -infinity;  // s
    double steps = 0;            // that it has taken
  };

  Marks marks;
  Tracker tracker;

  // These are set anew in each step.
  Index robot = nobody;
  Pose pose;
  bool has_pose = false;
  SensedMap* map = nullptr;  // null if it knows the true map
  bool sees_all_round = true;
};

class Senses {
 public:
  Setting map_choice, pose_choice;
  std::optional<double> resolution;

  static constexpr std::array params{
      param<&Senses::map_choice>("map",
                                 "Source of the map: known, sensed (built from the lidar), or a "
                                 "sensor with the channel map_points"),
      param<&Senses::pose_choice>("pose",
                                  "Source of the pose: exact, estimated (by a particle filter), or "
                                  "a sensor with the channel estimated_pose"),
      param<&Senses::resolution>(
          "resolution",
          "Cell size of a sensed map; by default 0.05, or a tenth of the radius of a large robot")
          .in("m")
          .between(0.01, 10)};

  /// A team has one map, and its members know where the others are.
  void build(Setup& setup, bool maps_by_default, bool is_team);
  bool has_own_map() const { return source_ != Source::truth; }
  bool knows_what_it_has_seen() const { return source_ == Source::lidar; }
  bool has_own_pose() const { return estimates_pose_; }

  /// Takes in the last step's readings, and gives each agent's belief.
  std::span<Belief* const> update(const Agents& agents);
  /// Those within `distance` of the robot, where it believes them to be.
  void gather(const Agents& agents, const Belief& belief, double distance, Filter filter,
              std::vector<Obstacle>& obstacles) const;
  /// Appends a disc for each other member of its team within `distance`.
  void append_team(const Agents& agents, const Belief& belief, double distance,
                   std::vector<Obstacle>& obstacles) const;

  /// By the robot's id; a team's is under `nobody`.
  const std::map<ObjectId, SensedMap>& maps() const { return maps_; }

  void clear();
  void forget_removed(const World& world);
  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  enum class Source : std::uint8_t { truth, lidar, mapper };

  void take_scan(const Agents& agents, std::size_t i, Belief& belief) const;

  /// Replaces the nearest walls by the lidar's hits, which don't share the pose's error.
  void trust_scan(const Agents& agents, const Belief& belief, double distance,
                  std::vector<Obstacle>& obstacles) const;

  Source source_ = Source::truth;
  bool estimates_pose_ = false, is_team_ = false;
  Input<float> ranges_;
  Input<double> view_, map_points_, estimated_pose_;
  std::map<ObjectId, Belief> beliefs_;
  std::map<ObjectId, SensedMap> maps_;
  std::vector<Belief*> of_agents_;
};

}  // namespace navigation
