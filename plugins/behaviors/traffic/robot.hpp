// What traffic control keeps for each robot.
#pragma once

#include "../../planners/roadmap/roadmap.hpp"
#include "traffic.hpp"

namespace traffic {

using namespace paddock;
using roadmap::Roadmap;

/// A robot's place among those of the fleet, which are in the order of their ids.
using Member = std::uint32_t;
inline constexpr Member no_member = std::numeric_limits<Member>::max();
inline constexpr Place no_place = std::numeric_limits<Place>::max();

/// How a robot drives, as far as planning cares.
struct Pace {
  double speed = 1;                // m/s
  double deceleration = infinity;  // m/s^2
  double delay = 0;                // s before a command takes effect
  double turn_time = 0;            // s that a corner costs, with stopping and starting
  double turns = 1;                // 1 if it faces the way that it drives, and else 0

  double braking_distance(double from_speed) const {
    return from_speed * (delay + from_speed / (2 * deceleration));
  }
};

/// What a robot is to do in this step.
struct Leg {
  enum class Kind : std::uint8_t {
    stand,  // at `from`
    drive,  // along the line from `from`, ready to stop at `to`
    face,   // toward `to`, while it waits to drive there
    turn,   // to its goal's heading
    probe   // move a little, to show whether it can again
  };

  Kind kind = Kind::stand;
  Vec2 from, to;
};

/// A track that a body stands or moves on, and that closes the roadmap's moves near it.
struct Claim {
  Vec2 from, to;
  double radius = 0;  // m, of the body
  double toll = 0;  // whole seconds that a route pays for each closed move; 0 if it claims nothing

  Wall track() const { return {from, to}; }
  bool operator==(const Claim&) const = default;
};

/// State files hold these numbers.
enum class Mode : std::uint8_t {
  off_roadmap,       // it stands at its start or its goal, or has been put somewhere
  waiting_to_join,   // until others have cleared its track
  joining,           // it drives along that track
  on_roadmap,        // the only mode in which moves are planned for it
  waiting_to_leave,  // at the place beside its goal
  leaving            // it drives along the track to its goal
};

/// It is saved byte for byte, so it has no padding. Times are in s on the world's clock.
struct RobotState {
  Pose goal{std::nan(""), 0, 0};
  Pace pace;
  Claim claim;
  Vec2 track_from, track_to;  // of a move that joins or leaves the roadmap
  Pose last_pose;             // where it was at `moved_at`
  double moved_at = 0;        // or when it last had nothing to drive
  double drove_at = 0;        // when it last had something
  double fixed_since = 0;
  double reached_at = infinity;     // when it first came to its goal
  double blocked_since = infinity;  // by the plans of others
  double progress_at = 0;           // when its route was last shorter than ever
  double retry_at = 0;              // of whatever it has failed to do
  double reroute_at = 0;
  double gives_up_at = 0;    // waiting to join or to leave
  double due_at = infinity;  // at its goal, by its first route there
  double parks_after = 0;    // once it has been woken

  ObjectId id = nobody;
  Place target = no_place;        // at or beside its goal
  Place joined_place = no_place;  // that it waits for, or drives to
  Place awaited_lane = no_place;  // the first place of a narrow way that it waits to enter
  std::uint32_t corner = 0;       // how many it has passed in its present move
  std::uint32_t least_left = 0;   // moves of its route at `progress_at`
  std::uint32_t approach = 0;     // the last moves of its route, which are for one robot at a time
  std::uint32_t way_back = 0;     // the first moves of its route, since it was sent aside
  std::uint32_t waits_at = 0;     // moves left of its route at which it queues

  Mode mode = Mode::off_roadmap;
  Traffic::Hold hold = Traffic::Hold::none, next_hold = Traffic::Hold::none;
  std::uint8_t setbacks = 0;     // times that it was sent aside since `progress_at`
  std::uint8_t jam_level = 0;    // failures to plan its way out
  std::uint8_t is_stalled = 0;   // it doesn't follow its commands
  std::uint8_t is_intruder = 0;  // it has left its track, so others may be about to hit it
  std::uint8_t is_woken = 0;     // it is off the roadmap and in someone's way
  std::uint8_t needs_target = 0, needs_route = 0;
  std::uint8_t is_approaching = 0;  // it has the last moves to its target to itself
  std::uint8_t is_braked = 0;       // for something that is not planned for
  std::uint8_t has_way = 1;         // else its target is only as near to its goal as it can get
  std::array<std::uint8_t, 7> unused{};
};
static_assert(sizeof(RobotState) == 32 * sizeof(double) + 9 * sizeof(Place) + 20);

struct Robot : RobotState {
  /// The places after the last one that is planned, up to its target. The next one is last.
  std::vector<Place> route;

  // These follow from the world.
  Index index = nobody;
  double reach = 0;  // m; it sweeps this radius by turning
  Leg leg;

  bool has_goal() const { return !std::isnan(goal.x); }
  bool has_reached_goal() const { return reached_at < infinity; }
  bool is_fixed() const { return is_stalled != 0 || hold == Traffic::Hold::fixed; }
  /// Whether moves may be planned for it.
  bool is_movable() const { return mode == Mode::on_roadmap && !is_fixed(); }
  /// Place k of its route, from 0.
  Place ahead(std::size_t k) const { return route[route.size() - 1 - k]; }
};

}  // namespace traffic
