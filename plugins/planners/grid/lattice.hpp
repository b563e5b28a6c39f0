// Which nodes of a grid search are free for a robot of one size.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "../space.hpp"
#include "clearance.hpp"

namespace planning {

/// The straight moves come first, anticlockwise from +x, and then the diagonal to the left of each.
inline constexpr std::size_t straight_moves = 4, all_moves = 8;
inline constexpr std::array<int, all_moves> move_x{1, 0, -1, 0, 1, -1, -1, 1},
    move_y{0, 1, 0, -1, 1, 1, -1, -1};

constexpr bool is_straight(std::size_t move) { return move < straight_moves; }
// These take a straight move.
constexpr std::size_t left_of(std::size_t move) { return (move + 1) % straight_moves; }
constexpr std::size_t right_of(std::size_t move) { return (move + 3) % straight_moves; }
constexpr std::size_t diagonal_left_of(std::size_t move) { return move + straight_moves; }
constexpr std::size_t diagonal_right_of(std::size_t move) {
  return diagonal_left_of(right_of(move));
}

/// The two straight moves that add up to a diagonal one.
constexpr std::array<std::size_t, 2> components_of(std::size_t diagonal) {
  return {diagonal - straight_moves, left_of(diagonal - straight_moves)};
}

using JumpTable = std::vector<std::array<std::int16_t, all_moves>>;

/// What jump point search keeps with a lattice. It changes the time of a search, and no path.
struct JumpCache {
  std::atomic<std::size_t> nodes_scanned = 0;
  std::once_flag measured;
  JumpTable table;
};

/// A move between two free nodes is free, if for a diagonal the two beside it are free too.
struct Lattice : Nodes {
  Lattice(const ClearanceField& field, double robot_radius);
  /// Takes in what can move, as it stands now.
  void add_movers(const World& world, Filter filter);

  int offset(std::size_t move) const { return move_x[move] + move_y[move] * width; }
  bool is_free(int node) const { return free[static_cast<std::size_t>(node)] != 0; }
  bool can_move(int node, std::size_t move) const {
    return is_free(node + offset(move)) &&
           (is_straight(move) ||
            (is_free(node + move_x[move]) && is_free(node + move_y[move] * width)));
  }

  double radius;
  std::vector<std::uint8_t> free;
  std::unique_ptr<JumpCache> jump_cache = std::make_unique<JumpCache>();
};

}  // namespace planning
