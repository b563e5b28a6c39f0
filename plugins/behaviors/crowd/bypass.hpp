// Leads an agent round parked bodies. The avoidance methods count on a neighbour to give way, and
// would push at a parked one for ever.
#pragma once

#include "parked.hpp"
#include "surroundings.hpp"

namespace crowd {

/// Gives `preferred`, or if a parked body lies on the straight way to the goal, `preferred` turned
/// just far enough to pass. `side` is 1 while the agent passes on the left, -1 on the right and
/// else 0; keep it from step to step.
Vec2 bypass_parked(const Agents& agents, std::size_t i, int group, const Parked& parked,
                   Vec2 preferred, double& side);

}  // namespace crowd
