// An occupancy grid that a robot builds from its scans. It is kept in tiles, which are made when
// they are first seen, so its memory follows what the robot has seen.
#pragma once

#include <map>

#include "../../common/bytes.hpp"
#include "../../common/scan.hpp"

namespace navigation {

class SensedMap {
 public:
  /// An occupied cell, as the disc that covers all hits in it.
  struct Spot {
    Vec2 center;
    double radius;
    bool is_transient;  // the cell had been seen free before, so something has moved there
  };

  explicit SensedMap(double resolution) : resolution_(resolution) {}

  /// Marks the hits for which `is_wanted(point)` holds, and clears what the beams have passed, up
  /// to `range` metres from the sensor.
  void add(const Scan& scan, double range, FunctionRef<bool(Vec2)> is_wanted);
  /// Notes the area that the beams have passed as seen. Planning doesn't need that in every step.
  void mark_seen(const Scan& scan);
  /// Makes just these points occupied, for a mapper that keeps its own grid. Each is x and then y.
  void assign(std::span<const double> points);
  /// Gives whether there were any.
  bool forget_transients();

  /// Visits the spots whose cells reach into the box.
  void for_each_spot(Box box, FunctionRef<void(const Spot&)> visit) const;
  bool is_seen(Vec2 point) const;
  /// Round all that it has seen; inside out if that is nothing.
  Box bounds() const;
  /// Fills `cells`, to which the result refers.
  Grid as_grid(std::vector<std::uint8_t>& cells) const;
  double seen_area() const;  // m^2
  double resolution() const { return resolution_; }
  /// Counts the cells that have become occupied or free.
  std::uint64_t changes() const { return changes_; }

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  static constexpr int side = 64;  // cells of a tile, so that a row of it is one word

  struct Hits {
    float low_x, low_y, high_x, high_y;  // m from the tile's corner
    std::uint16_t cell;                  // row by row
    std::uint16_t is_transient;
  };
  struct Tile {
    std::array<std::uint64_t, side> seen{};  // a bit for each cell that has been seen free
    std::vector<Hits> occupied;              // in the order of their cells
  };
  using TileKey = std::array<std::int64_t, 2>;  // its row and its column

  TileKey key_of(Vec2 point) const;
  Vec2 corner_of(TileKey key) const;
  Spot spot_of(const Hits& hits, Vec2 corner) const;
  void mark(Vec2 point, TileKey key, Tile& tile);
  void clear(const Scan& scan, double range);

  double resolution_;  // m
  std::map<TileKey, Tile> tiles_;
  std::uint64_t changes_ = 0;
};

}  // namespace navigation
