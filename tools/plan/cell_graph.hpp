// A map's free cells as a graph, with moves to four neighbours.
#pragma once

#include <optional>
#include <paddock/roadmap.hpp>

namespace paddock::tools {

/// For cells of 1 m, as a Moving AI map has. A grid with no cells listed is all free.
class CellGraph {
 public:
  explicit CellGraph(const Grid& grid);

  /// Nothing if that cell is blocked.
  std::optional<Place> place_at(Vec2 position) const;
  /// As a scenario gives it: the column, and the row from the top.
  std::array<int, 2> cell_of(Vec2 position) const;
  /// The moves of a lone robot's shortest path, or nothing if there is none.
  std::optional<int> distance(Place start, Place goal);

  std::vector<Vec2> positions;
  std::vector<Neighbors> neighbors;

 private:
  std::size_t columns_, rows_;
  std::vector<Place> places_;  // of each cell

  // For `distance`.
  std::vector<std::uint32_t> last_search_;  // that has expanded each place
  std::uint32_t search_ = 0;
  std::vector<Place> open_, detours_;
};

}  // namespace paddock::tools
