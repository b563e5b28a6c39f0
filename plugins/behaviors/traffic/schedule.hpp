// The order in which robots pass each place: an action dependency graph (Hönig et al., 2019).
//
// A move may be added only to a place at which no robot's plan ends. The moves could therefore all
// be made one at a time in the order of their adding, so nobody waits in a circle, however late
// some are. A robot holds both places of the move that it drives, so none collide.
#pragma once

#include "robot.hpp"

namespace traffic {

class Schedule {
 public:
  struct Visit {
    std::uint64_t order = 0;  // of its adding
    Place place = no_place;
    Member member = no_member;
  };
  struct Itinerary {
    std::vector<Visit> visits;  // from the place that it is at or has last passed
    std::uint32_t granted = 0;  // how many of them it holds
    bool has_left = false;      // it is so far on that the first is free again
  };
  /// Told of each move that is taken back, the latest first.
  using Undo = FunctionRef<void(Member, Place from, Place back_to)>;

  Schedule() = default;
  Schedule(std::size_t places, std::vector<Itinerary> itineraries, std::uint64_t next_order);

  std::uint64_t next_order() const { return next_order_; }

  const Itinerary& of(Member member) const { return itineraries_[member]; }
  Place last_place(Member member) const { return itineraries_[member].visits.back().place; }
  /// The robot whose plan ends there.
  Member owner(Place place) const { return owners_[place]; }
  /// The earliest first.
  std::span<const Visit> visits_to(Place place) const { return queues_[place]; }

  /// Whether it could have come about by the calls below, as a saved one may not have.
  bool is_sound() const;

  /// The place must have no owner, and for a robot's first visit no visitor at all.
  void append(Member member, Place place);
  /// Grants its next visit, if that is the first in its place's queue.
  bool grant_next(Member member);
  void release_first(Member member);
  /// It has come to its second place.
  void advance(Member member);
  /// Leaves it `count` visits, and takes back all moves of others that counted on the rest.
  void cut(Member member, std::size_t count, Undo undo);
  /// It is no longer on the roadmap.
  void remove(Member member);

 private:
  void drop_last(Member member, Undo undo);
  void unqueue(const Visit& visit);

  std::vector<Itinerary> itineraries_;
  std::vector<std::vector<Visit>> queues_;
  std::vector<Member> owners_, unsettled_;
  std::uint64_t next_order_ = 0;
};

}  // namespace traffic
