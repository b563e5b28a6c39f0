// Changed copies of a tree. They share all that did not change.
#pragma once

#include "config/document.hpp"

namespace paddock::core {

const Node& without_key(Document& document, const Node& mapping, std::string_view key);
/// Replaces the key's value where it stands, or adds the key at the end.
const Node& with_key(Document& document, const Node& mapping, const Node& key, const Node& value);

/// A copy of `root` with one "dotted.path=value" applied. A step into a list is an item's number
/// or its `name`.
const Node& apply_override(Document& document, const Node& root, std::string_view assignment);

}  // namespace paddock::core
