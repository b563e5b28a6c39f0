// A robot's last metres to a charger: whether it has room there, and how fast it may come.
#pragma once

#include "chargers.hpp"

namespace paddock::battery {

/// The robot docks when it comes this near to the charger's centre, in m.
inline double dock_radius(const World& world, Index i, const Charger& charger) {
  return std::max(charger.radius, world.bodies().goal_threshold[i]);
}

/// Whether it could stand at the centre or the rim, clear of all for which `stays` holds.
bool has_room(const World& world, Index i, const Charger& charger, FunctionRef<bool(Index)> stays);

/// Lowers a speed that would carry the robot past the charger, or round it.
void slow_for_dock(const Commands& commands, Index i, const Charger& charger);

}  // namespace paddock::battery
