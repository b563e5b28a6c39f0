// Whether a body that can move is standing.
#pragma once

#include <cmath>
#include <paddock/sdk.hpp>

namespace paddock {

/// Whether its position stayed exactly the same in the last step. It may have turned on the spot.
inline bool has_zero_velocity(const Bodies& bodies, Index i) {
  return Vec2{bodies.vx[i], bodies.vy[i]} == Vec2{};
}

/// Whether it neither moved nor was told to move or turn, apart from creeping.
inline bool is_at_rest(const Bodies& bodies, Index i) {
  constexpr double creep = 0.01;  // m/s or rad/s; a drive with a lag never quite comes to rest
  if (length({bodies.vx[i], bodies.vy[i]}) > creep) return false;
  for (std::size_t k = 0; k < bodies.last_command.count; ++k) {
    if (std::abs(bodies.last_command[k][i]) > creep) return false;
  }
  return true;
}

}  // namespace paddock
