#include "model/merge.hpp"

#include <map>

#include "config/overrides.hpp"
#include "model/keys.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

bool is_any(std::string_view key, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return equal_ignoring_case(key, word); });
}

bool holds_plugins(std::string_view key) {
  return is_any(key, {"plugins", "sensors", "controllers", "renderers"});
}

bool is_disabled(const Node& item) {
  const Node* const enabled = item.find("enabled");
  return enabled != nullptr && enabled->boolean() == false;
}

class Merger {
 public:
  Merger(Document& document, Diagnostics& diagnostics)
      : document_(document), diagnostics_(diagnostics) {}

  const Node& merge_mappings(const Node& base, const Node& over, bool top = false) {
    std::vector<const Node*> items(base.items.begin(), base.items.end());
    std::map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < base.size(); ++i) places[lower_case(base.key(i).text)] = 2 * i + 1;
    for (std::size_t i = 0; i < over.size(); ++i) {
      const Node &key = over.key(i), &value = over.value(i);
      const auto place = places.find(lower_case(key.text));
      if (place == places.end()) {
        items.insert(items.end(), {&key, &value});
      } else if (!top || !value.is_null()) {  // files keep the headings of empty sections
        items[place->second] = &merge(key.text, *items[place->second], value);
      }
    }
    return document_.collection(Node::Form::mapping, items, over.location);
  }

 private:
  const Node& merge(std::string_view key, const Node& base, const Node& over) {
    if (base.is_null() || over.is_null()) return over;
    if (is_object_section(key) && base.is_mapping() && over.is_mapping() &&
        (label_of(base).empty() || label_of(over).empty() || label_of(base) == label_of(over))) {
      return merge_mappings(base, over);
    }
    if (is_object_section(key) || holds_plugins(key)) return merge_lists(key, base, over);
    if (!over.is_mapping()) return over;

    const Node& earlier =
        is_any(key, {"kinematics", "behavior", "group_behavior", "collision_mode"})
            ? as_mapping(base)
            : base;
    const Node *const old_name = earlier.find("name"), *const new_name = over.find("name");
    // One plugin's or shape's parameters mean nothing to another.
    const bool other_kind = !is_any(key, {"world"}) && old_name != nullptr && new_name != nullptr &&
                            !equal_ignoring_case(old_name->text, new_name->text);
    return earlier.is_mapping() && !other_kind ? merge_mappings(earlier, over) : over;
  }

  const Node& merge_lists(std::string_view key, const Node& base, const Node& over) {
    const Node *const base_list = &base, *const over_list = &over;
    const auto has_lists = [](const Node& list) {
      return list.is_list() && std::ranges::any_of(list.items, &Node::is_list);
    };
    if (as_list(over_list).empty() || has_lists(base) || has_lists(over)) return over;

    const auto label = [&](const Node& item) {
      return is_object_section(key) ? std::string(label_of(item)) : lower_case(label_of(item));
    };
    std::vector<const Node*> items(as_list(base_list).begin(), as_list(base_list).end());
    std::multimap<std::string, std::size_t> unmatched;
    for (std::size_t i = 0; i < items.size(); ++i) unmatched.emplace(label(*items[i]), i);
    for (const Node* item : as_list(over_list)) {
      const std::string name = label(*item);
      const auto match = unmatched.lower_bound(name);
      if (!name.empty() && match != unmatched.end() && match->first == name) {
        items[match->second] =
            &merge_mappings(as_mapping(*items[match->second]), as_mapping(*item));
        unmatched.erase(match);
        continue;
      }
      if (is_disabled(*item) && item->size() <= 2) {
        diagnostics_.warning(
            item->location,
            fmt::format("this disables nothing, as no extended file has {} under '{}'", shown(name),
                        key));
      }
      items.push_back(item);
    }
    return document_.collection(Node::Form::list, items, over.location);
  }

  /// `NAME` as `{name: NAME}`.
  const Node& as_mapping(const Node& node) {
    return node.is_scalar() ? mapping_with(document_, "name", node) : node;
  }

  Document& document_;
  Diagnostics& diagnostics_;
};

/// Gives null for an item that is disabled. What needs no change is not copied.
const Node* filter(Document& document, const Node& node, bool is_item, Diagnostics& diagnostics) {
  if (!node.is_list() && !node.is_mapping()) return &node;
  std::vector<const Node*> items;
  for (std::size_t i = 0; node.is_list() && i < node.size(); ++i) {
    if (const Node* const kept = filter(document, *node.items[i], is_item, diagnostics))
      items.push_back(kept);
    else document.disabled.emplace_back(node.location, node.items[i]);
  }
  for (std::size_t i = 0; node.is_mapping() && i < node.size(); ++i) {
    const Node &key = node.key(i), *value = &node.value(i);
    if (is_item && is_any(key.text, {"enabled"})) {
      if (is_disabled(node)) return nullptr;
      if (!value->is_null() && !value->boolean())
        diagnostics.error(value->location,
                          "'enabled' takes true or false, not " + describe(*value));
      continue;
    }
    if (is_object_section(key.text) || holds_plugins(key.text)) {
      value = filter(document, *value, true, diagnostics);
    } else if (!is_item && is_any(key.text, {"world"})) {
      value = filter(document, *value, false, diagnostics);
    }
    if (value != nullptr) items.insert(items.end(), {&key, value});
  }
  return std::ranges::equal(items, node.items)
             ? &node
             : &document.collection(node.form, items, node.location);
}

}  // namespace

const Node& merge_worlds(Document& document, const Node& base, const Node& over,
                         Diagnostics& diagnostics) {
  return Merger(document, diagnostics).merge_mappings(base, over, true);
}

const Node& drop_disabled(Document& document, const Node& root, Diagnostics& diagnostics) {
  return *filter(document, root, false, diagnostics);
}

}  // namespace paddock::core
