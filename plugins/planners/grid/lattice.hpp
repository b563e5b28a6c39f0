// Which nodes of a grid search are free for a robot of one size.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "../space.hpp"
#include "clearance.hpp"

namespace planning {

/// Moves 0 to 3 are straight, and move 4 + k lies between k and k + 1.
inline constexpr std::array<int, 8> move_x{1, 0, -1, 0, 1, -1, -1, 1},
    move_y{0, 1, 0, -1, 1, 1, -1, -1};

using JumpTable = std::vector<std::array<std::int16_t, 8>>;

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
           (move < 4 || (is_free(node + move_x[move]) && is_free(node + move_y[move] * width)));
  }

  double radius;
  std::vector<std::uint8_t> free;
  std::unique_ptr<JumpCache> jump_cache = std::make_unique<JumpCache>();
};

}  // namespace planning
