// How long traffic control waits for things. All scale with the parameter `patience`.
#pragma once

namespace traffic {

/// A robot that is held up tries again this many times within its patience.
inline constexpr double retries_per_patience = 6;

/// These are multiples of the patience.
namespace timeout {
/// Without progress, before others no longer wait for a robot.
inline constexpr double stuck = 20;
/// Without driving, before a robot's setbacks are forgotten.
inline constexpr double settled = 10;
/// For all robots to join the roadmap, before the named planner is first asked.
inline constexpr double first_plan = 5;
/// For others to clear the track on which a robot joins or leaves the roadmap.
inline constexpr double clear_track = 4;
/// For others to pass, before a robot that was sent away from its goal parks there again.
inline constexpr double let_others_pass = 5;
/// For a robot at its target to arrive, before it may be pushed aside.
inline constexpr double arrival = 10;
/// For a robot that stands on another's target to leave the roadmap for its own goal.
inline constexpr double parking = 15;
/// At a narrow way, before newcomers are kept out of its other end.
inline constexpr double narrow_way = 3;
/// For which parked robots stay on the roadmap, after a joint plan has failed near them.
inline constexpr double woken_for_joint_plan = 10;
/// Between two looks at whether a goal that was given up is free again.
inline constexpr double goal_check = 3;
/// Of delay on a route, beyond which another route is looked for.
inline constexpr double delay_ahead = 2;
/// Between two such searches.
inline constexpr double least_reroute = 2, most_reroute = 20;
/// Of being held up, after which it costs twice as much to push a robot aside.
inline constexpr double double_push_cost = 5;
}  // namespace timeout

}  // namespace traffic
