// The verdict of `sim batch rerun` and `sim batch replay` on a repeated run.
#pragma once

#include <fmt/core.h>

#include <paddock/text.hpp>

#include "common/exit_status.hpp"
#include "common/hash_text.hpp"

namespace paddock::tools {

/// Says so if the hashes differ, and gives the exit status. `first_version` is Paddock's.
inline int compare_with_first_run(std::uint64_t hash, std::string_view first_hash,
                                  std::string_view first_version) {
  if (hex(hash) == first_hash) return exit_status::success;
  fmt::print(stderr, "the first run, with Paddock {}, ended with a different hash: {}\n",
             printable(first_version), printable(first_hash));
  return exit_status::check_failed;
}

}  // namespace paddock::tools
