// The memory of a YAML tree that remembers where each value came from.
#pragma once

#include <memory>
#include <memory_resource>
#include <optional>
#include <unordered_map>

#include "config/diagnostics.hpp"

namespace paddock::core {

/// Owns nodes and their text.
class Document {
 public:
  /// Reads one YAML document. A syntax error is thrown with its place in `source`. Without
  /// `numbered`, places have no line, as suits text from the command line.
  const Node& parse(std::string_view bytes, std::string_view source, bool numbered = true);

  const Node& scalar(std::string_view text, Location location, bool quoted = false);
  const Node& collection(Node::Form form, std::span<const Node* const> items, Location location);
  const Node& add(const Node& node);
  /// A copy that needs nothing of `owner`, and has full paths for its file names.
  const Node& copy(const Node& node, const Document& owner);
  /// A lasting, zero-terminated copy.
  std::string_view keep(std::string_view text);

  /// The scalars that were read as file names, with the paths at which they were found.
  std::unordered_map<const Node*, std::string> files;
  /// The YAML files that were parsed into it.
  std::vector<std::string> parsed_files;
  /// The items that `enabled: false` has taken out, each after the place of its list.
  std::vector<std::pair<Location, const Node*>> disabled;
  /// Another document, some of whose nodes this one uses.
  std::shared_ptr<const Document> base;

 private:
  std::pmr::monotonic_buffer_resource memory_;
  std::set<std::string> sources_;  // of copied nodes
};

}  // namespace paddock::core
