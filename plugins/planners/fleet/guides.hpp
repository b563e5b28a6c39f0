// Paths that ignore time but share out the traffic, for PIBT to follow. As in traffic assignment
// (Chen et al., 2024), a move costs more where others pass, and much more where they oppose it.
#pragma once

#include "bucket_queue.hpp"
#include "distances.hpp"

namespace mapf {

class Guides {
 public:
  /// What each other robot adds to the cost of a move, in moves.
  struct Tolls {
    double opposing = 0, passing = 0, parked = 0;
  };

  Guides(const Problem& problem, const Distances& distances);

  /// Gives the robot its cheapest path among those of the others.
  void route(Robot robot, Tolls tolls);
  /// Where its path leads from here, or back to it; `no_place` if the path is far off.
  Place next_place(Robot robot, Place here);

 private:
  struct Traffic {
    std::array<std::int32_t, 4> incoming{};  // paths that come from each neighbour
    std::int32_t passing = 0;
    Step parked_from = forever;  // the earliest that a robot can rest here
  };
  struct Label {
    std::uint32_t search = 0, cost = 0;
    Step steps = 0, distance = 0;
    Place parent = no_place;
    bool is_expanded = false;
  };

  void count(const Path& path, std::int32_t change);

  const Problem& problem_;
  const Distances& distances_;
  Plan paths_;
  std::vector<std::size_t> cursors_;  // where each robot was last seen on its path
  std::vector<Traffic> traffic_;
  std::vector<Label> labels_;
  BucketQueue open_;
  std::uint32_t search_ = 0;
};

}  // namespace mapf
