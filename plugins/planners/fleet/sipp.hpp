// Safe-interval path planning (Phillips and Likhachev, 2011): one robot's quickest path among the
// others' paths. A state is a place and a gap between two stays there.
#pragma once

#include "bucket_queue.hpp"
#include "distances.hpp"
#include "timetable.hpp"

namespace mapf {

class Sipp {
 public:
  Sipp(const Problem& problem, const Distances& distances, const Timetable& timetable);

  /// Gives false if every path costs more than `most`.
  bool find(Robot robot, Step most, Random& random, Path& path);
  /// States that it has expanded.
  std::int64_t work() const { return work_; }

 private:
  struct Node {
    Place place;
    std::uint32_t parent, gap;  // gap k ends where stay k begins
    Step arrival, latest, distance;
  };
  /// Where a place's gaps begin in `arrivals_`, if this search has come to it.
  struct Block {
    std::uint32_t search = 0, offset = 0;
  };

  void reach_gaps(std::uint32_t parent, Place to);
  bool closes_cycle(Place from, const Timetable::Stay& leaving) const;
  Step& earliest_arrival(Place place, std::size_t gap);
  void write_path(std::uint32_t last, Path& path) const;

  const Problem& problem_;
  const Distances& distances_;
  const Timetable& timetable_;
  std::vector<Block> blocks_;
  std::vector<Step> arrivals_;
  std::vector<Node> nodes_;
  BucketQueue open_;
  std::uint32_t search_ = 0;
  std::int64_t work_ = 0;

  // Of the search.
  Robot robot_ = 0;
  Step most_ = 0, goal_free_from_ = 0;
};

}  // namespace mapf
