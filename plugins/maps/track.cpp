#include <algorithm>
#include <paddock/sdk.hpp>

#include "seed.hpp"

namespace {

using namespace paddock;

/// The line's distance from the world's middle, as a share of the way to its edge.
class Radius {
 public:
  Radius(double bends, Random random) : bends_(bends) {
    constexpr double least_amplitude = 0.2;
    for (Wave& wave : waves_) {
      wave.amplitude = random.uniform(least_amplitude, 1);
      wave.phase = random.uniform(-pi, pi);
      total_amplitude_ += wave.amplitude;
    }
  }

  /// `angle` runs from 0 at the start to a full turn.
  double at(double angle) const {
    constexpr double of_ellipse = 0.75, swing = 0.2;
    constexpr double inward_swing = 0.25;  // besides, as there is more room inside
    double bulge = 0;                      // from -1 to 1
    double harmonic = first_harmonic;
    for (const Wave& wave : waves_) {
      bulge += wave.amplitude / total_amplitude_ * std::sin(harmonic * angle + wave.phase);
      ++harmonic;
    }
    const double offset = bulge > 0 ? swing * bulge : swing * bulge - inward_swing * bulge * bulge;
    const double fade = std::sin(angle / 2);  // so that the start keeps its place and heading
    return of_ellipse + bends_ * std::sqrt(fade) * fade * offset;
  }

 private:
  static constexpr double first_harmonic = 3;
  struct Wave {
    double amplitude, phase;
  };

  double bends_, total_amplitude_ = 0;
  std::array<Wave, 4> waves_{};
};

/// The line is a polar curve round the world's middle, so it never crosses itself. It always passes
/// the start, at half the width and an eighth of the height, along +x.
struct Track {
  double line_width = 0.02, bends = 0.7;
  std::optional<double> resolution;
  std::optional<std::int64_t> seed;

  static constexpr std::array params{
      param<&Track::line_width>("line_width", "Width of the line").in("m").above(0),
      param<&Track::bends>("bends", "How strongly the track bends; 0 gives an ellipse")
          .between(0, 1),
      param<&Track::resolution>("resolution",
                                "Size of a cell; by default a quarter of the line's width")
          .in("m")
          .at_least(1e-6),
      param<&Track::seed>("seed", "Random seed of the map; by default the run's seed")
          .between(0, greatest_seed)};

  void generate(MapCanvas& canvas) const {
    const Vec2 size = canvas.extent().size();
    const double side = resolution.value_or(line_width / 4);
    if (side > line_width || line_width > std::min(size.x, size.y) / 20)
      throw Error("the line must be at least one cell wide, and at most a twentieth of the world",
                  "line_width");
    const auto count = [&](double metres) {
      constexpr double too_many = 1e12;  // it fits an integer, and `make_grid` refuses it
      return static_cast<std::size_t>(std::min(std::ceil(metres / side), too_many));
    };
    const std::size_t columns = count(size.x), rows = count(size.y);
    const std::span<std::uint8_t> cells = canvas.make_grid(columns, rows);
    const Vec2 cell{size.x / static_cast<double>(columns), size.y / static_cast<double>(rows)};

    const Radius curve(bends, Random(derive_key(seed_of(seed, canvas), "track")));
    // The line is a row of discs, which overlap so far that its edge is smooth.
    constexpr double stamps_per_width = 40;  // of the world's half perimeter
    const auto stamps = static_cast<std::size_t>(stamps_per_width * (size.x + size.y) / line_width);
    for (std::size_t stamp = 0; stamp < stamps; ++stamp) {
      const double angle = 2 * pi * static_cast<double>(stamp) / static_cast<double>(stamps);
      const double radius = curve.at(angle);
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

PADDOCK_EXPORT(map<Track>(
    "track", "A closed track with random bends, to draw on the floor for line followers"))
