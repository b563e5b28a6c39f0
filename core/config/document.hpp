// A YAML tree that remembers where each value came from.
#pragma once

#include <memory>
#include <memory_resource>
#include <optional>
#include <unordered_map>

#include "config/diagnostics.hpp"

namespace paddock::core {

/// Nodes never change, so an alias shares its anchor's node.
struct Node {
  enum class Form : std::uint8_t { null, scalar, list, mapping };

  Form form = Form::null;
  bool quoted = false, anchored = false;
  bool touches_comma = false;  // only a comma parts it from the item before
  Location location;
  std::string_view text;
  std::span<const Node* const> items;  // of a mapping: key, value, key, value...

  bool is_null() const { return form == Form::null; }
  bool is_scalar() const { return form == Form::scalar; }
  bool is_list() const { return form == Form::list; }
  bool is_mapping() const { return form == Form::mapping; }

  std::size_t size() const { return is_mapping() ? items.size() / 2 : items.size(); }
  const Node& key(std::size_t i) const { return *items[2 * i]; }
  const Node& value(std::size_t i) const { return *items[2 * i + 1]; }

  /// A mapping's value for `name` in any letter case; null if it is absent or empty.
  const Node* find(std::string_view name) const;
  /// The place of the value at a dotted path, or of as much of the path as exists.
  Location locate(std::string_view path) const;

  /// As YAML 1.1 reads a plain scalar, with `1e-2` and `inf` as numbers too.
  std::optional<double> number() const;
  std::optional<bool> boolean() const;
  bool is_list_of_numbers() const;

  /// For messages: "a list", "'abc'" and so on.
  std::string description() const;
};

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
  /// Another document, some of whose nodes this one uses.
  std::shared_ptr<const Document> base;

 private:
  std::pmr::monotonic_buffer_resource memory_;
  std::set<std::string> sources_;  // of copied nodes
};

/// The items of a list; any other value as a list of one; nothing for null.
std::span<const Node* const> as_list(const Node* const& node);

}  // namespace paddock::core
