// Finds a --set or --vary whose value a later --vary replaces.
#pragma once

#include <optional>
#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Gives the world with these assignments as YAML, or nothing if it doesn't load.
using Resolver = FunctionRef<std::optional<std::string>(std::span<const std::string_view>)>;

/// Throws if there is one. The first `set_count` of `assignments` are from --set and the rest from
/// --vary, and `world` is what they give together.
///
/// Only the engine knows which spellings name one key, so it is asked: an assignment has been
/// replaced if making it again, after all others, changes a value.
void refuse_overlaps(std::span<const std::string_view> assignments, std::size_t set_count,
                     const std::string& world, Resolver resolve);

}  // namespace paddock::tools
