// Starts and goals that are not on the roadmap. A robot joins and leaves it along a straight
// track. It first claims the track, so that no new move is planned near it, and sends away those
// that stand there. A robot that is parked off the roadmap joins it when it is in another's way.
#pragma once

#include "yielding.hpp"

namespace traffic {

class Parking {
 public:
  Parking(Fleet& fleet, Yielding& yielding) : fleet_(fleet), yielding_(yielding) {}

  /// Gives it a target if it needs one, and lets it join or leave the roadmap.
  void update(Member member);
  /// Makes its claim fit what it does.
  void update_claim(Member member);

  /// Asks those that are parked near this move of the robot's to join the roadmap, and to stay
  /// on it for some seconds.
  void wake_those_on(Member member, Place from, Place to, double seconds);
  /// The same for all the closed moves of a place.
  void wake_those_around(Member member, Place place, double seconds);

 private:
  bool wants_to_join(Member member) const;
  void begin_joining(Member member);
  void do_without_roadmap(Member member);
  void begin_leaving(Member member);
  bool lets_others_pass(Member member, const Wall& track);
  void begin_waiting(Member member, Mode mode, const Wall& track, Place joined = no_place);
  void wait_for_track(Member member);
  void send_away_from_track(Member member);
  void go(Member member);
  void try_later(Member member);

  Fleet& fleet_;
  Yielding& yielding_;
  Maneuver maneuver_;
};

}  // namespace traffic
