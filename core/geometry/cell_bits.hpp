// A grid's cells as bits, so that a run of them is tested a word at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "paddock/geometry.hpp"

namespace paddock::core {

/// Cells `first` to `last` along a line, both included.
struct CellRun {
  int first = 0, last = -1;
};

struct CellBox {
  CellRun columns, rows;
};

/// Lines of cells, all equally long. What lies beyond them counts as clear.
class CellBits {
 public:
  CellBits() = default;
  /// All clear.
  CellBits(int length, int lines);
  /// A line for each row, with the occupied cells set.
  explicit CellBits(const Grid& grid);

  /// With a line for each place along these lines.
  CellBits transposed() const;
  /// Sets what is set in `other`, whose lines run across these.
  void add_transposed(const CellBits& other);

  int length() const { return length_; }
  int lines() const { return lines_; }
  void set(int line, int cell) { words_[word_of(line, cell)] |= std::uint64_t{1} << (cell & 63); }
  void set(int line, CellRun run) {
    for (int cell = run.first; cell <= run.last; cell = (cell | 63) + 1)
      words_[word_of(line, cell)] |= all_set >> (63 - std::min(run.last - cell, 63)) << (cell & 63);
  }

  /// The first cell of the run that is set, or that is clear; or else one past its end.
  int first_set(int line, CellRun run) const { return find(line, run, 0); }
  int first_clear(int line, CellRun run) const { return find(line, run, all_set); }
  /// The box may reach beyond the lines, which are its rows.
  bool any(CellBox box) const;

 private:
  static constexpr std::uint64_t all_set = ~std::uint64_t{0};

  std::size_t word_of(int line, int cell) const {
    return static_cast<std::size_t>(line) * words_per_line_ + static_cast<std::size_t>(cell >> 6);
  }
  int find(int line, CellRun run, std::uint64_t flip) const {
    for (int cell = run.first; cell <= run.last; cell = (cell | 63) + 1) {
      const std::uint64_t rest = (words_[word_of(line, cell)] ^ flip) >> (cell & 63);
      if (rest != 0) return std::min(cell + std::countr_zero(rest), run.last + 1);
    }
    return run.last + 1;
  }

  int length_ = 0, lines_ = 0;
  std::size_t words_per_line_ = 0;
  std::vector<std::uint64_t> words_;
};

/// Takes places in the world to the cells of a grid.
class CellScale {
 public:
  CellScale() = default;
  explicit CellScale(const Grid& grid)
      : low_(grid.extent.low), per_metre_{1 / grid.cell_size().x, 1 / grid.cell_size().y} {}

  /// In cells from the grid's lower left corner.
  Vec2 place(Vec2 point) const {
    return {(point.x - low_.x) * per_metre_.x, (point.y - low_.y) * per_metre_.y};
  }
  /// The cells that a box meets, which may lie beyond the grid.
  CellBox cells(Box box) const {
    const Vec2 low = place(box.low), high = place(box.high);
    return {{cell(low.x), cell(high.x)}, {cell(low.y), cell(high.y)}};
  }
  CellBox cells(Vec2 center, double reach) const {
    return cells({center - Vec2{reach, reach}, center + Vec2{reach, reach}});
  }

 private:
  static int cell(double place) {
    constexpr double beyond_any_grid = 1e9;
    return static_cast<int>(std::clamp(place, -1.0, beyond_any_grid) + 1) - 1;
  }

  Vec2 low_, per_metre_;
};

}  // namespace paddock::core
