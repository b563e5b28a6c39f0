// Following each robot along its itinerary, and telling it how far it may drive.
#pragma once

#include "fleet.hpp"

namespace traffic {

/// Frees the places that it has passed, and notices if it has stalled or left its track.
void follow(Fleet& fleet, Member member);

/// Grants the moves straight ahead that it needs to keep its speed, as far as it is their turn.
void grant_moves(Fleet& fleet, Member member);

/// Whether all its planned moves are granted.
inline bool needs_moves(const Fleet& fleet, Member member) {
  const Schedule::Itinerary& own = fleet.schedule.of(member);
  return own.granted == own.visits.size();
}

Leg next_leg(const Fleet& fleet, Member member);

}  // namespace traffic
