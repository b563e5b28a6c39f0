// Arrival, waypoints, and the laps of `loop`.
#pragma once

#include "step/state.hpp"

namespace paddock::core {

/// Begins another lap for each of `looping` that has arrived and is not stopped.
void renew_laps(State& state, const Model& model, std::span<const Index> looping);

/// Drops reached waypoints and sets `flag::arrived`, for the first `count` objects. A goal that
/// the last step has jumped over is reached too.
void test_arrivals(State& state, const Model& model, std::size_t count, std::vector<Event>& events);

}  // namespace paddock::core
