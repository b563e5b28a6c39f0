#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Prints what the last of `words` might become, a line each; nothing where a file name belongs.
/// The shells' completion scripts get this from `sim --complete WORDS...`.
void print_completions(Host& host, std::span<const std::string> words);

}  // namespace paddock::tools
