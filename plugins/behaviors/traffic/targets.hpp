// A robot's target is the place of the roadmap that lies on its goal, or from which it drives
// there.
#pragma once

#include "fleet.hpp"

namespace traffic {

/// Without a way to its goal, it gets the nearest place that it can reach.
void choose_target(Fleet& fleet, Member member);
/// Once it is near, it looks for a place beside its goal that parked robots don't cover.
bool choose_other_target(Fleet& fleet, Member member);

/// Whether its target is so near to its goal that it need not leave the roadmap.
bool is_target_on_goal(const Fleet& fleet, Member member);
/// Where it can drive to from this place: its goal, or else a point short of that at which it still
/// arrives.
std::optional<Vec2> stop_near_goal(const Fleet& fleet, Member member, Place place,
                                   bool avoids_parked);

/// Whether another waits at the place, to park at a goal that leaves room for this robot's.
bool is_beside_other_goal(const Fleet& fleet, Member member, Place place);
/// Whether its plan ends at its target, and it has yet to arrive.
bool is_about_to_arrive(const Fleet& fleet, Member member);

/// A robot that has been at its goal lets another have the room, if there is not enough for both.
bool gives_up_goal(Fleet& fleet, Member member, Member other);
/// It goes back once the room is free again.
void take_up_goal_if_free(Fleet& fleet, Member member);

}  // namespace traffic
