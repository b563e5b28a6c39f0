// The cells that have been seen, and how beams and sectors add to them.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace fog {

using namespace paddock;

class Explored {
 public:
  void build(Setup& setup, std::size_t columns, std::size_t rows) {
    extent_ = setup.world().extent();
    columns_ = columns;
    rows_ = rows;
    cell_ = {extent_.size().x / static_cast<double>(columns),
             extent_.size().y / static_cast<double>(rows)};
    spacing_ = std::min(cell_.x, cell_.y) / 2;
    per_metre_ = 1 / spacing_;
    seen_ = setup.shared<std::uint8_t>("explored_cells", std::vector<std::uint8_t>(columns * rows));
    setup.shared<std::int64_t>("explored_size", std::array{static_cast<std::int64_t>(columns),
                                                           static_cast<std::int64_t>(rows)});
    count_ = setup.shared<std::int64_t>("explored_count", std::array{std::int64_t{0}});
    share_ = setup.shared<double>("explored", std::array{0.0});
    tile_columns_ = (columns + tile - 1) / tile;
    std::vector<std::uint8_t> unseen(tile_columns_ * ((rows + tile - 1) / tile));
    for (std::size_t k = 0; k < unseen.size(); ++k) {
      unseen[k] = static_cast<std::uint8_t>(std::min(tile, columns - k % tile_columns_ * tile) *
                                            std::min(tile, rows - k / tile_columns_ * tile));
    }
    unseen_ = setup.shared<std::uint8_t>("unexplored_in_tiles", unseen);
  }

  Box extent() const { return extent_; }
  Table<const std::uint8_t> cells() const { return {seen_[0].data(), rows_, columns_, columns_}; }
  double share() const { return share_[0][0]; }
  void update_share() const {
    share_[0][0] = static_cast<double>(count_[0][0]) / static_cast<double>(columns_ * rows_);
  }

