#include "last_step.hpp"

#include <algorithm>

namespace scenario {

void LastStep::begin(const World& world) {
  const Bodies& bodies = world.bodies();
  starts_.resize(bodies.moving);
  for (Index i = 0; i < bodies.moving; ++i) starts_[i] = bodies.pose(i);
  had_ended_trip_.resize(bodies.size);
  for (Index i = 0; i < bodies.size; ++i)
    had_ended_trip_[i] = bodies.is(i, flag::finished | flag::crashed);
  found_.reserve(bodies.size);
  moves_.reset();
}

const Moves& LastStep::moves(const World& world) {
  if (moves_) return *moves_;
  const Bodies& bodies = world.bodies();
  double longest = 0;
  longest_offset_ = 0;
  for (Index i = 0; i < bodies.size; ++i) {
    if (i >= bodies.moving && !bodies.is(i, flag::robot)) continue;
    const Pose start = start_of(world, i);
    const double offset = length(world.geometry().shape(i).center);
    const double turn = std::abs(wrap_angle(bodies.theta[i] - start.theta));
    const double shift = length(bodies.position(i) - start.position());
    longest = std::max(longest, shift + turn * (offset + bodies.radius[i]));
    longest_offset_ = std::max(longest_offset_, offset);
  }
  moves_ = Moves{starts_, longest};
  return *moves_;
}

std::span<const Index> LastStep::robots_near(const World& world, Vec2 point, double distance) {
  const double longest = moves(world).longest;
  found_.clear();
  world.geometry().neighbors(point, distance + longest + longest_offset_ + touch_distance,
                             {.skip = flag::obstacle | flag::map},
                             [&](Index i) { found_.push_back(i); });
  std::ranges::sort(found_, {}, [&](Index i) { return world.bodies().id[i]; });
  return found_;
}

}  // namespace scenario
