// Reading roqsim's entries, and writing Paddock's keys.
#pragma once

#include <fmt/format.h>

#include <paddock/tree.hpp>
#include <set>

namespace roqsim {

using namespace paddock;

using Items = std::vector<const Node*>;

/// An item of `plugins`. It remembers which keys it was asked for, so that the rest can be
/// reported.
class Entry {
 public:
  const Node* find(std::string_view key) const {
    asked.emplace(key);
    for (const Node* layer : layers) {
      if (const Node* const value = layer->find(key)) return value;
    }
    return nullptr;
  }
  std::string text(std::string_view key, std::string_view usual = {}) const {
    const Node* const value = find(key);
    return std::string(value != nullptr ? value->text : usual);
  }

  std::string_view type;
  Location location;
  Items layers;                 // mappings of keys; the world's goes before a manifest's
  const Node* label = nullptr;  // the `name` beside the type, which is for `disable`
  mutable std::set<std::string, std::less<>> asked;
};

/// From a list of `TYPE: {keys}`, each perhaps with a `name` beside it, or of just `TYPE`.
std::vector<Entry> read_entries(std::span<const Node* const> items, Messages& messages);
/// The entries of a manifest that has `plugins`.
std::vector<Entry> read_manifest(const Node& manifest, Messages& messages);

/// To YAML, `{width: 1,2}` is a width of 1 and a key 2. That is an error at any depth.
void refuse_split_numbers(const Node& node, Messages& messages);

/// Makes nodes that stand at `location`, so that a later error points at the line that caused it.
class Writer {
 public:
  explicit Writer(Translation& translation)
      : tree(translation.tree), messages(translation.messages) {}

  const Node& word(std::string_view text) { return tree.scalar(text, location); }
  const Node& name(std::string_view text) { return tree.scalar(text, location, true); }
  const Node& number(double value) { return word(fmt::format("{:.12g}", value + 0.0)); }
  const Node& numbers(std::span<const double> values);
  const Node& list(const Items& items) {
    return tree.collection(Node::Form::list, items, location);
  }
  const Node& mapping(const Items& items) {
    return tree.collection(Node::Form::mapping, items,
                           items.empty() ? location : items.front()->location);
  }
  /// The start of a plugin's mapping.
  Items plugin(std::string_view plugin_name) { return {&word("name"), &word(plugin_name)}; }

  void put(Items& items, std::string_view key, const Node& value);
  void copy(Items& items, std::string_view key, const Node* value) {
    if (value != nullptr) put(items, key, *value);
  }
  const Node& value_or(const Entry& entry, std::string_view key, std::string_view usual) {
    const Node* const value = entry.find(key);
    return value != nullptr ? *value : word(usual);
  }

  // For values that are worked with. Each reports a value that doesn't fit.

  double number_of(const Node* value, std::string_view key, double usual);
  double number_of(const Entry& entry, std::string_view key, double usual) {
    return number_of(entry.find(key), key, usual);
  }
  bool flag_of(const Entry& entry, std::string_view key, bool usual);
  /// One of the two words, whose case is ignored.
  std::string_view choice_of(const Entry& entry, std::string_view key, std::string_view usual,
                             std::string_view other);
  /// Empty if there is no value.
  std::vector<double> numbers_of(const Node* value, std::string_view key, std::size_t least,
                                 std::size_t most);
  /// Of two or three numbers; what is missing is 0.
  std::array<double, 3> triple_of(const Node* value, std::string_view key);
  /// Gives whether it is there.
  bool require(const Entry& entry, std::string_view key);
  /// Warns of a list such as `[2,5, 2]`, if it would have at least `least` numbers as `[2.5, 2]`.
  void report_decimal_commas(const Node& given, std::string_view key, std::size_t least);

  /// Warns of each key that the world gives, and that the entry was not asked for.
  void report_unread(const Entry& entry);
  /// A manifest is seldom the user's own, so of its keys only those that look misspelt are
  /// reported.
  void report_misspelt(const Entry& entry);

  TreeBuilder& tree;
  Messages& messages;
  Location location;
};

}  // namespace roqsim
