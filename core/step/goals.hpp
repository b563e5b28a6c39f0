// Arrival, waypoints, and the new goals of `wander` and `loop`.
#pragma once

#include "step/state.hpp"

namespace paddock::core {

/// Gives a new goal to each of `renewing` that has arrived and is not stopped.
void renew_goals(State& state, const Model& model, std::span<const Index> renewing,
                 std::uint64_t step_key);

/// Drops reached waypoints and sets `flag::arrived`, for the first `count` objects. A goal that
/// the last step has jumped over is reached too.
void test_arrivals(State& state, const Model& model, std::size_t count, std::vector<Event>& events);

}  // namespace paddock::core
