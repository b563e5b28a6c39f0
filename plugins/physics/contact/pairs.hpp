// The broad phase: which bodies and walls are near enough to meet in a step.
#pragma once

#include "solver.hpp"

namespace contact {

/// Lists the pairs that may meet if each moving body strays up to its margin, in m, from where the
/// solver and the world's geometry have it.
void find_pairs(Solver& solver, const World& world, std::span<const double> margins);

}  // namespace contact
