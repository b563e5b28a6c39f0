// Working out how robots can step aside for one another, before any of it is planned.
#pragma once

#include "fleet.hpp"

namespace traffic {

struct Maneuver {
  struct Move {
    Member member;
    Place to;
  };

  std::vector<Move> moves;    // each to a place that is free by then
  double cost = infinity;     // moves aside, weighted by how long each robot has been held up
  std::size_t unsettled = 0;  // robots that have been at their goals
};

class Yielding {
 public:
  explicit Yielding(Fleet& fleet) : fleet_(fleet) {}

  /// The robot follows its route, and pushes aside those in its way, until `blocker` and all whom
  /// it has pushed are off that. The cost is infinite if they have nowhere to go.
  void let_pass(Member member, Member blocker, Maneuver& result);
  /// Moves a robot to where it is further than `distance` from the track.
  void clear_track(Member member, const Wall& track, double distance, Maneuver& result);

  /// Plans the moves. `favored` is the robot that they are for.
  void carry_out(const Maneuver& maneuver, Member favored);

 private:
  /// What differs from the schedule in one trial, or is marked in one search.
  struct Mark {
    std::uint32_t stamp = 0, value = 0;
  };

  void begin_trial(Maneuver& result);
  Member owner(Place place) const;
  Place last_place(Member member) const;
  void move(Member member, Place to);
  Place find_refuge(Place from, Place barred, FunctionRef<bool(Place)> is_refuge);
  void shift_toward(Place refuge);
  bool traps(Member member, Place refuge) const;

  Fleet& fleet_;
  Maneuver* trial_ = nullptr;
  std::vector<Mark> owners_, last_places_, route_steps_, parents_;
  std::vector<Place> queue_;
  std::vector<Member> pushed_;
  std::uint32_t trial_stamp_ = 0, search_stamp_ = 0;
};

}  // namespace traffic
