// Opt-in: the gap between an object and whatever it could collide with.
#pragma once

#include "paddock/plugin.hpp"

namespace paddock {

/// Returns the gap in m between the object's outline and the nearest other outline, but at most
/// `limit`. Anything that the object passes through is ignored.
inline double clearance_of(const World& world, Index object, double limit) {
  const Bodies& bodies = world.bodies();
  const ChannelData* const passing = world.channel(passing_channel);
  const auto passed =
      static_cast<Flags>(passing != nullptr ? Channel<std::int32_t>(passing)[0][0] : 0);
  const Filter filter{object,
                      static_cast<Flags>(flag::unobstructed | (passed & bodies.flags[object]))};
  const Geometry& geometry = world.geometry();
  const double gap =
      geometry.clearance(geometry.shape(object), bodies.pose(object), limit, filter).distance;
  return gap < limit ? gap : limit;
}

/// Returns the gap in m without a limit, or NaN if there is nothing to collide with.
inline double clearance_of(const World& world, Index object) {
  constexpr double farthest = 1e8;  // m
  const double gap = clearance_of(world, object, farthest);
  return gap < farthest ? gap : std::nan("");
}

}  // namespace paddock
