// Whether a robot can drive a straight track off the roadmap.
#pragma once

#include "fleet.hpp"

namespace traffic {

/// In spacings of the roadmap, unless no place is so near.
inline constexpr double longest_track = 4;

/// It turns to the track on the spot, and then drives along it. One that slides keeps its heading.
bool is_clear_of_walls(const Fleet& fleet, Member member, const Wall& track, double first_heading);

/// Calls `visit` for each robot that is off the roadmap or fixed, and with `no_member` for each
/// outsider, that a disc of this radius would touch on the track. `member` may be `no_member`.
void visit_in_the_way(const Fleet& fleet, Member member, const Wall& track, double radius,
                      FunctionRef<void(Member)> visit);
/// The same for the robot's own size.
void visit_in_the_way(const Fleet& fleet, Member member, const Wall& track,
                      FunctionRef<void(Member)> visit);
bool is_clear_of_bodies(const Fleet& fleet, Member member, const Wall& track);

/// Whether another robot stands on the roadmap with room enough, or where the track leads away.
bool stands_clear(const Fleet& fleet, Member member, const Wall& track, Member other);

/// A long robot that is parked too tightly to turn may be able to drive straight ahead.
std::optional<Wall> track_to_pull_out(const Fleet& fleet, Member member);

}  // namespace traffic
