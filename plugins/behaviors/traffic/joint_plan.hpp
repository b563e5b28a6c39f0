// Asking a multi-robot planner for the moves of all robots in a part of the floor.
#pragma once

#include "fleet.hpp"

namespace traffic {

/// Plans for the robots within the `size` places nearest to this one. Each goes to its target, or
/// as far along its route as that part reaches. If the planner finds no plan, it shows
/// `on_failure` each of the places, and gives false.
bool plan_around(Fleet& fleet, Member member, std::size_t size, const Planner& planner,
                 std::uint64_t iterations, FunctionRef<void(Place)> on_failure);

/// The same for the whole fleet, in place of all moves that are not yet granted.
bool plan_for_all(Fleet& fleet, const Planner& planner, std::uint64_t iterations);

}  // namespace traffic
