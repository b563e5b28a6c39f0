// The robots, the floor and the schedule, and the changes that must keep all three in step.
#pragma once

#include "floor.hpp"
#include "schedule.hpp"
#include "timeouts.hpp"

namespace traffic {

/// A body that can move and is not of the fleet. It is saved byte for byte.
struct Outsider {
  Claim claim;
  Vec2 stood_at;
  double stood_since = 0;  // s
  double reach = 0;        // m
  ObjectId id = nobody;
  Index index = nobody;
};

class Fleet {
 public:
  /// Begins anew from the robots' routes and claims, on this floor and with these itineraries.
  void rebuild(Floor new_floor, std::vector<Schedule::Itinerary> itineraries,
               std::uint64_t next_order);

  const Roadmap& map() const { return floor.map(); }
  Member size() const { return static_cast<Member>(robots.size()); }
  double now() const { return world->clock().time; }
  Vec2 position_of(Member member) const { return world->bodies().position(robots[member].index); }
  bool is_standing(Member member) const;
  /// Whether it has got no further for so long that others shouldn't wait for it.
  bool is_stuck(Member member) const {
    return robots[member].is_stalled != 0 ||
           now() > robots[member].progress_at + timeout::stuck * patience;
  }

  /// Whether it wants to go on along its route. It doesn't while it queues.
  bool is_under_way(Member member) const;
  /// Takes the last moves to its target, if it has come to them and nobody else has them.
  void try_approach(Member member);
  /// Gives them up once it has arrived and may be pushed, or if it won't arrive soon.
  void end_approach_if_over(Member member);

  /// Plans a move, along its route or else aside.
  void append(Member member, Place place);
  /// Takes back its moves but for `count` visits, and those of others that counted on them.
  void cut(Member member, std::size_t count);
  /// Takes back every move that comes within `distance` of the track and is not yet granted.
  void cut_near(const Wall& track, double distance);
  /// Calls `visit(member, k)` for each robot's first visit that lies, or is reached by a move, so
  /// near.
  void visit_plans_near(const Wall& track, double distance,
                        FunctionRef<void(Member, std::size_t)> visit) const;
  void take_off_roadmap(Member member);

  /// Replaces the first `count` moves of its route by these places, of which the next one is last.
  void replace_route(Member member, std::size_t count, std::span<const Place> places);
  void clear_route(Member member) { replace_route(member, robots[member].route.size(), {}); }
  void set_target(Member member, Place target);

  World* world = nullptr;
  double patience = 0;  // s
  std::vector<Robot> robots;
  std::vector<Outsider> outsiders;
  std::vector<Member> member_at;  // for each index in the world, or `no_member`
  std::vector<double> reach_at;   // m, for each index in the world that can move
  Floor floor;
  Schedule schedule;

 private:
  void end_approach(Member member);
  void count_route(Member member, std::size_t count, int change);
  void follow_last_place(Member member, Place from, Place to);

  std::vector<Member> approachers_;  // of each place
  std::vector<std::pair<Member, std::size_t>> cuts_;
};

}  // namespace traffic
