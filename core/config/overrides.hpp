// Changed copies of a tree. They share all that did not change.
#pragma once

#include "config/document.hpp"

namespace paddock::core {

/// What an item of a list is called: its `id`, `name` or `type`, or the item itself if it is a
/// word.
std::string_view label_of(const Node& item);

/// `{KEY: VALUE}`, at the value's place.
const Node& mapping_with(Document& document, std::string_view key, const Node& value);

/// A copy of `root` with `value` at a dotted path. A step into a list is a number or a label. A
/// path that ends in '+' adds the value to the list that is there.
const Node& with_path(Document& document, const Node& root, std::string_view path,
                      const Node& value);

/// The same for a "dotted.path=value" from the command line.
const Node& apply_override(Document& document, const Node& root, std::string_view assignment);

}  // namespace paddock::core
