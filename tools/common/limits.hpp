// Bounds on what the commands accept. All lie far above real use.
#pragma once

#include <cstddef>
#include <cstdint>

namespace paddock::tools {

/// Options are read as doubles, which hold every whole number up to these.
inline constexpr std::int64_t most_steps = 1'000'000'000'000'000;
inline constexpr std::int64_t largest_seed = (std::int64_t{1} << 53) - 1;

inline constexpr int most_threads = 1024;
inline constexpr std::size_t largest_text_file_bytes = std::size_t{256} << 20;

}  // namespace paddock::tools
