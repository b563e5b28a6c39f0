// The spatial index: pieces sorted into rows of cells, so that a query reads a few runs of memory.
#pragma once

#include <algorithm>
#include <array>

#include "geometry/outline.hpp"
#include "paddock/world.hpp"

namespace paddock::core {

/// The index holds floats, so a circle is grown by these before anything is ruled out by it. They
/// are about a hundred times a float's rounding error.
inline constexpr double rounding_growth = 1.00001;
inline constexpr double rounding_margin = 1e-5;  // m
/// Ten times as much, for a radius that was itself worked out in floats.
inline constexpr double coarse_growth = 1.0001;
inline constexpr double coarse_margin = 1e-4;  // m

/// A coordinate as the sum of two floats. Subtracting high from high and low from low gives an
/// offset with full float precision, however far from the origin both lie.
struct SplitFloat {
  float high, low;

  explicit SplitFloat(double value)
      : high(static_cast<float>(value)),
        low(static_cast<float>(value - static_cast<double>(high))) {}
};

/// Points as four arrays, each readable for a whole vector past its end.
struct SplitPoints {
  static constexpr std::size_t padding = 16;  // floats in the widest vector

  std::vector<float> x_high, x_low, y_high, y_low;

  void resize(std::size_t count);
  void set(std::size_t i, Vec2 point);
  Vec2 get(std::size_t i) const { return Vec2{x_high[i], y_high[i]} + Vec2{x_low[i], y_low[i]}; }
};

struct SplitEdges {
  SplitPoints starts, ends;

  void resize(std::size_t count);
  void set(std::size_t i, const Edge& edge);
};

/// The pieces of some objects. Its order is a function of their poses alone, never of its past.
class Layer {
 public:
  /// What a piece is, wherever it stands.
  struct Source {
    Vec2 center;  // in the body frame
    const Edge* body_edges;
    Index owner;
    std::uint32_t tags;
    std::uint32_t first_edge, edge_count;
    float radius;  // negative for a circle round edges
    float inside_radius;
  };

  /// Cells along x or y. If there are too many to store, they wrap round.
  struct Axis {
    double origin = 0, cells_per_metre = 0, last = 0;
    std::uint64_t stored = 0;  // how many cells have memory
    std::uint64_t mask = 0;    // takes a cell's number to its place among those

    std::uint64_t of(double coordinate) const {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(
          std::clamp((coordinate - origin) * cells_per_metre, 0.0, last)));
    }
  };

  /// A grid of pieces of like size. A query reaches out by the largest radius in it.
  struct Level {
    std::uint32_t begin = 0, end = 0;  // its sources, and its slots
    double largest = 0;                // m
    Axis columns, rows;
    std::vector<std::uint32_t> cell_starts;
  };

  /// `outline` must outlive the layer. It takes the pieces that have, of the `tested` tags, just
  /// the `wanted` ones.
  void add(Index owner, Flags flags, const Outline& outline, std::uint32_t tested = 0,
           std::uint32_t wanted = 0);
  /// Moves every piece to its owner's pose, and sorts them.
  void place(const Bodies& bodies);

  std::span<const Level> levels() const { return levels_; }
  /// The slots that are in no grid, and so in every query.
  std::pair<std::uint32_t, std::uint32_t> loose_slots() const { return {gridded_, slot_count_}; }
  bool has_compounds() const { return has_compounds_; }
  /// About how many discs and edges lie within `range` of a typical piece.
  double load(double range) const {
    return std::min(load_per_area_ * pi * range * range, total_load_);
  }

  // By slot, which is a piece's place in the sorted order.
  SplitPoints centers;
  std::vector<float> radius;
  std::vector<std::int32_t> owner, tags;
  std::vector<std::uint32_t> source;
  // By source, and by edge.
  std::vector<Source> sources;
  SplitEdges edges;

 private:
  void prepare();
  void add_levels();
  /// Returns the box round their centres.
  Box place_sources(const Bodies& bodies, std::size_t begin, std::size_t end);
  /// Returns the level's share of `load_per_area_`.
  double sort_into_cells(Level& level, Box box);
  void fill_slots();
  double count_cells(Level& level, Box box, double spacing);

  /// All that a slot takes from its source, in half a cache line.
  struct alignas(32) PlacedPiece {
    Vec2 center;
    float radius;
    std::int32_t owner, tags;
  };

  std::vector<PlacedPiece> placed_;  // by source
  std::vector<std::uint32_t> cell_of_;
  std::vector<Level> levels_;  // from the last slots to the first
  std::uint32_t slot_count_ = 0;
  std::uint32_t gridded_ = 0;
  std::size_t edge_total_ = 0;
  double load_per_area_ = 0, total_load_ = 0;
  bool has_compounds_ = false;
};

}  // namespace paddock::core
