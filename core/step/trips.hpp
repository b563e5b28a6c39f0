// How each robot's trip has gone. What befalls a robot after its trip's end doesn't change that, so
// a run's outcome is the same however long it goes on.
#pragma once

#include "step/state.hpp"

namespace paddock::core {

/// Brings the robots' trip flags up to date, after collisions and arrivals have been tested.
void follow_trips(State& state, const Model& model, std::span<const Index> robots);

/// Sets `flag::outside`, with an event for each robot that has just crossed the world's edge.
void follow_extent(State& state, Box extent, std::span<const Index> robots,
                   std::vector<Event>& events);

/// "Arrived", "Collision" or "Running".
std::string_view status_of(std::span<const Flags> flags, std::span<const Index> robots);

}  // namespace paddock::core
