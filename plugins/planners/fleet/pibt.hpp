// Priority inheritance with backtracking (Okumura et al., 2022), with the swaps of LaCAM*
// (Okumura, 2023): one step for all robots.
#pragma once

#include "distances.hpp"

namespace mapf {

class Guides;

class Pibt {
 public:
  /// With `guides`, robots keep to those paths where they can.
  Pibt(const Problem& problem, const Distances& distances, std::uint64_t seed,
       Guides* guides = nullptr);

  /// Fills the items of `next` that are `no_place`, for the robots in this order. `step` is that
  /// of `next`. It gives false if it finds no moves that go with the given ones.
  bool advance(std::span<const Place> now, std::span<const Robot> order, Step step,
               std::span<Place> next);

 private:
  /// A robot's moves and its wait, from the best to the worst.
  struct Choices {
    std::array<Place, 5> places;
    std::size_t count = 0;
  };
  struct Occupants {
    Robot now = no_robot, next = no_robot;
  };

  bool take_given_moves();
  bool move(Robot robot, Robot pusher);
  Choices rank_choices(Robot robot, Robot pusher);
  unsigned hindrance(Robot robot, Robot pusher, Place to) const;
  bool can_enter(Robot robot, Place to) const;
  bool has_rotation() const;

  Robot find_swap_partner(Robot robot, Place wanted) const;
  bool needs_swap(Robot pusher, Robot pushed, Place behind, Place ahead) const;
  bool has_room_to_swap(Place behind, Place ahead) const;
  /// The ways on from `ahead` for one that comes from `behind`: how many, and the last of them.
  std::pair<int, Place> ways_on(Place behind, Place ahead) const;

  const Problem& problem_;
  const Distances& distances_;
  Guides* guides_;
  Random random_;
  std::vector<Occupants> occupants_;  // of each place
  std::vector<std::uint8_t> degrees_;

  // Of the call of `advance`.
  std::span<const Place> now_;
  std::span<Place> next_;
  Step step_ = 0;
  Robot first_pusher_ = no_robot;
};

/// The robots by the lengths of their trips, the longest or the shortest first.
std::vector<Robot> order_by_distance(const Problem& problem, const Distances& distances,
                                     bool longest_first);

/// The order for the next step: robots that are at their goals go to its end.
void reorder(const Problem& problem, std::span<const Place> places, std::span<const Robot> order,
             std::span<Robot> next_order);

}  // namespace mapf
