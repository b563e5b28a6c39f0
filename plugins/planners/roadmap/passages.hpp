// Moves through the narrow ways that a grid's lines have missed, such as a door between two lines
// or a slanting tunnel.
#pragma once

#include "free_space.hpp"
#include "laying.hpp"

namespace roadmap {

/// Joins places that the free space joins closely and the roadmap doesn't. Places and moves that
/// would come within `separation` of a passage give way to it.
Roadmap add_passages(Roadmap roadmap, const FreeSpace& space, const Probe& probe,
                     double separation);

}  // namespace roadmap
