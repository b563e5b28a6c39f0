// A beam is all rays from the source whose slopes lie in some range. It crosses the grid line by
// line, and keeps the stretches of each line that it still lights. A stretch moves on by the least
// slope at one end and the greatest at the other, so it holds every ray of the beam. Beams start
// wide, and are halved whenever they have spread by the source's width.
#include "geometry/beam_sweep.hpp"

namespace paddock::core {
namespace {

using Fixed = std::int64_t;  // a place along a line, or a slope
constexpr int fraction_bits = 12;
constexpr Fixed one_cell = Fixed{1} << fraction_bits;

constexpr std::size_t most_splits = 3;  // narrower beams leave out hardly any more

struct Stretch {
  Fixed low, high;

  auto operator<=>(const Stretch&) const = default;
};

/// The beams that cross the lines more steeply than at 45 degrees, in one direction. The boxes'
/// rows are lines.
class BeamSweep {
 public:
  BeamSweep(const CellBits& occupied, CellBox source, CellBox window, int way, CellBits& struck)
      : occupied_(occupied),
        source_(source),
        window_(window),
        way_(way),
        width_(source.rows.last - source.rows.first + 1),
        first_line_(way > 0 ? source.rows.first : source.rows.last),
        lines_(way > 0 ? window.rows.last - first_line_ + 1 : first_line_ - window.rows.first + 1),
        struck_(struck) {}

  void run() {
    constexpr Fixed widest = one_cell / 2;
    for (Fixed slope = -one_cell; slope < one_cell; slope += widest) {
      lit_.clear();
      for (int crossed = 0; crossed < width_; ++crossed)
        leave_source(crossed, widened({slope, slope + widest}));
      split({slope, slope + widest}, width_, 0);
    }
  }

 private:
  /// By far more than a ray's rounding error.
  static Stretch widened(Stretch slopes) { return {slopes.low - 4, slopes.high + 4}; }

  void leave_source(int crossed, Stretch slopes) {
    next_.clear();
    for (const Stretch stretch : lit_) cross(crossed, stretch, slopes);
    // These rays start part of the way across the line.
    cross(crossed, {source_.columns.first * one_cell, (source_.columns.last + 1) * one_cell},
          {std::min<Fixed>(slopes.low, 0), std::max<Fixed>(slopes.high, 0)});
    std::ranges::sort(next_);
    join_stretches();
  }

  /// Follows both halves of the beam that lights `lit_`.
  void split(Stretch slopes, int crossed, std::size_t depth) {
    if (lit_.empty() || crossed == lines_) return;
    const Fixed middle = (slopes.low + slopes.high) / 2;
    parents_[depth] = lit_;
    follow({slopes.low, middle}, crossed, depth + 1);
    lit_ = parents_[depth];
    follow({middle, slopes.high}, crossed, depth + 1);
  }

  void follow(Stretch slopes, int crossed, std::size_t depth) {
    const Fixed until_spread = width_ * one_cell / (slopes.high - slopes.low);
    const int end = depth == most_splits
                        ? lines_
                        : static_cast<int>(std::min<Fixed>(crossed + until_spread, lines_));
    const Stretch wide = widened(slopes);
    while (crossed < end && !lit_.empty()) {
      crossed = cross_free_lines(crossed, end, wide);
      if (crossed == end) break;
      next_.clear();
      for (const Stretch stretch : lit_) cross(crossed, stretch, wide);
      join_stretches();
      ++crossed;
    }
    split(slopes, crossed, depth);
  }

  /// The cells that a stretch's rays may meet while they cross a line.
  CellRun cells_met(Stretch from, Stretch slopes) const {
    const auto cell_at = [&](Fixed place) {
      return std::clamp(static_cast<int>(place >> fraction_bits), window_.columns.first,
                        window_.columns.last);
    };
    return {cell_at(from.low + std::min<Fixed>(slopes.low, 0)),
            cell_at(from.high + std::max<Fixed>(slopes.high, 0))};
  }

  /// The quick way for a single stretch in the open. Returns how many lines it has then crossed.
  int cross_free_lines(int crossed, int end, Stretch slopes) {
    if (lit_.size() != 1) return crossed;
    Stretch stretch = lit_[0];
    for (; crossed < end; ++crossed) {
      const CellRun met = cells_met(stretch, slopes);
      if (met.first == met.last || occupied_.first_set(line_at(crossed), met) <= met.last) break;
      stretch = {stretch.low + slopes.low, stretch.high + slopes.high};
    }
    lit_[0] = stretch;
    return crossed;
  }

  /// Takes a stretch from the near side of a line to the far side.
  void cross(int crossed, Stretch from, Stretch slopes) {
    const int line = line_at(crossed);
    const CellRun met = cells_met(from, slopes);
    for (int free = met.first; free <= met.last;) {
      const int wall = occupied_.first_set(line, {free, met.last});
      // Rays that enter between two walls stay between them, or end.
      const Stretch gap{free * one_cell, wall * one_cell};
      const Stretch entering{std::max(from.low, gap.low), std::min(from.high, gap.high)};
      const Stretch leaving{std::max(entering.low + slopes.low, gap.low),
                            std::min(entering.high + slopes.high, gap.high)};
      if (entering.low < entering.high && leaving.low < leaving.high) next_.push_back(leaving);
      if (wall > met.last) return;
      free = occupied_.first_clear(line, {wall, met.last});
      struck_.set(line - window_.rows.first,
                  CellRun{wall - window_.columns.first, free - 1 - window_.columns.first});
    }
  }

  void join_stretches() {
    lit_.clear();
    for (const Stretch stretch : next_) {
      if (lit_.empty() || stretch.low > lit_.back().high) lit_.push_back(stretch);
      else
        lit_.back() = {std::min(lit_.back().low, stretch.low),
                       std::max(lit_.back().high, stretch.high)};
    }
  }

  int line_at(int crossed) const { return first_line_ + way_ * crossed; }

  const CellBits& occupied_;
  CellBox source_, window_;
  int way_;         // 1 or -1
  int width_;       // the source's lines
  int first_line_;  // the source's, on the side that the beams turn their back to
  int lines_;       // from that one to the window's end
  CellBits& struck_;
  std::vector<Stretch> lit_, next_;  // in order along the line
  // What each wider beam lit when it was halved.
  std::array<std::vector<Stretch>, most_splits> parents_;
};

CellBits sweep_across(const CellBits& occupied, CellBox source, CellBox window) {
  CellBits struck(window.columns.last - window.columns.first + 1,
                  window.rows.last - window.rows.first + 1);
  for (const int way : {1, -1}) BeamSweep(occupied, source, window, way, struck).run();
  return struck;
}

}  // namespace

CellBits find_cells_in_sight(const CellBits& rows, const CellBits& columns, CellBox source,
                             CellBox window) {
  CellBits struck = sweep_across(rows, source, window);
  struck.add_transposed(
      sweep_across(columns, {source.rows, source.columns}, {window.rows, window.columns}));
  return struck;
}

}  // namespace paddock::core
