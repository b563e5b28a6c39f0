// Random numbers for use while stepping.
#pragma once

#include <array>

#include "paddock/basics.hpp"

namespace paddock {

/// Scrambles 64 bits so that every input bit reaches every output bit (SplitMix64's finaliser).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58'476D'1CE4'E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D0'49BB'1331'11EB;
  return bits ^ (bits >> 31);
}

/// Derives a key from a key and a number or a word.
constexpr std::uint64_t derive_key(std::uint64_t key, std::uint64_t part) {
  return scramble(scramble(key + 0x9E37'79B9'7F4A'7C15) ^ part);
}
constexpr std::uint64_t derive_key(std::uint64_t key, std::string_view word) {
  for (const char letter : word) key = derive_key(key, static_cast<unsigned char>(letter));
  return key;
}

namespace detail {

/// Marsaglia and Tsang's 256 layers of equal area under the normal curve, numbered as NumPy does.
struct Ziggurat {
  static constexpr double edge = 3.6541528853610088;  // where the tail begins
  static constexpr double unit = 0x1p52;

  std::array<std::uint64_t, 256> inner{};  // magnitudes below this lie wholly under the curve
  std::array<double, 256> width{}, height{};

  Ziggurat() {
    const auto density = [](double x) { return std::exp(-0.5 * x * x); };
    const double area = edge * density(edge) + std::sqrt(pi / 2) * std::erfc(edge / std::sqrt(2.0));
    const double base = area / density(edge);
    inner[0] = static_cast<std::uint64_t>(edge / base * unit);
    width[0] = base / unit;
    height[0] = 1;
    double x = edge;
    for (std::size_t layer = 255; layer > 0; --layer) {
      width[layer] = x / unit;
      height[layer] = density(x);
      const double next = layer > 1 ? std::sqrt(-2 * std::log(area / x + density(x))) : 0;
      inner[layer] = static_cast<std::uint64_t>(next / x * unit);
      x = next;
    }
  }

  static const Ziggurat& tables() {
    static const Ziggurat ziggurat;
    return ziggurat;
  }
};

/// Distributions on top of a `Source::bits()` that gives 64 random bits.
template <class Source>
class Distributions {
 public:
  /// Returns a uniform random number in [0, 1). The overload returns one in [low, high).
  double uniform() { return static_cast<double>(draw() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  double normal(double mean, double deviation) { return mean + deviation * normal(); }
  double normal() {
    const Ziggurat& z = Ziggurat::tables();
    for (;;) {
      const std::uint64_t bits = draw(), layer = bits & 255;
      const std::uint64_t magnitude = (bits >> 9) & ((1ULL << 52) - 1);
      const double sign = 1 - static_cast<double>((bits >> 7) & 2);
      const double x = sign * static_cast<double>(magnitude) * z.width[layer];
      if (magnitude < z.inner[layer]) [[likely]]
        return x;
      if (layer == 0) return (magnitude & 256) != 0 ? -tail() : tail();
      const double y = (z.height[layer - 1] - z.height[layer]) * uniform() + z.height[layer];
      if (y < std::exp(-0.5 * x * x)) return x;
    }
  }

 private:
  std::uint64_t draw() { return static_cast<Source*>(this)->bits(); }

  double tail() {
    for (;;) {
      const double x = -std::log1p(-uniform()) / Ziggurat::edge;
      if (-2 * std::log1p(-uniform()) > x * x) return Ziggurat::edge + x;
    }
  }
};

}  // namespace detail

/// A stream whose n-th draw depends only on its key and n. The engine derives the key from the
/// seed, step, object and plugin, so no draw depends on threads or on other objects.
class Random : public detail::Distributions<Random> {
 public:
  explicit constexpr Random(std::uint64_t key) : counter_(key) {}

  constexpr std::uint64_t bits() { return scramble(counter_ += 0x9E37'79B9'7F4A'7C15); }

 private:
  std::uint64_t counter_;
};

}  // namespace paddock
