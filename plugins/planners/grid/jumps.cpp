#include "jumps.hpp"

namespace planning {

int JumpScanner::straight(int node, std::size_t move) {
  const std::ptrdiff_t ahead = lattice_.offset(move), aside = lattice_.offset(left_of(move));
  const std::uint8_t* at = &lattice_.free[static_cast<std::size_t>(node)];
  int steps = 0;
  bool stops = false;
  while (!stops && at[ahead] != 0) {
    stops = at[ahead + aside] > at[aside] || at[ahead - aside] > at[-aside];
    at += ahead;
    ++steps;
  }
  nodes_scanned += static_cast<std::size_t>(steps);
  return stops ? steps : -steps;
}

int JumpScanner::diagonal(int node, std::size_t move) {
  const auto [one, other] = components_of(move);
  int steps = 0;
  while (lattice_.can_move(node, move)) {
    node += lattice_.offset(move);
    ++steps;
    if (straight(node, one) > 0 || straight(node, other) > 0) return steps;
  }
  return -steps;
}

JumpTable measure_jumps(const Lattice& lattice) {
  const auto count = static_cast<int>(lattice.free.size());
  JumpTable jumps(lattice.free.size());
  const auto is_jump_point = [&](int node, std::size_t move) {
    if (is_straight(move))
      return opens(lattice, node, move, left_of(move)) ||
             opens(lattice, node, move, right_of(move));
    const auto& own = jumps[static_cast<std::size_t>(node)];
    const auto [one, other] = components_of(move);
    return own[one] > 0 || own[other] > 0;
  };
  for (std::size_t move = 0; move < all_moves; ++move) {
    const int offset = lattice.offset(move);
    for (int k = 0; k < count; ++k) {
      // Against the move, so that the next node's jump is known.
      const int node = offset > 0 ? count - 1 - k : k;
      if (!lattice.is_free(node) || !lattice.can_move(node, move)) continue;
      const int next = node + offset;
      const int beyond = jumps[static_cast<std::size_t>(next)][move];
      const int one_further = beyond > 0 ? beyond + 1 : beyond - 1;
      jumps[static_cast<std::size_t>(node)][move] =
          static_cast<std::int16_t>(is_jump_point(next, move) ? 1 : one_further);
    }
  }
  return jumps;
}

}  // namespace planning
