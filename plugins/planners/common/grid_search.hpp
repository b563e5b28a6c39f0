// Distances along the nodes that have room, from a search that goes only as far as it is asked to.
#pragma once

#include <numbers>
#include <queue>

#include "clearance_tiles.hpp"

namespace planning {

/// Dijkstra's search, or A* if it is given a target.
class GridSearch {
 public:
  /// A node is passable if its clearance is above `least_room` (m). `price(cell, clearance)` is the
  /// cost of a metre there: at least 1, or infinite.
  using Price = FunctionRef<double(Cell, double)>;

  GridSearch(ClearanceTiles& tiles, double least_room, Price price)
      : tiles_(tiles), least_room_(least_room), price_(price) {}

  /// Call it before `add_source`. The estimates count `greed` times, which trades cost for speed.
  void head_for(Cell target, double greed) {
    target_ = target;
    greed_ = greed;
  }
  void add_source(Cell cell, double cost) {
    if (is_passable(cell)) offer(cell, cost, no_move);
  }

  /// Settles the next node and gives it; nothing once all that can be reached are settled.
  std::optional<Cell> advance();
  /// Infinite if it can't be reached, or only by a search that would fill the memory.
  double cost_of(Cell cell);
  /// Of a settled node, back to its source.
  std::vector<Cell> way_from(Cell cell);
  /// Of a settled node; a source's is the source itself.
  Cell parent_of(Cell cell);

  bool is_passable(Cell cell) {
    return tiles_.contains(cell) && tiles_.clearance(cell) > least_room_;
  }

 private:
  static constexpr std::uint8_t no_move = eight_neighbors.size();

  struct Node {
    float cost = std::numeric_limits<float>::infinity();
    std::uint8_t move = no_move;  // by which it was reached
    bool is_settled = false;
  };
  struct Open {
    float estimate;
    Cell cell;

    bool operator<(const Open& other) const { return estimate > other.estimate; }
  };

  Node& node_at(Cell cell) {
    const std::size_t number = tiles_.node(cell);
    if (number >= nodes_.size()) nodes_.resize(tiles_.size());
    return nodes_[number];
  }
  void offer(Cell cell, double cost, std::uint8_t move);

  ClearanceTiles& tiles_;
  double least_room_;
  Price price_;
  Cell target_;
  double greed_ = 0;
  std::vector<Node> nodes_;
  std::priority_queue<Open> open_;
};

}  // namespace planning