  /// Reveals the cells under points along each beam, half a cell apart, and under its end.
  /// `ways` has the directions of `angles`.
  void reveal_beams(Vec2 origin, double theta, std::span<const double> angles,
                    std::span<const Vec2> ways, std::span<const float> ranges) const {
    const Vec2 heading = direction(theta);
    const double farthest =
        length(origin - 0.5 * (extent_.low + extent_.high)) + length(extent_.size()) / 2;
    const Vec2 from = origin - extent_.low, start{from.x / cell_.x, from.y / cell_.y};
    const Vec2 per_point{spacing_ / cell_.x, spacing_ / cell_.y};
    // Bounds on the errors of the sums in doubles, and of a run of steps in fixed point.
    constexpr double relative_error = 0x1p-48;
    constexpr double fixed_point_error = 0x1p-26, most_doubt = 0.25;                    // cells
    const double rounding = relative_error * (length(origin) + farthest) * per_metre_;  // cells
    const auto doubt =
        static_cast<Fixed>(std::min(fixed_point_error + rounding, most_doubt) * one_cell);
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      const Vec2 way = rotate(ways[k], heading);
      Beam beam{origin, theta + angles[k], std::min<double>(ranges[k], farthest), doubt};
      reveal_beam(beam, start, {way.x * per_point.x, way.y * per_point.y});
    }
  }

  /// Reveals the cells whose centres lie in the sector.
  void reveal_sector(Vec2 apex, Vec2 heading, double angle, double reach) const {
    if (std::isnan(angle + reach)) return;
    const auto place = [](double offset, double cell, std::size_t count) {
      return static_cast<std::size_t>(
          std::clamp(offset / cell, 0.0, static_cast<double>(count - 1)));
    };
    const Vec2 from = apex - extent_.low;
    const double least_cosine = std::cos(std::min(angle / 2, pi));
    for (std::size_t row = place(from.y - reach, cell_.y, rows_);
         row <= place(from.y + reach, cell_.y, rows_); ++row) {
      for (std::size_t column = place(from.x - reach, cell_.x, columns_);
           column <= place(from.x + reach, cell_.x, columns_); ++column) {
        if (unseen_around(column, row) == 0) column |= tile - 1;  // to the tile's last column
        if (column >= columns_ || is_seen(column, row)) continue;
        const Vec2 way = Vec2{(static_cast<double>(column) + 0.5) * cell_.x,
                              (static_cast<double>(row) + 0.5) * cell_.y} -
                         from;
        if (length(way) <= reach &&
            (angle >= 2 * pi || dot(way, heading) >= least_cosine * length(way)))
          reveal(column, row);
      }
    }
  }

 private:
  static constexpr std::size_t tile = 8;  // cells along a side; a tile that is all seen is skipped

  /// In cells. These place a point, unless it is so near a side that only the exact sum can tell.
  using Fixed = std::int64_t;
  static constexpr int fraction_bits = 32;
  static constexpr Fixed one_cell = Fixed{1} << fraction_bits;

  struct Beam {
    Vec2 origin;
    double angle, range;
    Fixed doubt;              // more than the two ways to place a point differ by
    std::optional<Vec2> way;  // the exact one, once it is needed
  };

  struct Place {
    Fixed x, y;

    static Place of(Vec2 cells) {
      return {static_cast<Fixed>(cells.x * one_cell), static_cast<Fixed>(cells.y * one_cell)};
    }
    std::size_t column() const { return static_cast<std::size_t>(x >> fraction_bits); }
    std::size_t row() const { return static_cast<std::size_t>(y >> fraction_bits); }
    bool is_in_doubt(Fixed doubt) const {
      return std::min(static_cast<std::uint32_t>(x + doubt),
                      static_cast<std::uint32_t>(y + doubt)) < 2 * doubt;
    }
  };

  /// `start` and `stride` are in cells.
  void reveal_beam(Beam& beam, Vec2 start, Vec2 stride) const {
    const Fixed doubt = beam.doubt;
    const double points = std::max(beam.range, 0.0) * per_metre_;
    // The exact sum decides for points near the beam's end or the grid's sides.
    constexpr double margin = 0.01;  // in cells from a side, and in points from the end
    const auto [first, end] = points_within(start, stride, margin, points - margin);
    if (first > 0 || static_cast<double>(end) < points - margin) {
      const auto [earliest, latest] = points_within(start, stride, -margin, points + 1);
      for (std::int64_t n = earliest; n < latest; ++n) {
        if (n == first) n = std::max(n, end);
        reveal_nth(beam, n);
      }
    } else if (static_cast<double>(end) < points + margin) {
      reveal_nth(beam, end);
    }

    reveal_inner_points(beam, start, stride, first, end);

    const Vec2 tip = start + points * stride;
    const bool is_inside = tip.x > 0 && tip.y > 0 && tip.x < static_cast<double>(columns_) &&
                           tip.y < static_cast<double>(rows_);
    const Place at = Place::of(is_inside ? tip : Vec2{});
    if (at.is_in_doubt(doubt)) reveal_exactly(beam, std::max(beam.range, 0.0));
    else if (!is_seen(at.column(), at.row())) reveal(at.column(), at.row());
  }

  /// The first and one past the last of the points below `most` that lie `margin` cells inside the
  /// grid.
  std::pair<std::int64_t, std::int64_t> points_within(Vec2 start, Vec2 stride, double margin,
                                                      double most) const {
    double low = 0, high = most;
    const auto clip = [&](double place, double step, std::size_t cells) {
      const double side = static_cast<double>(cells) - margin, last = place + high * step;
      if (std::min(place, last) > margin && std::max(place, last) < side) return;
      const double enters = (margin - place) / step, leaves = (side - place) / step;
      low = std::max(low, std::min(enters, leaves));
      high = std::min(high, std::max(enters, leaves));
    };
    clip(start.x, stride.x, columns_);
    clip(start.y, stride.y, rows_);
    if (!(low < high)) return {};
    return {static_cast<std::int64_t>(low) + (low > 0 ? 1 : 0),
            static_cast<std::int64_t>(high) + 1};
  }

  void reveal_inner_points(Beam& beam, Vec2 start, Vec2 stride, std::int64_t first,
                           std::int64_t end) const {
    constexpr std::int64_t at_once = 2 * tile;  // points; they touch at most two tiles each way
    constexpr Fixed hair = one_cell / 256;
    const Place step = Place::of(stride),
                beyond{step.x < 0 ? -hair : hair, step.y < 0 ? -hair : hair};
    const std::uint8_t *const seen = seen_[0].data(), *const unseen = unseen_[0].data();
    const std::size_t columns = columns_, tile_columns = tile_columns_;
    const Fixed doubt = beam.doubt;
    for (std::int64_t n = first; n < end; n += at_once) {
      const std::int64_t last = std::min(at_once, end - n) - 1;
      Place at = Place::of(start + static_cast<double>(n) * stride);
      const Place a{at.x - beyond.x, at.y - beyond.y},
          b{at.x + last * step.x + beyond.x, at.y + last * step.y + beyond.y};
      const std::uint8_t *const near = unseen + a.row() / tile * tile_columns, *const far =
                                                                                   unseen +
                                                                                   b.row() / tile *
                                                                                       tile_columns;
      if ((near[a.column() / tile] | near[b.column() / tile] | far[a.column() / tile] |
           far[b.column() / tile]) == 0)
        continue;
      for (std::int64_t k = 0; k <= last; ++k, at = {at.x + step.x, at.y + step.y}) {
        if (at.is_in_doubt(doubt)) [[unlikely]]
          reveal_nth(beam, n + k);
        else if (seen[at.row() * columns + at.column()] == 0) [[unlikely]]
          reveal(at.column(), at.row());
      }
    }
  }

  void reveal_nth(Beam& beam, std::int64_t n) const {
    const double distance = static_cast<double>(n) * spacing_;
    if (distance < beam.range) reveal_exactly(beam, distance);
  }

  [[gnu::noinline]] void reveal_exactly(Beam& beam, double distance) const {
    if (!beam.way && distance > 0) beam.way = direction(beam.angle);
    const Vec2 point = beam.origin + distance * beam.way.value_or(Vec2{});
    const double x = (point.x - extent_.low.x) / cell_.x, y = (point.y - extent_.low.y) / cell_.y;
    if (!(x >= 0 && y >= 0 && x < static_cast<double>(columns_) && y < static_cast<double>(rows_)))
      return;
    const auto column = static_cast<std::uint32_t>(x), row = static_cast<std::uint32_t>(y);
    if (!is_seen(column, row)) reveal(column, row);
  }

  std::uint8_t& unseen_around(std::size_t column, std::size_t row) const {
    return unseen_[0][row / tile * tile_columns_ + column / tile];
  }
  bool is_seen(std::size_t column, std::size_t row) const {
    return seen_[0][row * columns_ + column] != 0;
  }
  void reveal(std::size_t column, std::size_t row) const {
    seen_[0][row * columns_ + column] = 1;
    ++count_[0][0];
    --unseen_around(column, row);
  }

  Box extent_;
  Vec2 cell_;
  double spacing_ = 0, per_metre_ = 0;  // of the points of a beam
  std::size_t columns_ = 0, rows_ = 0, tile_columns_ = 0;
  Channel<std::uint8_t> seen_, unseen_;
  Channel<std::int64_t> count_;
  Channel<double> share_;
};

}  // namespace fog
