// From a file and the command line's overrides to one tree.
#pragma once

#include "config/document.hpp"

namespace paddock::core {

/// Reads the world and the files that it extends, applies `options.set`, and drops what is
/// disabled.
const Node& read_source(Document& document, const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace paddock::core
