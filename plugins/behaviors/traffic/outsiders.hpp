// Bodies that no plan accounts for: people, robots with other behaviors, and robots of the fleet
// that have left their tracks. The fleet brakes for them, and plans round those that stay.
#pragma once

#include "fleet.hpp"

namespace traffic {

/// Closes the moves near each outsider that has stood for a while.
void watch_outsiders(Fleet& fleet);

/// Shortens the legs that lead too near to such a body, or to where it is going.
void brake_for_outsiders(Fleet& fleet, std::span<const Member> intruders);

}  // namespace traffic
