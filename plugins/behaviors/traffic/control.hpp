// Traffic control: the one system that plans for the robots of all `traffic` groups in a world.
#pragma once

#include <paddock/sdk.hpp>

#include "layout.hpp"
#include "queues.hpp"
#include "right_of_way.hpp"

namespace traffic {

/// What a group asks of traffic control.
struct Settings {
  double margin = 0;    // m; 0 for the default
  double patience = 3;  // s
  const Planner* planner = nullptr;
  std::uint64_t iterations = 0;
  bool shows_roadmap = false;
};

class Control final : public Traffic {
 public:
  /// The groups ask for it by this name, which starts it.
  static constexpr std::string_view service_name = "paddock.traffic_control";

  void build(Setup& setup);
  void reset(World& world);
  void objects_changed(World& world);
  void pre_step(World& world);
  void measure(Metrics report) const;
  void render(const World& world, Frame& frame) const;
  void save(ByteSink sink) const;
  void load(std::span<const std::byte> bytes);

  bool hold(Index robot, Hold how) noexcept override;
  void add_station(Vec2 point) noexcept override { stations_.push_back(point); }
  Vec2 place_at_share(double share) const noexcept override;

  /// Each group calls this in its own `pre_step`, which runs before the system's.
  void enrol(std::span<const Index> robots, const Settings& settings);
  /// For the groups' `decide`.
  Robot& robot_at(Index index) { return fleet_.robots[fleet_.member_at[index]]; }
  double gap() const { return fleet_.map().gap(); }
  void tell_status(const StatusQuery& query) const;
  /// Adds the places that a robot has yet to pass.
  void trace_path(const World& world, Index index, FunctionRef<void(Pose)> add) const;

 private:
  /// It is saved byte for byte.
  struct Totals {
    double joint_plans = 0, longest_wait = 0;
    double planned_at = -infinity;  // s, when the named planner was last asked
    double needs_planner = 0;       // 1 if goals have changed since
  };

  void follow_world(World& world);
  void follow_goal(Member member);
  void follow_hold(Member member);
  void ask_named_planner();
  void set_legs();
  /// The robot that has the next place of its way first, if one has.
  Member awaited_by(Member member) const;
  Member find_member(const World& world, Index index) const;

  Fleet fleet_;
  RoadmapInputs laid_for_;
  Totals totals_;
  Queues queues_;
  Yielding yielding_{fleet_};
  Parking parking_{fleet_, yielding_};
  RightOfWay right_of_way_{fleet_, yielding_, parking_};
  const Planner* jam_planner_ = nullptr;
  std::uint64_t revision_ = 0, walls_revision_ = 0;
  std::vector<Member> needy_, intruders_;

  // What it has been told in this step.
  std::vector<std::span<const Index>> groups_;
  std::vector<Vec2> stations_;
  Settings settings_;
};

}  // namespace traffic
