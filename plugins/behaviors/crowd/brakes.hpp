// The last resort. A chosen velocity can still end in a collision, as when a differential drive
// can't turn to it in time. The brakes change only such steps.
#pragma once

#include "surroundings.hpp"

namespace crowd {

/// For a batch whose commands are set, and are a forward speed with a turn rate or, if it `slides`,
/// a leftward speed. `room[i]` is a gap that agent i has at least, to all that counts as a disc.
void brake(const Agents& agents, int group, bool slides, std::span<const double> room);

}  // namespace crowd
