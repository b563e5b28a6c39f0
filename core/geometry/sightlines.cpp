#include "geometry/sightlines.hpp"

#include "geometry/beam_sweep.hpp"
#include "geometry/nearby.hpp"

namespace paddock::core {
namespace {

constexpr std::size_t most_list_bytes = std::size_t{128} << 20;  // further tiles go without
constexpr double most_tiles = 1 << 18;

int range_in_cells(float range, double cell, std::size_t cells) {
  return static_cast<int>(std::min(std::ceil(range / cell), static_cast<double>(cells))) + 1;
}

/// Smaller tiles see fewer edges, but a robot passes through more of them.
int tile_side(const Grid& grid, int reach) {
  constexpr int tiles_in_reach = 10, longest = 24;
  const auto least = std::ceil(std::sqrt(static_cast<double>(grid.cells.size()) / most_tiles));
  return std::max(std::min(reach / tiles_in_reach, longest), static_cast<int>(least));
}

/// In edges that a scan looks at in the same time, as measured in rooms and in a warehouse.
std::uint32_t price_of_list(int side, int reach) {
  constexpr double edges_per_cell = 40, most_edges = 1e9;  // the latter fits into 32 bits
  return static_cast<std::uint32_t>(std::min(edges_per_cell * (side + reach / 2.0), most_edges));
}

CellRun grown(CellRun run, int by, int cells) {
  return {std::max(run.first - by, 0), std::min(run.last + by, cells - 1)};
}

/// Whether some point of the box is on the edge's free side, or in line with it.
bool faces(const Edge& edge, Box box) {
  return std::ranges::any_of(
      box.corners(), [&](Vec2 corner) { return cross(edge.a - corner, edge.b - corner) <= 0; });
}

}  // namespace

MapCells::MapCells(const Grid& map, const Outline& boundary)
    : grid(map), scale(map), rows(map), columns(rows.transposed()) {
  pieces.add(0, 0, boundary, tag::cells, tag::cells);
  constexpr std::array zero{0.0}, one{1.0};
  pieces.place({.x = zero, .y = zero, .cos = one, .sin = zero});
}

Sightlines::Sightlines(const MapCells& map, float range)
    : map_(map),
      range_(range),
      reach_x_(range_in_cells(range, map.grid.cell_size().x, map.grid.columns)),
      reach_y_(range_in_cells(range, map.grid.cell_size().y, map.grid.rows)),
      side_(tile_side(map.grid, std::max(reach_x_, reach_y_))),
      across_((map.rows.length() + side_ - 1) / side_),
      down_((map.rows.lines() + side_ - 1) / side_),
      tiles_per_cell_(1.0 / side_),
      price_(price_of_list(side_, (reach_x_ + reach_y_) / 2)),
      tiles_(static_cast<std::size_t>(across_) * static_cast<std::size_t>(down_)) {}

void Sightlines::charge(Tile& tile, std::uint32_t edges) {
  if (tile.charged_.load(std::memory_order_relaxed) >= price_) return;
  const std::uint32_t before = tile.charged_.fetch_add(edges, std::memory_order_relaxed);
  const bool pays_the_rest = before < price_ && before + edges >= price_;
  if (!pays_the_rest || bytes_ > most_list_bytes) return;

  const auto number = static_cast<int>(&tile - tiles_.data());
  const int left = number % across_ * side_, low = number / across_ * side_;
  // A cell more all round outweighs all rounding errors.
  const std::vector<Edge> seen = find_edges({grown({left, left + side_ - 1}, 1, map_.rows.length()),
                                             grown({low, low + side_ - 1}, 1, map_.rows.lines())});
  auto list = std::make_unique<EdgeList>();
  list->count = static_cast<std::uint32_t>(seen.size());
  list->edges.resize(seen.size());
  // Neighbours meet the same rays, so one right after another would wait for its store.
  constexpr std::size_t scatter = 2'654'435'761;  // a prime, and so it leaves no edge out
  for (std::size_t k = 0; k < seen.size(); ++k) list->edges.set(k, seen[k * scatter % seen.size()]);
  bytes_ += (seen.size() + SplitPoints::padding) * 4 * sizeof(SplitFloat);
  tile.edges_.store(list.release(), std::memory_order_release);
}

std::vector<Edge> Sightlines::find_edges(CellBox source) const {
  const CellBox window{grown(source.columns, reach_x_, map_.rows.length()),
                       grown(source.rows, reach_y_, map_.rows.lines())};
  const int left = window.columns.first, low = window.rows.first;
  const CellBits struck = find_cells_in_sight(map_.rows, map_.columns, source, window);

  const Vec2 cell = map_.grid.cell_size(), hair = 0.01 * cell;
  const auto corner = [&](int column, int row) {
    return map_.grid.extent.low + Vec2{cell.x * column, cell.y * row};
  };
  const Box from{corner(source.columns.first, source.rows.first) - hair,
                 corner(source.columns.last + 1, source.rows.last + 1) + hair};
  // A ray through a corner meets every edge that ends there, so touching a struck cell is enough.
  const auto is_struck = [&](const Edge& edge) {
    const Box own = Box{edge.a, edge.a}.including(edge.b);
    const auto [columns, rows] = map_.scale.cells({own.low - hair, own.high + hair});
    return struck.any(
        {{columns.first - left, columns.last - left}, {rows.first - low, rows.last - low}});
  };
  std::vector<Edge> seen;
  const NearQuery in_range{from.low + 0.5 * from.size(),
                           range_ * coarse_growth + length(from.size()) / 2, tag::wall};
  find_near(map_.pieces, in_range, [&](const Layer::Source& piece, std::uint32_t near_edges) {
    for (; near_edges != 0; near_edges &= near_edges - 1) {
      const Edge& edge = piece.body_edges[std::countr_zero(near_edges)];
      if (faces(edge, from) && is_struck(edge)) seen.push_back(edge);
    }
    return true;
  });
  return seen;
}

SightlinesByRange::~SightlinesByRange() {
  for (std::atomic<Sightlines*>& slot : made_) delete slot.load();
}

Sightlines* SightlinesByRange::find(float range) {
  for (std::atomic<Sightlines*>& slot : made_) {
    Sightlines* known = slot.load(std::memory_order_acquire);
    if (known == nullptr) {
      auto fresh = std::make_unique<Sightlines>(map_, range);
      if (slot.compare_exchange_strong(known, fresh.get())) return fresh.release();
    }
    if (known->range() == range) return known;
  }
  return nullptr;
}

}  // namespace paddock::core
