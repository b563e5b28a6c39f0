// Opt-in: a world file as a tree, and `translator` plugins, which rewrite it before it is checked.
//
//   void translate(Translation&)    turns other spellings or formats into today's keys
//   void read_color(ColorName&)     says what colour a word stands for
//
// Every translator that is installed sees every world, in the order of their names. The world's
// physics comes last if it has a `translate` hook, and may add what it learns from model files.
#pragma once

#include "paddock/plugin.hpp"
#include "paddock/text.hpp"

namespace paddock {

/// A place in a world file. Lines and columns count from 1. Line 0 marks text from the command line
/// or from a request.
struct Location {
  const char* source = "";
  std::uint32_t line = 0, column = 0;
};

/// A node of a YAML tree. Nodes never change, so a YAML alias shares the node of its anchor.
struct Node {
  enum class Form : std::uint8_t { null, scalar, list, mapping };

  Form form = Form::null;
  bool quoted = false, anchored = false;
  bool touches_comma = false;  ///< True if only a comma separates it from the previous item.
  Location location;
  std::string_view text;
  std::span<const Node* const> items;  ///< The items. In a mapping, keys and values alternate.

  bool is_null() const { return form == Form::null; }
  bool is_scalar() const { return form == Form::scalar; }
  bool is_list() const { return form == Form::list; }
  bool is_mapping() const { return form == Form::mapping; }

  std::size_t size() const { return is_mapping() ? items.size() / 2 : items.size(); }
  const Node& key(std::size_t i) const { return *items[2 * i]; }
  const Node& value(std::size_t i) const { return *items[2 * i + 1]; }

  /// Returns a mapping's value for `name`, ignoring case, or null if it is absent or empty.
  const Node* find(std::string_view name) const;
  /// Returns the location of the value at a dotted path, or of as much of the path as exists.
  Location locate(std::string_view path) const;

  /// Reads a plain scalar as a number by the rules of YAML 1.1. `1e-2` and `inf` are numbers too.
  std::optional<double> number() const;
  std::optional<bool> boolean() const;
  bool is_list_of_numbers() const;
};

/// Returns the node behind a `Setting`, or null if the setting is empty.
inline const Node* node_of(Setting setting) { return static_cast<const Node*>(setting.node); }

/// Returns the items of a list. Any other value gives a list of one, and null gives an empty list.
inline std::span<const Node* const> as_list(const Node* const& node) {
  if (node == nullptr || node->is_null()) return {};
  return node->is_list() ? node->items : std::span(&node, 1);
}

/// Makes nodes, which last as long as the world. A changed copy of a tree shares its unchanged
/// nodes.
class TreeBuilder {
 public:
  /// Copies the node with its text and its list of items.
  virtual const Node& add(const Node& node) noexcept = 0;

  const Node& scalar(std::string_view text, Location location, bool quoted = false) {
    return add({.form = Node::Form::scalar, .quoted = quoted, .location = location, .text = text});
  }
  const Node& collection(Node::Form form, std::span<const Node* const> items, Location location) {
    return add({.form = form, .location = location, .items = items});
  }

 protected:
  ~TreeBuilder() = default;
};

/// Returns a copy of a mapping without `key`. `Builder` is a `TreeBuilder` or a similar type.
template <class Builder>
const Node& without_key(Builder& tree, const Node& mapping, std::string_view key) {
  std::vector<const Node*> items;
  for (std::size_t i = 0; i < mapping.size(); ++i) {
    if (!equal_ignoring_case(mapping.key(i).text, key))
      items.insert(items.end(), {&mapping.key(i), &mapping.value(i)});
  }
  return tree.collection(Node::Form::mapping, items, mapping.location);
}

/// Returns a copy of a mapping with `key` set. An existing key keeps its place, and a new key goes
/// last.
template <class Builder>
const Node& with_key(Builder& tree, const Node& mapping, const Node& key, const Node& value) {
  std::vector<const Node*> items(mapping.items.begin(), mapping.items.end());
  std::size_t place = items.size();
  for (std::size_t i = 0; i < items.size(); i += 2) {
    if (equal_ignoring_case(items[i]->text, key.text)) place = i;
  }
  items.resize(std::max(items.size(), place + 2));
  items[place] = &key;
  items[place + 1] = &value;
  return tree.collection(Node::Form::mapping, items, mapping.location);
}

/// Lets a plugin show messages about a place in the world file.
class Messages {
 public:
  /// Reports an error, which makes the load fail.
  virtual void error(Location location, std::string_view message) noexcept = 0;
  /// Reports a probable mistake. With `--strict`, it is an error.
  virtual void warning(Location location, std::string_view message) noexcept = 0;
  /// Reports something worth knowing, such as an old spelling.
  virtual void notice(Location location, std::string_view message) noexcept = 0;

