// Conflict-based search (Sharon et al., 2015). Robots plan alone, and each conflict splits the
// search by who gives way. With a bound above 1 it is ECBS (Barer et al., 2014).
#pragma once

#include <deque>
#include <queue>

#include "constrained_search.hpp"

namespace mapf {

class Cbs {
 public:
  /// The plan will cost at most `bound` times the least.
  Cbs(const Problem& problem, const Distances& distances, double bound);

  /// Splits one conflict, or gives true if it has come to a plan with none.
  bool expand();
  bool is_exhausted() const { return has_root_ && open_count_ == 0; }
  /// States that the robots' own searches have expanded.
  std::int64_t work() const { return search_.work(); }
  Plan plan() const;

 private:
  /// It has its parent's paths and constraints, but for those of `constraint.robot`.
  struct Node {
    const Node* parent = nullptr;
    Constraint constraint;
    Path path;
    Step least_cost = 0;  // of that robot
    std::int64_t cost = 0, lower_bound = 0, conflicts = 0;
    bool is_open = false;
  };
  /// Constraints of which any plan keeps at least one, and the present paths keep none.
  using Conflict = std::vector<Constraint>;
  /// Two ranks and a node's number, the least on top.
  using Entry = std::array<std::int64_t, 3>;
  using Heap = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

  void add_first_path();
  void open(Node node);
  const Node& take_best();
  void adopt_paths_of(const Node& node);
  std::vector<Conflict> find_conflicts() const;
  std::optional<Conflict> find_conflict(Robot robot, Step step) const;
  std::optional<Conflict> find_rotation(Robot robot, Step step) const;
  std::vector<Node> split(const Node& node, const Conflict& conflict);
  bool bypass(const Node& node, std::vector<Node>& children);

  const Problem& problem_;
  double bound_;
  PathIndex paths_;
  ConstrainedSearch search_;
  std::deque<Node> nodes_;
  std::vector<const Node*> latest_;  // for each robot, the node that has its present path
  Heap by_lower_bound_, by_cost_, focal_;
  std::size_t open_count_ = 0;
  bool has_root_ = false;
};

}  // namespace mapf
