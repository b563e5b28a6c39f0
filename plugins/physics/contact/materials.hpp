// Turns the objects' shapes and keys into the solver's constants.
#pragma once

#include "solver.hpp"

namespace contact {

/// Fills the solver's materials, and places what never moves.
void describe_bodies(Solver& solver, const World& world);

}  // namespace contact
