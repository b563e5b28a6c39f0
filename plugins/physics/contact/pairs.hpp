#pragma once

#include "solver.hpp"

namespace contact {

/// Fills the solver's materials, and places what never moves.
void describe_bodies(Solver& solver, const World& world);

/// Lists the pairs that may meet if each moving body strays up to its margin, in m, from where the
/// solver and the world's geometry have it.
void find_pairs(Solver& solver, const World& world, std::span<const double> margins);

}  // namespace contact
