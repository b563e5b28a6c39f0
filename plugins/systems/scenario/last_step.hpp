// What all conditions need to know of the step that has just ended, worked out once.
#pragma once

#include <paddock/approaches.hpp>

#include "keys.hpp"

namespace scenario {

inline constexpr double rounding = 1e-9;  // m or rad that a sum of steps may lack

/// Visits the named object if it is there or, without a name, each robot, in the order of their
/// ids.
template <class Visitor>
void for_each_subject(const World& world, const std::string& name, const Visitor& visit) {
  if (!name.empty()) {
    if (const Index i = world.find(name); i != nobody) visit(i);
    return;
  }
  for (const Index i : world.in_id_order()) {
    if (world.bodies().is(i, flag::robot)) visit(i);
  }
}

/// For how long a robot is watched.
enum class Horizon : std::uint8_t { run, trip };

class LastStep {
 public:
  /// Call this before each step. Teleports are over by then, and so are no part of any path.
  void begin(const World& world);

  /// Where the object was as the step began.
  Pose start_of(const World& world, Index i) const {
    return i < starts_.size() ? starts_[i] : world.bodies().pose(i);
  }
  /// Whether the step lies within the horizon. The one in which a trip ends still does.
  bool counts_for(Index i, Horizon horizon) const {
    return horizon == Horizon::run || !had_ended_trip_[i];
  }
  const Moves& moves(const World& world);
  /// The robots that may have come within `distance` of a point, in the order of their ids.
  std::span<const Index> robots_near(const World& world, Vec2 point, double distance);

 private:
  std::vector<Pose> starts_;
  std::vector<bool> had_ended_trip_;
  std::optional<Moves> moves_;
  double longest_offset_ = 0;  // m from a body's position to the centre of its circle
  std::vector<Index> found_;
};

}  // namespace scenario
