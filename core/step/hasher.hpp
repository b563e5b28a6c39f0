#pragma once

#include <algorithm>
#include <cstring>

#include "paddock/random.hpp"

namespace paddock::core {

/// A 64-bit hash of a sequence of arrays. It detects accidents, and is no defence against forgery.
class Hasher {
 public:
  template <class T>
  void add(std::span<T> values) {
    const std::span<const std::byte> bytes = std::as_bytes(values);
    mix(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      std::uint64_t word = 0;
      if (at + 8 <= bytes.size()) std::memcpy(&word, &bytes[at], 8);
      else std::memcpy(&word, &bytes[at], bytes.size() - at);
      mix(word);
    }
  }

  std::uint64_t value() const { return hash_; }

 private:
  void mix(std::uint64_t word) { hash_ = scramble((hash_ ^ word) + 0x9E37'79B9'7F4A'7C15); }

  std::uint64_t hash_ = 0;
};

}  // namespace paddock::core
