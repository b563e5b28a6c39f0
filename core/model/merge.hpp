// How a world file is laid over the one that it extends. docs/reference/worlds.md has the rules.
#pragma once

#include "config/document.hpp"

namespace paddock::core {

const Node& merge_worlds(Document& document, const Node& base, const Node& over,
                         Diagnostics& diagnostics);

/// Leaves out the entries and plugins that have `enabled: false`, and that key from the others.
const Node& drop_disabled(Document& document, const Node& root, Diagnostics& diagnostics);

}  // namespace paddock::core
