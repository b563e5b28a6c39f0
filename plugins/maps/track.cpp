#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

/// The line is a polar curve round the world's middle, so it never crosses itself. It always passes
/// the start, at half the width and an eighth of the height, along +x.
struct Track {
  double line_width = 0.02, bends = 0.7;
  std::optional<double> resolution;
  std::optional<std::int64_t> seed;

  static constexpr std::array params{
      param<&Track::line_width>("line_width", "Of the line").in("m").above(0),
      param<&Track::bends>("bends", "At 0 it is an ellipse").between(0, 1),
      param<&Track::resolution>("resolution",
                                "Size of a cell; by default a quarter of the line's width")
          .in("m")
          .at_least(1e-6),
      param<&Track::seed>("seed", "By default the run's").between(0, 0x1p53)};

  void generate(MapCanvas& canvas) const {
    const Vec2 size = canvas.extent().size();
    const double side = resolution.value_or(line_width / 4);
    if (side > line_width || line_width > std::min(size.x, size.y) / 20)
      throw Error("the line must be from a cell to a twentieth of the world wide", "line_width");
    const auto count = [&](double metres) {
      return static_cast<std::size_t>(std::min(std::ceil(metres / side), 1e12));
    };
    const std::size_t columns = count(size.x), rows = count(size.y);
    const std::span<std::uint8_t> cells = canvas.make_grid(columns, rows);
    const Vec2 cell{size.x / static_cast<double>(columns), size.y / static_cast<double>(rows)};

    Random random(derive_key(seed ? static_cast<std::uint64_t>(*seed) : canvas.seed(), "track"));
    std::array<Vec2, 4> waves;  // the size and the phase of the third harmonic and those after it
    double total = 0;
    for (Vec2& wave : waves) total += (wave = {random.uniform(0.2, 1), random.uniform(-pi, pi)}).x;
    const auto stamps = static_cast<std::size_t>(40 * (size.x + size.y) / line_width);
    for (std::size_t stamp = 0; stamp < stamps; ++stamp) {
      const double angle = 2 * pi * static_cast<double>(stamp) / static_cast<double>(stamps);
      double bulge = 0, harmonic = 3;
      for (const Vec2 wave : waves) bulge += wave.x / total * std::sin(harmonic++ * angle + wave.y);
      const double radius =
          0.75 + bends * std::sqrt(std::sin(angle / 2)) * std::sin(angle / 2) *
                     (bulge > 0 ? 0.2 * bulge : 0.2 * bulge - 0.25 * bulge * bulge);
      const Vec2 at{size.x / 2 * (1 + radius * std::sin(angle)),
                    size.y / 2 * (1 - radius * std::cos(angle))};
      const auto place = [](double metres, double per_cell, std::size_t limit) {
        return std::min(static_cast<std::size_t>(std::max(metres / per_cell, 0.0)), limit - 1);
      };
      for (std::size_t row = place(at.y - line_width / 2, cell.y, rows);
           row <= place(at.y + line_width / 2, cell.y, rows); ++row) {
        for (std::size_t column = place(at.x - line_width / 2, cell.x, columns);
             column <= place(at.x + line_width / 2, cell.x, columns); ++column) {
          const Vec2 middle{(static_cast<double>(column) + 0.5) * cell.x,
                            (static_cast<double>(row) + 0.5) * cell.y};
          if (length(middle - at) <= line_width / 2) cells[row * columns + column] = Grid::occupied;
        }
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Track>("track", "A closed line with random bends, for a floor"))
