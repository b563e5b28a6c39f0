#include "plan/cell_graph.hpp"

namespace paddock::tools {
namespace {

constexpr Place blocked_cell = std::numeric_limits<Place>::max();

}  // namespace

CellGraph::CellGraph(const Grid& grid)
    : columns_(grid.columns), rows_(grid.rows), places_(columns_ * rows_, blocked_cell) {
  const auto link = [&](Place from, Place to) { *std::ranges::find(neighbors[from], from) = to; };
  for (std::size_t cell = 0; cell < places_.size(); ++cell) {
    if (!grid.cells.empty() && grid.cells[cell] != 0) continue;
    const std::size_t column = cell % columns_, row = cell / columns_;
    const auto place = static_cast<Place>(positions.size());
    places_[cell] = place;
    positions.push_back({static_cast<double>(column) + 0.5, static_cast<double>(row) + 0.5});
    neighbors.push_back({place, place, place, place});
    for (const Place other : {column > 0 ? places_[cell - 1] : blocked_cell,
                              row > 0 ? places_[cell - columns_] : blocked_cell}) {
      if (other == blocked_cell) continue;
      link(place, other);
      link(other, place);
    }
  }
  last_search_.resize(positions.size());
}

std::optional<Place> CellGraph::place_at(Vec2 position) const {
  const Place place = places_[static_cast<std::size_t>(position.y) * columns_ +
                              static_cast<std::size_t>(position.x)];
  return place == blocked_cell ? std::nullopt : std::optional(place);
}

std::array<int, 2> CellGraph::cell_of(Vec2 position) const {
  return {static_cast<int>(position.x), static_cast<int>(rows_) - 1 - static_cast<int>(position.y)};
}

/// A* needs only two lists here, as each move keeps a path's estimate or adds 2 to it.
std::optional<int> CellGraph::distance(Place start, Place goal) {
  const auto estimate = [&](Place place) {
    const Vec2 way = positions[goal] - positions[place];
    return std::abs(way.x) + std::abs(way.y);
  };
  ++search_;
  open_.assign(1, start);
  detours_.clear();
  for (auto moves = static_cast<int>(estimate(start)); !open_.empty(); moves += 2) {
    while (!open_.empty()) {
      const Place place = open_.back();
      open_.pop_back();
      if (place == goal) return moves;
      if (last_search_[place] == search_) continue;
      last_search_[place] = search_;
      const double left = estimate(place);
      for (const Place next : neighbors[place]) {
        if (last_search_[next] != search_)
          (estimate(next) < left ? open_ : detours_).push_back(next);
      }
    }
    open_.swap(detours_);
  }
  return std::nullopt;
}

}  // namespace paddock::tools
