// Turns the objects' shapes and keys into the solver's constants.
#pragma once

#include "solver.hpp"

namespace contact {

/// Object i where the world has it.
inline Body body_at_rest(const Bodies& bodies, Index i, const Material& material) {
  return {bodies.position(i) + rotate(material.centroid, bodies.heading(i)), bodies.heading(i),
          bodies.theta[i]};
}

/// Fills the solver's materials, and places what never moves.
void describe_bodies(Solver& solver, const World& world);

}  // namespace contact
