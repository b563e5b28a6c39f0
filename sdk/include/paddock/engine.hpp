// The entry point for a program that embeds the engine. Link the program with `paddock::core`.
#pragma once

#include "paddock/host.hpp"

extern "C" [[gnu::visibility("default")]] paddock::Host* paddock_make_host(
    const std::string_view* folders, std::size_t count, paddock::Faults* faults) noexcept;

namespace paddock {

/// Creates a host. It looks for plugins in `folders`, then in PADDOCK_PLUGIN_PATH, then beside the
/// engine's library. If an item of `folders` is the path of a library, only that library is added.
inline std::unique_ptr<Host> make_host(std::span<const std::string_view> folders = {}) {
  return std::unique_ptr<Host>(detail::checked(
      [&](Faults& faults) { return paddock_make_host(folders.data(), folders.size(), &faults); }));
}

}  // namespace paddock
