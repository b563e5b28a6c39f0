// Fitting a command into a robot's limits.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace paddock {

/// Scales agent i's command, which has `size` components, down as a whole until it is within
/// `vel_min` and `vel_max`. Clipping each component would change its direction.
inline void scale_into_limits(const Agents& agents, std::size_t i, std::size_t size) {
  double scale = 1;
  for (std::size_t k = 0; k < size; ++k) {
    const double command = agents.command[k][i];
    if (command == 0) continue;
    const double limit = command > 0 ? agents.vel_max[k][i] : agents.vel_min[k][i];
    scale = std::min(scale, limit / command);
  }
  for (std::size_t k = 0; k < size; ++k) agents.command[k][i] *= std::max(scale, 0.0);
}

}  // namespace paddock
