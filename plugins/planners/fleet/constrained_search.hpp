// The low level of conflict-based search: one robot's path under constraints, which meets as few
// other paths as it can.
#pragma once

#include <unordered_map>

#include "distances.hpp"
#include "path_index.hpp"

namespace mapf {

struct Constraint {
  enum class Kind : std::uint8_t {
    none,
    not_at,        // `place` in `step`
    not_moving,    // from `from` to `place`, arriving in `step`
    never_again,   // at `place`, from `step` on
    finish_after,  // `step`
  };

  Kind kind = Kind::none;
  Robot robot = no_robot;
  Step step = 0;
  Place place = no_place, from = no_place;
};

class ConstrainedSearch {
 public:
  struct Result {
    Path path;  // empty if there is none
    Step least_cost = 0;
  };

  ConstrainedSearch(const Problem& problem, const Distances& distances, const PathIndex& others)
      : problem_(problem), distances_(distances), others_(others) {}

  /// The path costs at most `bound` times the least.
  Result find(Robot robot, std::span<const Constraint> constraints, double bound);
  /// States that it has expanded.
  std::int64_t work() const { return work_; }

 private:
  struct State {
    Place place;
    Step step, distance;
    int conflicts;
    std::uint32_t parent;
    bool is_final;
  };
  /// Three ranks, the first of which counts most, and the state's number.
  using Entry = std::array<std::int32_t, 4>;

  Path search(Step most);
  void reach(std::uint32_t parent, Place to, Step most);
  void add(const State& state, Step most);
  bool is_allowed(Place from, Place to, Step step) const;
  Path path_to(std::uint32_t last) const;

  const Problem& problem_;
  const Distances& distances_;
  const PathIndex& others_;
  std::vector<State> states_;
  std::vector<Entry> open_;
  std::unordered_map<std::uint64_t, Entry> best_;  // by place and step
  std::int64_t work_ = 0;

  // Of the search.
  Robot robot_ = 0;
  std::span<const Constraint> constraints_;
  Step earliest_finish_ = 0;
  Step settled_ = 0;  // from this step on, nothing changes
};

}  // namespace mapf