 protected:
  ~Messages() = default;
};

/// Lets a `translate` hook read keys, other files and other parts of the world.
class TreeReader {
 public:
  /// Fills `keys` from a mapping, and ignores unknown keys. If a value is invalid, it returns false
  /// without a message, because the engine's later check reports the error.
  template <class T>
  bool read(const Node& mapping, T& keys) {
    return read(mapping, T::params, &keys);
  }
  /// Parses a YAML file, which becomes an input of the world. On failure, it reports an error and
  /// returns null.
  virtual const Node* parse_file(std::string_view path) noexcept = 0;
  /// Returns the section `world`, even while another part is being translated.
  virtual const Node& world() noexcept = 0;
  /// Visits the items that `enabled: false` has taken out of a list.
  virtual void disabled(const Node& list, FunctionRef<void(const Node&)> visit) noexcept = 0;

 protected:
  ~TreeReader() = default;
  virtual bool read(const Node& mapping, std::span<const Param>, void* keys) noexcept = 0;
};

/// The argument of the `translate` hook, which may replace `root`. The hook may later be given its
/// own output again.
struct Translation {
  Section section;  ///< It is `file` for a world or a spawn, and `object` for one object's keys.
  const Node* root;
  TreeBuilder& tree;
  Messages& messages;
  /// Returns the real name of the plugin with this name or alias, or an empty string.
  FunctionRef<std::string_view(Kind, std::string_view)> find_plugin;
  TreeReader& reader;
};

/// The argument of the `read_color` hook. The engine itself reads a colour only as a list of
/// numbers.
struct ColorName {
  const Node& node;
  std::optional<Color> color;  ///< Set this if the node's text is a colour.
  /// Otherwise, set this to a similar colour name to suggest. The string must outlive the call.
  std::string_view nearest_name;
};

namespace detail {

inline std::optional<double> parse_integer(std::string_view digits, int base) {
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return static_cast<double>(value);
}

inline std::optional<double> parse_magnitude(std::string_view text) {
  if (text.empty() || text[0] == '-' || text[0] == '+') return std::nullopt;
  if (text.starts_with("0x")) return parse_integer(text.substr(2), 16);
  if (text.starts_with("0b")) return parse_integer(text.substr(2), 2);
  if (text[0] == '0' && text.find_first_not_of("01234567") == std::string_view::npos) {
    return parse_integer(text, 8);
  }
  if (equal_ignoring_case(text, ".inf") || equal_ignoring_case(text, ".nan")) text.remove_prefix(1);
  return parse_number(text);
}

}  // namespace detail

inline const Node* Node::find(std::string_view name) const {
  if (!is_mapping()) return nullptr;
  // Of two equal keys, the last counts.
  for (std::size_t end = size(); end > 0; --end) {
    const std::size_t i = end - 1;
    if (equal_ignoring_case(key(i).text, name)) return value(i).is_null() ? nullptr : &value(i);
  }
  return nullptr;
}

inline Location Node::locate(std::string_view path) const {
  const Node* node = this;
  for (const std::string_view step : split(path, '.')) {
    const Node* next = node->find(step);
    const std::optional<double> place = detail::parse_integer(step, 10);
    if (node->is_list() && place && *place < static_cast<double>(node->size())) {
      next = node->items[static_cast<std::size_t>(*place)];
    }
    if (next == nullptr) break;
    node = next;
  }
  return node->location;
}

inline std::optional<double> Node::number() const {
  if (!is_scalar() || quoted || text.empty() || text[0] == '_') return std::nullopt;
  std::string_view digits = text;
  std::string joined;
  if (digits.find('_') != std::string_view::npos) {
    joined = digits;
    std::erase(joined, '_');
    digits = joined;
  }
  const bool negative = digits[0] == '-';
  if (negative || digits[0] == '+') digits.remove_prefix(1);
  const std::optional<double> magnitude = detail::parse_magnitude(digits);
  return magnitude && negative ? -*magnitude : magnitude;
}

inline std::optional<bool> Node::boolean() const {
  if (!is_scalar() || quoted) return std::nullopt;
  for (const std::string_view word : {"true", "yes", "on", "1"}) {
    if (equal_ignoring_case(text, word)) return true;
  }
  for (const std::string_view word : {"false", "no", "off", "0"}) {
    if (equal_ignoring_case(text, word)) return false;
  }
  return std::nullopt;
}

inline bool Node::is_list_of_numbers() const {
  return is_list() &&
         std::ranges::all_of(items, [](const Node* item) { return item->number().has_value(); });
}

}  // namespace paddock
