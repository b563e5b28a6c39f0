// How a step is divided for an engine that needs shorter ones.
#pragma once

#include <cmath>

namespace contact {

/// The fewest equal parts of a step of `dt` that are no longer than `longest`. Both are in s.
inline int substep_count(double dt, double longest) {
  constexpr double rounding = 1e-9, most = 1e6;
  return static_cast<int>(std::fmin(std::fmax(std::ceil(dt / longest - rounding), 1), most));
}

}  // namespace contact
