// A hash or a fingerprint, as the commands print and store it.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <string>

namespace paddock::tools {

inline std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

inline std::uint64_t parse_hex(const std::string& text) {
  return std::strtoull(text.c_str(), nullptr, /*base=*/16);
}

}  // namespace paddock::tools
