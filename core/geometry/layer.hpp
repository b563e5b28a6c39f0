// The spatial index: pieces sorted into rows of cells, so that a query reads a few runs of memory.
#pragma once

#include <algorithm>
#include <array>

#include "geometry/outline.hpp"
#include "paddock/world.hpp"

namespace paddock::core {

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
  static constexpr std::size_t padding = 16;

  std::vector<float> x_high, x_low, y_high, y_low;

  void resize(std::size_t count);
  void set(std::size_t i, Vec2 point);
  Vec2 get(std::size_t i) const { return Vec2{x_high[i], y_high[i]} + Vec2{x_low[i], y_low[i]}; }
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

  class Runs;

  /// `outline` must outlive the layer.
  void add(Index owner, Flags flags, const Outline& outline);
  /// Moves every piece to its owner's pose, and sorts them.
  void place(const Bodies& bodies);

  bool has_compounds() const { return has_compounds_; }
  /// About how many discs and edges lie within `range` of a typical piece.
  double load(double range) const {
    return std::min(load_per_area_ * pi * range * range, total_load_);
  }

  // By slot.
  SplitPoints centers;
  std::vector<float> radius;
  std::vector<std::int32_t> owner, tags;
  std::vector<std::uint32_t> source;
  // By source, and by edge.
  std::vector<Source> sources;
  SplitPoints edge_starts, edge_ends;

 private:
  /// Cells along x or y. If there are too many to store, they wrap round.
  struct Cells {
    double origin = 0, per_metre = 0, last = 0;
    std::uint64_t stored = 0, mask = 0;

    std::uint64_t of(double coordinate) const {
      return static_cast<std::uint64_t>(
          static_cast<std::int64_t>(std::clamp((coordinate - origin) * per_metre, 0.0, last)));
    }
  };

  /// A grid of pieces of like size. A query reaches out by the largest radius in it.
  struct Level {
    std::uint32_t begin = 0, end = 0;  // its sources, and its slots
    double largest = 0;                // m
    Cells columns, rows;
    std::vector<std::uint32_t> cell_starts;
  };

  void prepare();
  void add_levels();
  /// Returns the level's share of `load_per_area_`.
  double sort_into_cells(Level& level);
  double count_cells(Level& level, Box box, double spacing);

  std::vector<Vec2> placed_;
  std::vector<std::uint32_t> cell_of_;
  std::vector<Level> levels_;  // from the last slots to the first
  std::uint32_t gridded_ = 0;  // the slots from here on are in every query
  std::size_t edge_total_ = 0;
  double load_per_area_ = 0, total_load_ = 0;
  bool has_compounds_ = false;
};

/// The runs of slots that may hold a piece within reach of a point.
class Layer::Runs {
 public:
  Runs(const Layer& layer, Vec2 point, double reach)
      : point_(point),
        reach_(reach),
        held_begin_(layer.gridded_),
        held_end_(static_cast<std::uint32_t>(layer.sources.size())) {
    if (layer.gridded_ != 0) enter(layer.levels_.front());
  }

  bool next(std::uint32_t& begin, std::uint32_t& end);

 private:
  void enter(const Level& level);

  Vec2 point_;
  double reach_;
  const Level* level_ = nullptr;
  std::uint32_t held_begin_, held_end_;
  std::uint64_t row_ = 0, rows_left_ = 0, column_begin_ = 0, column_end_ = 0, wrapped_end_ = 0;
};

inline void Layer::Runs::enter(const Level& level) {
  level_ = &level;
  const double reach = reach_ + level_->largest;
  const Cells &rows = level_->rows, &columns = level_->columns;
  row_ = rows.of(point_.y - reach);
  rows_left_ = std::min(rows.of(point_.y + reach) - row_ + 1, rows.stored);
  const std::uint64_t first = columns.of(point_.x - reach);
  column_begin_ = first & columns.mask;
  const std::uint64_t end =
      column_begin_ + std::min(columns.of(point_.x + reach) - first + 1, columns.stored);
  column_end_ = std::min(end, columns.stored);
  wrapped_end_ = end - column_end_;
}

inline bool Layer::Runs::next(std::uint32_t& begin, std::uint32_t& end) {
  if (held_begin_ < held_end_) {
    begin = held_begin_;
    end = held_begin_ = held_end_;
    return true;
  }
  if (rows_left_ == 0) {
    if (level_ == nullptr || level_->begin == 0) [[likely]]
      return false;
    enter(*std::next(level_));
  }
  --rows_left_;
  const std::uint32_t* const starts =
      &level_->cell_starts[(row_ & level_->rows.mask) * level_->columns.stored];
  ++row_;
  begin = starts[column_begin_];
  end = starts[column_end_];
  if (wrapped_end_ != 0) {
    held_begin_ = starts[0];
    held_end_ = starts[wrapped_end_];
  }
  return true;
}

}  // namespace paddock::core
