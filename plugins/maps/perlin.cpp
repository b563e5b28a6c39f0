#include <algorithm>
#include <numeric>
#include <paddock/numpy_random.hpp>
#include <paddock/sdk.hpp>

#include "seed.hpp"

namespace {

using namespace paddock;

class Noise {
 public:
  explicit Noise(std::uint64_t seed) {
    std::iota(order_.begin(), order_.end(), 0);
    NumpyRandom(seed).shuffle(std::span<std::uint8_t>(order_));
  }

  double at(Vec2 point) const {
    const Vec2 corner{std::floor(point.x), std::floor(point.y)}, inside = point - corner;
    const auto column = static_cast<std::size_t>(std::fmod(corner.x, period)),
               row = static_cast<std::size_t>(std::fmod(corner.y, period));
    const auto slope = [&](std::size_t right, std::size_t up) {
      const std::size_t hash = order_[(order_[(column + right) % period] + row + up) % period];
      const Vec2 gradient = gradients[hash % gradients.size()];
      return dot(gradient, inside - Vec2{static_cast<double>(right), static_cast<double>(up)});
    };
    const auto blend = [](double a, double b, double t) {
      const double fade = t * t * t * (t * (t * 6 - 15) + 10);  // Perlin's quintic
      return a + fade * (b - a);
    };
    return blend(blend(slope(0, 0), slope(1, 0), inside.x),
                 blend(slope(0, 1), slope(1, 1), inside.x), inside.y);
  }

 private:
  static constexpr std::size_t period = 256;
  static constexpr double s = 0.7071067811865475;  // 1 / sqrt(2)
  static constexpr std::array<Vec2, 8> gradients{
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {s, s}, {-s, s}, {s, -s}, {-s, -s}}};

  std::array<std::uint8_t, period> order_{};
};

struct Perlin {
  double resolution = 0, complexity = 0.142857, fill = 0.38, attenuation = 0.5;
  int fractal = 1;
  std::optional<std::int64_t> seed;

  static constexpr std::array params{
      param<&Perlin::resolution>("resolution", "Size of a cell").in("m").above(0).required(),
      param<&Perlin::complexity>("complexity", "Frequency of the noise, in cycles per cell")
          .at_least(0),
      param<&Perlin::fill>("fill", "Fraction of the cells that are occupied").between(0, 1),
      param<&Perlin::fractal>("fractal", "Number of octaves of noise").between(1, 32),
      param<&Perlin::attenuation>("attenuation", "Scales every octave alike, so it has no effect")
          .above(0),
      param<&Perlin::seed>("seed", "Random seed of the map; by default the run's seed")
          .between(0, greatest_seed)};

  void generate(MapCanvas& canvas) const {
    const Vec2 size = canvas.extent().size();
    const auto cells_along = [&](double extent) {
      constexpr double too_many = 1e18;  // it fits an integer, and `make_grid` refuses it
      return static_cast<std::size_t>(
          std::clamp(std::nearbyint(extent / resolution), 1.0, too_many));
    };
    const std::size_t columns = cells_along(size.x);
    const std::span<std::uint8_t> cells = canvas.make_grid(columns, cells_along(size.y));

    // Scaled into [0, 1] as IR-SIM does, because rounding there decides which values tie.
    const Noise noise(seed_of(seed, canvas));
    std::vector<double> values(cells.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::size_t row = k / columns;
      const Vec2 cell{static_cast<double>(k % columns), static_cast<double>(row)};
      double sum = 0, amplitudes = 0;
      for (int octave = 0; octave < fractal; ++octave) {
        const double amplitude = attenuation / (octave + 1);
        sum += amplitude * noise.at(std::ldexp(complexity, octave) * cell);
        amplitudes += amplitude;
      }
      values[k] = (sum / amplitudes + 1) / 2;
    }

    std::vector<double> ranked = values;
    const std::size_t rank =
        std::min(static_cast<std::size_t>((1 - fill) * static_cast<double>(values.size())),
                 values.size() - 1);
    std::nth_element(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(rank),
                     ranked.end());
    std::ranges::transform(values, cells.begin(),
                           [&](double value) { return value > ranked[rank] ? 1 : 0; });
  }
};

}  // namespace

PADDOCK_EXPORT(map<Perlin>("perlin", "Caves from Perlin noise"))
