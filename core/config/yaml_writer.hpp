// A tree as YAML that reads back as the same tree.
#pragma once

#include "config/document.hpp"

namespace paddock::core {

/// On one line. With the node's `document`, file names are written as full paths.
std::string format_node(const Node& node, const Document* document = nullptr);

/// As JSON, with `Infinity` and `NaN` for those numbers.
std::string format_json(const Node& node);

/// A mapping as a file for people to read.
std::string format_file(const Node& root, const Document& document);

}  // namespace paddock::core
