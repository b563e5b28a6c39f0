#include "config/overrides.hpp"

#include "base/limits.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

std::optional<std::size_t> parse_place(std::string_view step) {
  std::size_t place = 0;
  const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), place);
  if (error != std::errc() || end != step.data() + step.size()) return std::nullopt;
  return place;
}

std::size_t find_item(const Node& list, std::string_view step, Location location) {
  const std::optional<std::size_t> place = parse_place(step);
  if (place && *place < list.size()) return *place;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (label_of(*list.items[i]) == step) return i;
  }
  fail_at(location, fmt::format("{} is neither the number (from 0) nor the name of an item in {}; "
                                "to add an item, write += in place of =",
                                shown(step), describe(list)));
}

/// A single value counts as a list of one.
const Node& appended(Document& document, const Node* list, const Node& item) {
  std::vector<const Node*> items(as_list(list).begin(), as_list(list).end());
  items.push_back(&item);
  return document.collection(Node::Form::list, items, (list != nullptr ? *list : item).location);
}

enum class Change { replace, append };

const Node& assign(Document& document, const Node* node, std::span<const std::string_view> path,
                   const Node& value, Change change) {
  if (path.empty()) return change == Change::append ? appended(document, node, value) : value;
  const std::string_view step = path.front();
  const Location location = value.location;
  std::vector<const Node*> items;
  if (node != nullptr) items.assign(node->items.begin(), node->items.end());

  if (step == "*") {
    if (node == nullptr) fail_at(location, "the world has no items at this path");
    if (!node->is_list()) return assign(document, node, path.subspan(1), value, change);
    for (const Node*& item : items) item = &assign(document, item, path.subspan(1), value, change);
    return document.collection(Node::Form::list, items, node->location);
  }
  if (node != nullptr && node->is_list()) {
    const Node*& item = items[find_item(*node, step, location)];
    item = &assign(document, item, path.subspan(1), value, change);
    return document.collection(Node::Form::list, items, node->location);
  }
  if (const std::optional<std::size_t> place = parse_place(step)) {
    // A single entry may stand where a list of entries can.
    if (*place == 0 && node != nullptr && node->is_mapping())
      return assign(document, node, path.subspan(1), value, change);
    fail_at(location, fmt::format("the world has no item {} at this path", step));
  }
  if (node != nullptr && path.size() > 1 && node->find(step) == nullptr &&
      label_of(*node) == step) {
    return assign(document, node, path.subspan(1), value, change);  // a single entry, by its name
  }
  if (node == nullptr || !node->is_mapping()) {
    // A plugin that was given by its bare name gains a parameter.
    if (node != nullptr && node->is_scalar())
      items = {&document.scalar("name", node->location), node};
    node =
        &document.collection(Node::Form::mapping, items, items.empty() ? location : node->location);
  }
  return with_key(document, *node, document.scalar(step, location),
                  assign(document, node->find(step), path.subspan(1), value, change));
}

}  // namespace

std::string_view label_of(const Node& item) {
  for (const std::string_view key : {"id", "name", "type"}) {
    if (const Node* const label = item.find(key)) return label->text;
  }
  return item.text;
}

const Node& mapping_with(Document& document, std::string_view key, const Node& value) {
  const std::array items{&document.scalar(key, value.location), &value};
  return document.collection(Node::Form::mapping, items, value.location);
}

const Node& with_path(Document& document, const Node& root, std::string_view path,
                      const Node& value) {
  path = trim(path);
  const Change change = path.ends_with('+') ? Change::append : Change::replace;
  if (change == Change::append) path.remove_suffix(1);
  const std::vector<std::string_view> steps = split(trim(path), '.');
  if (steps.size() > limit::nesting || std::ranges::any_of(steps, &std::string_view::empty)) {
    fail_at(value.location, "write it as KEY=VALUE, with a key such as world.step_time");
  }
  return assign(document, &root, steps, value, change);
}

const Node& apply_override(Document& document, const Node& root, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string source = "--set " + shown(assignment);
  if (equals == std::string_view::npos)
    fail_at({source.c_str()}, "write it as KEY=VALUE, as in world.step_time=0.05");
  return with_path(document, root, assignment.substr(0, equals),
                   document.parse(assignment.substr(equals + 1), source, false));
}

}  // namespace paddock::core
