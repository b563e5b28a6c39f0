// The `seed` key of a generator.
#pragma once

#include <paddock/sdk.hpp>

/// Up to here a double holds every whole number.
inline constexpr double greatest_seed = 0x1p53;

/// The generator's own, or else the run's.
inline std::uint64_t seed_of(std::optional<std::int64_t> own, const paddock::MapCanvas& canvas) {
  return own ? static_cast<std::uint64_t>(*own) : canvas.seed();
}
