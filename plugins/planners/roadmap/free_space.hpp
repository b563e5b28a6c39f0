// Where a robot's centre may be, as pixels.
#pragma once

#include <paddock/sdk.hpp>

namespace roadmap {

using namespace paddock;

class FreeSpace {
 public:
  using Pixel = std::uint32_t;

  /// A pixel is free if its middle is in the area, and further than `clearance` from all walls.
  /// A whole number of pixels make up `spacing`.
  FreeSpace(const Geometry& geometry, Filter filter, Box area, double clearance, double spacing);

  /// A frame of one pixel round the area is never free, so every free one has four neighbours.
  std::size_t columns() const { return columns_; }
  std::size_t rows() const { return rows_; }
  double side() const { return side_; }
  bool is_free(std::size_t pixel) const { return states_[pixel] == open; }
  Vec2 middle_of(std::size_t pixel) const;
  /// The nearest that is not in the frame.
  Pixel pixel_at(Vec2 point) const;
  std::array<Pixel, 4> neighbors_of(Pixel pixel) const {
    const auto row = static_cast<Pixel>(columns_);
    return {pixel + 1, pixel - 1, pixel + row, pixel - row};
  }

 private:
  enum State : std::uint8_t { blocked, untested, open };

  void block_near(const Wall& wall, double clearance);
  void fill_region(Pixel seed, State state);

  Vec2 origin_;  // the middle of pixel 0
  double side_;
  std::size_t columns_, rows_;
  std::vector<State> states_;
};

}  // namespace roadmap
