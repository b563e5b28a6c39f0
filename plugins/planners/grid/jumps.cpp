#include "jumps.hpp"

namespace planning {

int JumpScanner::straight(int node, std::size_t move) {
  const std::ptrdiff_t ahead = lattice_.offset(move), aside = lattice_.offset((move + 1) % 4);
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
  int steps = 0;
  while (lattice_.can_move(node, move)) {
    node += lattice_.offset(move);
    ++steps;
    if (straight(node, move - 4) > 0 || straight(node, (move - 3) % 4) > 0) return steps;
  }
  return -steps;
}

JumpTable measure_jumps(const Lattice& lattice) {
  const auto count = static_cast<int>(lattice.free.size());
  JumpTable jumps(lattice.free.size());
  for (std::size_t move = 0; move < 8; ++move) {
    const int offset = lattice.offset(move);
    for (int k = 0; k < count; ++k) {
      const int node = offset > 0 ? count - 1 - k : k;
      if (!lattice.is_free(node) || !lattice.can_move(node, move)) continue;
      const int next = node + offset;
      const std::array<std::int16_t, 8>& beyond = jumps[static_cast<std::size_t>(next)];
      const bool stops = move < 4 ? opens(lattice, next, move, (move + 1) % 4) ||
                                        opens(lattice, next, move, (move + 3) % 4)
                                  : beyond[move - 4] > 0 || beyond[(move - 3) % 4] > 0;
      jumps[static_cast<std::size_t>(node)][move] =
          static_cast<std::int16_t>(stops ? 1 : beyond[move] + (beyond[move] > 0 ? 1 : -1));
    }
  }
  return jumps;
}

}  // namespace planning
