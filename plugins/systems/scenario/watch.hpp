// Following a condition from step to step.
#pragma once

#include "keys.hpp"

namespace scenario {

/// Whether `duration` has passed since `start`, whatever the rounding of steps times `dt`.
inline bool has_passed(const Clock& clock, double start, double duration) {
  return clock.time >= start + duration - 1e-6 * clock.dt;
}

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

class Watch {
 public:
  /// `key` is the condition's place in the parameters. It also names the channel.
  Watch(const Condition& condition, Setup& setup, const std::string& key);

  /// Call this before each step, so that a teleport is no part of the path.
  void note_poses(const World& world) const;

  /// Call this after each step from `start` on. It gives the objects for which the condition has
  /// just come to hold; one `nobody` if it is about the time alone, or about all robots.
  std::span<const Index> look(const World& world, double start);

 private:
  enum Slot : std::uint8_t { x, y, theta, moved, turned, held, slots };

  void check_channel(const World& world, const std::string& key) const;
  bool follow(const World& world, Index i) const;
  bool reads(const World& world, Index i) const;

  const Condition& condition_;

  Channel<double> objects_, all_held_;
  std::vector<Index> met_;
};

}  // namespace scenario
