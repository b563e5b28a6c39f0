// Each robot's route: the quickest by A*, with the time for turns, and with tolls that keep it out
// of lanes in which others come the other way.
#pragma once

#include "fleet.hpp"

namespace traffic {

class Router {
 public:
  explicit Router(Fleet& fleet) : fleet_(fleet) {}

  /// From its last planned place to its target, which must be in the same part of the roadmap.
  void route(Member member);
  /// Finds a new way to a place a little further on its route, past `shunned` if that is cheap.
  void repair(Member member, Place shunned = no_place);

  /// The seconds that closed moves and queues are likely to cost on the next part of its route.
  double delay_ahead(Member member) const;

  /// Places that the searches have expanded.
  std::uint64_t work() const { return work_; }

 private:
  struct Label {
    std::uint32_t search = 0;
    float cost = 0;  // s; negative once it is expanded
    Place parent = no_place;
  };

  /// Fills `found_`. It gives false if it has expanded `most` places first.
  bool search(Member member, Place goal, Place shunned, std::size_t most);
  Vec2 first_heading(Member member) const;
  double toll_of(Place from, std::size_t side) const;
  double delay_at(Place place, Member member) const;

  Fleet& fleet_;
  std::vector<Label> labels_;
  std::vector<std::uint64_t> open_;  // a heap of estimates, each with its place in the low bits
  std::vector<Place> found_;         // from the goal back
  std::uint32_t search_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace traffic
