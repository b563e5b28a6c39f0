// What the generators of buildings share: a grid that is painted in metres.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

#include "seed.hpp"

struct PlanKeys {
  double resolution = 0.1, wall = 0.2;
  std::optional<std::int64_t> seed;

  static constexpr std::array params{
      paddock::param<&PlanKeys::resolution>("resolution", "Size of a cell").in("m").at_least(1e-6),
      paddock::param<&PlanKeys::wall>("wall", "Thickness of the walls, at least a cell")
          .in("m")
          .above(0),
      paddock::param<&PlanKeys::seed>("seed", "Random seed of the map; by default the run's seed")
          .between(0, greatest_seed)};
};

/// It starts empty but for a wall round its edge. Places count from its lower left corner.
class FloorPlan {
 public:
  FloorPlan(paddock::MapCanvas& canvas, const PlanKeys& keys)
      : size(canvas.extent().size()),
        wall(std::max(keys.wall, keys.resolution)),
        random(paddock::scramble(seed_of(keys.seed, canvas))),
        columns_(count(size.x, keys.resolution)),
        rows_(count(size.y, keys.resolution)),
        cells_(canvas.make_grid(columns_, rows_)) {
    paint({{}, size}, true);
    paint({{wall, wall}, size - paddock::Vec2{wall, wall}}, false);
  }

  /// Sets the cells whose middles lie in the box.
  void paint(paddock::Box box, bool occupied) {
    const auto place = [](double metres, double side, std::size_t cells) {
      constexpr double rounding = 1e-9;  // cells, so that edges on a cell's middle all go one way
      const auto count = static_cast<double>(cells);
      const double border = std::floor(metres / side * count + 0.5 + rounding);
      return static_cast<std::size_t>(std::clamp(border, 0.0, count));
    };
    const std::size_t left = place(box.low.x, size.x, columns_);
    const std::size_t right = place(box.high.x, size.x, columns_);
    const std::size_t bottom = place(box.low.y, size.y, rows_);
    const std::size_t top = place(box.high.y, size.y, rows_);
    if (left >= right) return;
    for (std::size_t row = bottom; row < top; ++row) {
      std::ranges::fill(cells_.subspan(row * columns_ + left, right - left), occupied ? 1 : 0);
    }
  }

  std::size_t random_below(std::size_t end) { return random.bits() % end; }

  const paddock::Vec2 size;
  const double wall;
  paddock::Random random;

 private:
  static std::size_t count(double side, double resolution) {
    return static_cast<std::size_t>(std::max(std::round(side / resolution), 1.0));
  }

  std::size_t columns_, rows_;
  std::span<std::uint8_t> cells_;
};
