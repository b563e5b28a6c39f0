// How far jump point search goes from a node in each direction.
#pragma once

#include "lattice.hpp"

namespace planning {

/// Whether a straight move into `node` has just passed a corner on this side, round which a
/// shortest path may bend.
inline bool opens(const Lattice& lattice, int node, std::size_t move, std::size_t side) {
  return lattice.is_free(node + lattice.offset(side)) &&
         !lattice.is_free(node + lattice.offset(side) - lattice.offset(move));
}

// A jump is the number of steps to the next node where something can happen, or minus the number
// that can be made before a wall. There are two ways to the same numbers.

/// Looks along the lattice each time, which suits one that is searched only a few times.
class JumpScanner {
 public:
  explicit JumpScanner(const Lattice& lattice) : lattice_(lattice) {}

  int operator()(int node, std::size_t move) {
    return is_straight(move) ? straight(node, move) : diagonal(node, move);
  }

  std::size_t nodes_scanned = 0;

 private:
  int straight(int node, std::size_t move);
  int diagonal(int node, std::size_t move);

  const Lattice& lattice_;
};

/// The jumps of all nodes, measured beforehand.
JumpTable measure_jumps(const Lattice& lattice);

}  // namespace planning
