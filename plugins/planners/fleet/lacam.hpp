// LaCAM* (Okumura, 2023): a depth-first search over the places of all robots at once. PIBT makes
// each successor, under constraints that in time cover every move, so the search is complete.
#pragma once

#include <deque>
#include <unordered_map>

#include "pibt.hpp"

namespace mapf {

class Lacam {
 public:
  /// `order` is that of the robots' priorities at the start.
  Lacam(const Problem& problem, const Distances& distances, std::span<const Robot> order,
        std::uint64_t seed, Guides* guides = nullptr);

  /// Tries one successor, and gives true if that has led to a first plan or to a cheaper one.
  bool expand();
  /// Whether nothing is left to try. Then there is no plan, or none has fewer steps away from
  /// the goals.
  bool is_exhausted() const { return open_.empty(); }
  /// Robots' moves that it has tried. Its time and its memory grow in proportion.
  std::int64_t moves_tried() const { return moves_tried_; }
  /// What a plan through the last successor costs at least.
  std::int64_t cost_so_far() const { return last_->cost + last_->estimate; }
  Plan plan() const;

 private:
  struct Node {
    std::vector<Place> places;
    std::vector<Robot> order;
    Step step = 0;  // counted only up to the problem's horizon
    Node* parent = nullptr;
    std::int64_t cost = 0, estimate = 0;  // of steps that robots spend away from their goals
    std::vector<Node*> successors;
    /// The next constraint: the moves of the first `depth` robots, as the digits of `number`.
    std::size_t depth = 0;
    std::uint64_t number = 0;
  };

  bool constrain(Node& node);
  Node* find(std::uint64_t key, Step step) const;
  std::uint64_t key_of(std::span<const Place> places, Step step) const;
  Node& add_successor(Node& parent, Step step, std::uint64_t key);
  void connect(Node& parent, Node& known);
  std::int64_t cost_between(const Node& from, const Node& to) const;
  bool is_goal(const Node& node) const;
  bool is_promising(const Node& node) const;

  const Problem& problem_;
  const Distances& distances_;
  Pibt pibt_;
  Random random_;
  std::deque<Node> nodes_;
  std::unordered_multimap<std::uint64_t, Node*> explored_;
  std::vector<Node*> open_;
  Node *goal_ = nullptr, *last_ = nullptr;
  std::vector<Place> next_;
  std::int64_t moves_tried_ = 0;
};

}  // namespace mapf
