// For each tile of a map, the few edges that can be seen from it. Most edges of a scanned map are
// hidden close behind others, where no cheaper test tells them apart.
#pragma once

#include <atomic>
#include <memory>

#include "geometry/cell_bits.hpp"
#include "geometry/layer.hpp"

namespace paddock::core {

/// The cells of a map, as the searches take them.
struct MapCells {
  MapCells(const Grid& map, const Outline& boundary);

  const Grid& grid;
  CellScale scale;
  CellBits rows, columns;
  Layer pieces;  // of the cells' boundary
};

/// For rays of one range. Any thread may use it. The lists change the speed of rays and never
/// their results, so it doesn't matter which tiles have one.
class Sightlines {
 public:
  struct EdgeList {
    std::uint32_t count = 0;
    SplitEdges edges;
  };

  class Tile {
   public:
    ~Tile() { delete edges_.load(); }
    /// Null until `charge` has had the list made.
    const EdgeList* edges() const { return edges_.load(std::memory_order_acquire); }

   private:
    friend Sightlines;
    std::atomic<const EdgeList*> edges_ = nullptr;
    std::atomic<std::uint32_t> charged_ = 0;
  };

  Sightlines(const MapCells& map, float range);

  float range() const { return range_; }
  /// Null beyond the map, and within a hair of its far sides, where rounding might pick no tile.
  Tile* tile_at(Vec2 point) {
    const Vec2 cell = map_.scale.place(point);
    if (!(cell.x > 0 && cell.y > 0 && cell.x < map_.rows.length() - 1e-3 &&
          cell.y < map_.rows.lines() - 1e-3))
      return nullptr;
    const Vec2 place = tiles_per_cell_ * cell;
    const int number = static_cast<int>(place.y) * across_ + static_cast<int>(place.x);
    return &tiles_[static_cast<std::size_t>(number)];
  }
  /// Tells of a scan without the tile's list, which looked at so many edges. The list is made once
  /// such scans have cost about as much as that does, so a tile that is passed once gets none.
  void charge(Tile& tile, std::uint32_t edges);

 private:
  std::vector<Edge> find_edges(CellBox source) const;

  const MapCells& map_;
  float range_;
  int reach_x_, reach_y_;     // the range, in cells
  int side_, across_, down_;  // cells along a tile; tiles along x and y
  double tiles_per_cell_;
  std::uint32_t price_;  // of a list, in edges looked at
  std::vector<Tile> tiles_;
  std::atomic<std::size_t> bytes_ = 0;
};

/// A map's sightlines for each range that has been asked for. Any thread may use it.
class SightlinesByRange {
 public:
  explicit SightlinesByRange(const MapCells& map) : map_(map) {}
  ~SightlinesByRange();

  /// Null once there are too many ranges.
  Sightlines* find(float range);

 private:
  const MapCells& map_;
  std::array<std::atomic<Sightlines*>, 8> made_{};
};

}  // namespace paddock::core
