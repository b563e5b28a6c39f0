// The largest input that is accepted. Each limit is checked before its memory is spent, and
// docs/reference/worlds.md lists them.
#pragma once

#include <cstddef>

namespace paddock::core::limit {

inline constexpr std::size_t file_bytes = std::size_t{256} << 20;
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t extended_files = 256;
inline constexpr std::size_t values = 50'000'000;  // in a file, once its aliases are expanded
inline constexpr std::size_t objects = 4'000'000;
inline constexpr std::size_t sensors_per_object = 64;
inline constexpr std::size_t state_size = 64;
inline constexpr std::size_t command_size = 4096;
inline constexpr std::size_t command_values = 100'000'000;  // objects times the longest command
inline constexpr std::size_t shape_vertices = 50'000;
inline constexpr std::size_t edges = 50'000'000;  // of all shapes, and again of the map
inline constexpr std::size_t waypoints = 50'000'000;
inline constexpr std::size_t beams = 65'536;
inline constexpr std::size_t cells = std::size_t{1} << 28;
inline constexpr std::size_t channel_bytes = std::size_t{8} << 30;
inline constexpr double coordinate = 1e8;  // m; doubles resolve `touch_distance` this far out
inline constexpr double travel = 1e10;     // m; a body that gets this far has run away
inline constexpr int threads = 1024;

}  // namespace paddock::core::limit
