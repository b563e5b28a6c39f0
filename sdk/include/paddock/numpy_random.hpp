// Opt-in: the random stream of `numpy.random.default_rng(seed)`. Random choices at load use it, so
// that a seed gives the same layout as in IR-SIM.
#pragma once

#include <bit>
#include <utility>

#include "paddock/random.hpp"

namespace paddock {

/// PCG64, seeded through NumPy's SeedSequence.
class NumpyRandom : public detail::Distributions<NumpyRandom> {
 public:
  explicit NumpyRandom(std::uint64_t seed) {
    const std::array<std::uint64_t, 4> words = expand(seed);
    increment_ = (join(words[2], words[3]) << 1) | 1;
    state_ = increment_ + join(words[0], words[1]);
    advance();
  }

  std::uint64_t bits() {
    advance();
    return std::rotr(static_cast<std::uint64_t>((state_ >> 64) ^ state_),
                     static_cast<int>(state_ >> 122));
  }

  /// Returns an integer in [low, high) by Lemire's method. The range must hold 1 to 2^32 - 1
  /// values.
  std::int64_t integer(std::int64_t low, std::int64_t high) {
    const auto count = static_cast<std::uint32_t>(high - low);
    if (count == 1) return low;
    const std::uint32_t biased = (0 - count) % count;
    for (;;) {
      const std::uint64_t product = std::uint64_t{half()} * count;
      if (static_cast<std::uint32_t>(product) >= biased) {
        return low + static_cast<std::int64_t>(product >> 32);
      }
    }
  }

  template <class T>
  void shuffle(std::span<T> items) {
    for (auto count = static_cast<std::uint32_t>(items.size()); count > 1; --count) {
      const std::uint32_t mask = std::bit_ceil(count) - 1;
      std::uint32_t pick = half() & mask;
      while (pick >= count) pick = half() & mask;
      std::swap(items[count - 1], items[pick]);
    }
  }

 private:
  using Wide = __uint128_t;

  static constexpr Wide join(std::uint64_t high, std::uint64_t low) {
    return (Wide{high} << 64) | low;
  }

  static std::array<std::uint64_t, 4> expand(std::uint64_t seed) {
    const auto hash = [](std::uint32_t value, std::uint32_t& key, std::uint32_t multiplier) {
      value ^= key;
      key *= multiplier;
      value *= key;
      return value ^ (value >> 16);
    };
    std::array<std::uint32_t, 4> pool{static_cast<std::uint32_t>(seed),
                                      static_cast<std::uint32_t>(seed >> 32), 0, 0};
    std::uint32_t key = 0x43B0'D7E5;
    for (std::uint32_t& word : pool) word = hash(word, key, 0x931E'8875);
    for (std::size_t from = 0; from < 4; ++from) {
      for (std::size_t to = 0; to < 4; ++to) {
        if (from == to) continue;
        pool[to] = 0xCA01'F9DD * pool[to] - 0x4973'F715 * hash(pool[from], key, 0x931E'8875);
        pool[to] ^= pool[to] >> 16;
      }
    }
    std::array<std::uint64_t, 4> words{};
    key = 0x8B51'F9DD;
    for (std::size_t i = 0; i < 8; ++i) {
      words[i / 2] |= std::uint64_t{hash(pool[i % 4], key, 0x58F3'8DED)} << (i % 2 * 32);
    }
    return words;
  }

  void advance() {
    state_ = state_ * join(0x2360'ED05'1FC6'5DA4, 0x4385'DF64'9FCC'F645) + increment_;
  }

  // A small integer uses half of a 64-bit draw. The other half is kept for the next small integer.
  std::uint32_t half() {
    if (std::exchange(has_spare_, false)) return spare_;
    const std::uint64_t both = bits();
    spare_ = static_cast<std::uint32_t>(both >> 32);
    has_spare_ = true;
    return static_cast<std::uint32_t>(both);
  }

  Wide state_ = 0, increment_ = 0;
  std::uint32_t spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace paddock
