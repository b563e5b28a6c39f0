// Who moves next. Each robot's plan grows along its route, just ahead of the robot, and whoever has
// waited longest goes first. Where robots block each other, it tries ever costlier remedies: a
// detour, stepping aside, and a joint plan for all that are near.
#pragma once

#include "parking.hpp"
#include "router.hpp"
#include "yielding.hpp"

namespace traffic {

class RightOfWay {
 public:
  RightOfWay(Fleet& fleet, Yielding& yielding, Parking& parking)
      : fleet_(fleet), router_(fleet), yielding_(yielding), parking_(parking) {}

  /// `needy` are the robots with no move in reserve. It gives the number of joint plans made.
  int extend_plans(std::vector<Member>& needy, const Planner& jam_planner);

 private:
  /// A long wait for a narrow way, which keeps newcomers out of its other end.
  struct Request {
    std::uint64_t round = 0;
    Member member = no_member;
  };

  void note_requests(std::span<const Member> needy);
  void extend_plan(Member member);
  bool has_route(Member member);
  bool try_move(Member member);
  Member blocker_of(Member member) const;
  Member first_oncoming(Member member, Place* lane) const;
  Member first_of_circle(Member member) const;
  Member earlier_request(Member member, Place first, Place second) const;
  void resolve(Member member);
  bool is_in_a_circle(Member member) const;
  void get_past(Member member, Member blocker);
  bool plan_jointly(Member member);
  void reroute_if_due(Member member);

  Fleet& fleet_;
  Router router_;
  Yielding& yielding_;
  Parking& parking_;
  Maneuver passing_, giving_way_;
  std::vector<Request> requests_;  // for each place
  std::vector<std::uint64_t>
      wanted_in_;  // the last round in which a robot has waited for each place
  std::uint64_t round_ = 0;

  // Of the round.
  const Planner* jam_planner_ = nullptr;
  std::uint64_t work_limit_ = 0;
  int joint_plans_ = 0;
};

}  // namespace traffic
