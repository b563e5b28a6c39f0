#pragma once

#include "solver.hpp"

namespace contact {

struct Velocity {
  Vec2 linear;
  double spin = 0;
};

/// Adds restitution to `velocities`, which are those that the pushes have left each moving body
/// with. It then takes away any energy that undriven bodies have made among themselves.
void rebound(const Solver& solver, std::span<Velocity> velocities, const World& world);

}  // namespace contact
