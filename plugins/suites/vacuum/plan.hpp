// A floor of 1 m tiles with walls between them. Tiles count row by row from the lower left.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace vacuum {

using namespace paddock;

using Tile = std::size_t;
inline constexpr Tile no_tile = nobody;
inline constexpr std::size_t most_tiles = 256 * 256 - 1;  // so that a distance fits 16 bits

/// Side k of a tile has a wall if bit k of its pattern is set.
inline constexpr unsigned east = 0, north = 1, west = 2, south = 3, side_count = 4;
inline constexpr unsigned pattern_count = 1U << side_count;
inline constexpr std::string_view pattern_digits = "0123456789abcdef";
inline constexpr std::array<Vec2, side_count> ways{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
constexpr unsigned left_of(unsigned side) { return (side + 1) % side_count; }
constexpr unsigned opposite(unsigned side) { return (side + 2) % side_count; }

inline constexpr double rounding = 1e-6;  // m

inline unsigned side_toward(Vec2 way) {
  if (std::abs(way.x) >= std::abs(way.y)) return way.x >= 0 ? east : west;
  return way.y >= 0 ? north : south;
}

/// Whether nothing static lies between two points.
inline bool is_clear(const Geometry& geometry, Vec2 from, Vec2 to) {
  return geometry
             .sweep(point_shape, {from.x, from.y}, {to.x, to.y},
                    {.skip = flag::unobstructed | flag::mobile | flag::robot})
             .object == nobody;
}

struct Plan {
  Vec2 corner;
  std::size_t columns = 0, rows = 0;
  std::vector<std::uint8_t> patterns;

  Plan() = default;
  /// With walls round the border only.
  explicit Plan(Box extent);
  /// With the walls that a world has.
  explicit Plan(const World& world);

  std::size_t size() const { return patterns.size(); }
  bool is_open(Tile tile, unsigned side) const { return (patterns[tile] >> side & 1U) == 0; }
  bool is_border(Tile tile, unsigned side) const;
  Tile beside(Tile tile, unsigned side) const {
    return std::array{tile + 1, tile + columns, tile - 1, tile - columns}[side];
  }
  Vec2 center_of(Tile tile) const;
  /// `no_tile` outside.
  Tile tile_at(Vec2 point) const;

  /// Sets both faces of the wall; the border stays.
  void set_wall(Tile tile, unsigned side, bool is_there);
  void set_pattern(Tile tile, unsigned pattern);
  /// A hexadecimal digit for each tile, from the top row down.
  std::vector<std::string> text() const;
};

/// Breadth-first search, with memory that lasts from one to the next.
class Flood {
 public:
  static constexpr std::uint16_t unreached = 0xFFFF;

  /// Spreads from `start` to the nearest tile that `is_wanted`, and gives that or `no_tile`.
  template <class Wanted>
  Tile find(const Plan& plan, Tile start, const Wanted& is_wanted) {
    for (std::size_t k = 0; k < reached_; ++k) distance_[queue_[k]] = unreached;
    distance_.resize(plan.size(), unreached);
    queue_.resize(plan.size());
    distance_[start] = 0;
    queue_[0] = static_cast<std::uint16_t>(start);
    reached_ = 1;
    for (std::size_t k = 0; k < reached_; ++k) {
      const Tile tile = queue_[k];
      if (is_wanted(tile)) return tile;
      for (unsigned side = 0; side < side_count; ++side) {
        const Tile next = plan.beside(tile, side);
        if (!plan.is_open(tile, side) || distance_[next] != unreached) continue;
        distance_[next] = static_cast<std::uint16_t>(distance_[tile] + 1);
        queue_[reached_] = static_cast<std::uint16_t>(next);
        ++reached_;
      }
    }
    return no_tile;
  }

  /// Spreads as far as it can, and gives the number of tiles reached.
  std::size_t fill(const Plan& plan, Tile start) {
    find(plan, start, [](Tile) { return false; });
    return reached_;
  }

  std::uint16_t distance(Tile tile) const { return distance_[tile]; }
  /// The side of the start by which a shortest way to `goal`, another tile that it reached, leaves.
  unsigned first_side(const Plan& plan, Tile goal) const;

 private:
  std::vector<std::uint16_t> distance_, queue_;
  std::size_t reached_ = 0;
};

/// Whether every tile can be reached.
inline bool is_connected(const Plan& plan) { return Flood().fill(plan, 0) == plan.size(); }

}  // namespace vacuum
