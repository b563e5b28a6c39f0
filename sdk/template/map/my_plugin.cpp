#include <paddock/sdk.hpp>

struct MyPlugin {
  int cells = 50;
  double density = 0.05;

  static constexpr std::array params{
      paddock::param<&MyPlugin::cells>("cells", "Cells along each side").between(1, 10'000),
      paddock::param<&MyPlugin::density>("density", "Share of cells with a tree").between(0, 1)};

  void generate(paddock::MapCanvas& canvas) const {
    const auto side = static_cast<std::size_t>(cells);
    const std::span<std::uint8_t> grid = canvas.make_grid(side, side);  // rows from the bottom up
    paddock::Random random(canvas.seed());
    for (std::size_t row = 0; row < side; ++row) {
      if (5 * row >= 2 * side && 5 * row < 3 * side) continue;  // the road
      for (std::size_t column = 0; column < side; ++column)
        grid[row * side + column] = random.uniform() < density ? 1 : 0;
    }
  }
};

PADDOCK_EXPORT(paddock::map<MyPlugin>("my.plugin", "A forest with a road through it"))
