// The low level of conflict-based search: one robot's path under constraints, which meets as few
// other paths as it can.
#pragma once

#include <unordered_map>

#include "distances.hpp"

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

/// Paths that may conflict, by the places that they pass.
class PathIndex {
 public:
  PathIndex(std::size_t places, Robot robots) : passes_(places), paths_(robots) {}

  /// It refers to the path, in place of the robot's earlier one.
  void set(Robot robot, const Path& path);
  const Path& path_of(Robot robot) const { return *paths_[robot]; }
  Step makespan() const;

  /// Calls `visit(other)` for each that is at the place in this step.
  template <class Visitor>
  void visit_at(Place place, Step step, const Visitor& visit) const {
    for (const Pass& pass : passes_[place]) {
      if (pass.when.first <= step && step <= pass.when.last) visit(pass.robot);
    }
  }
  /// The others that the robot meets or swaps with, if it arrives at `to` in this step.
  int conflicts_of_move(Robot robot, Place from, Place to, Step step) const;
  /// The others that come to its goal after it has settled there in this step.
  int conflicts_at_rest(Robot robot, Place goal, Step step) const;
  int conflicts_of_path(Robot robot, const Path& path) const;

 private:
  struct Pass {
    Interval when;
    Robot robot;
  };

  std::vector<std::vector<Pass>> passes_;
  std::vector<const Path*> paths_;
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
