// Bodies that were put down on top of each other. A heap of n has n squared pairs, so each of its
// bodies is parted from only a few others in a step.
#pragma once

#include "solver.hpp"

namespace contact {

/// Marks the bodies whose centroids lie inside many others, and shifts each by a hair. Returns
/// whether there are any.
bool mark_heaps(Solver& solver, const World& world);

/// Pairs each marked body with a few marked ones that it may meet.
void pair_within_heaps(Solver& solver, const World& world, std::span<const double> margins);

/// Adds a touch for each marked body whose centroid still lies inside another body.
void add_still_buried(const Solver& solver, const World& world,
                      std::vector<CollisionPair>& touches);

}  // namespace contact
