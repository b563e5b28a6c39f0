// The vector loops that stand on either side of a kinematics model's `move`.
#pragma once

#include "step/state.hpp"

namespace paddock::core {

/// Notes the poses that the step begins with, and clips the commands into `velocity`.
/// Returns false if a command is NaN.
bool begin_motion(State& state, Range range);

/// Brings theta into its range, and its sine and cosine up to date. Returns false if a pose is
/// not finite or lies beyond the limit.
bool end_motion(State& state, Range range);

}  // namespace paddock::core
