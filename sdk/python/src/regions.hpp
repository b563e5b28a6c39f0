// Which places a disc can move between.
#pragma once

#include <paddock/geometry.hpp>
#include <vector>

namespace paddock::python {

/// The connected parts of the space that walls leave to a disc whose centre stays in a box.
///
/// The box is crossed by evenly spaced rows, on which the free stretches are exact. Stretches of
/// neighbouring rows that overlap are joined. So two places that are found to be joined always are,
/// but a gap that is hardly wider than the disc may be missed. The cost follows the walls' length,
/// and not the area.
class Regions {
 public:
  Regions(std::span<const Wall> walls, Box box, double radius);

  /// A little more than was asked for, which covers the way from one row to the next.
  double radius() const { return radius_; }
  /// At both places, a disc of `radius()` must be free and lie in the box.
  bool joins(Vec2 from, Vec2 to) const;

 private:
  struct Stretch {
    double left = 0, right = 0;
    std::size_t region = 0;
  };

  double y_of(std::size_t row) const { return box_.low.y + static_cast<double>(row) * spacing_; }
  std::size_t nearest_row(double y) const;
  void add_row(std::vector<Stretch>& blocked);
  void label_regions();
  const Stretch* find(Vec2 place) const;

  Box box_;
  double spacing_, radius_;
  std::size_t rows_;
  std::vector<Stretch> free_;        // row by row, and from left to right
  std::vector<std::size_t> starts_;  // of each row in `free_`, and then the end
};

}  // namespace paddock::python
