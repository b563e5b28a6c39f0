#include "config/document.hpp"

namespace paddock::core {

const Node& Document::scalar(std::string_view text, Location location, bool quoted) {
  return add(
      {.form = Node::Form::scalar, .quoted = quoted, .location = location, .text = keep(text)});
}

const Node& Document::collection(Node::Form form, std::span<const Node* const> items,
                                 Location location) {
  const Node** copy = std::pmr::polymorphic_allocator<const Node*>(&memory_).allocate(items.size());
  std::ranges::copy(items, copy);
  return add({.form = form, .location = location, .items = {copy, items.size()}});
}

const Node& Document::add(const Node& node) {
  return *std::pmr::polymorphic_allocator<>(&memory_).new_object<Node>(node);
}

const Node& Document::copy(const Node& node, const Document& owner) {
  Location location = node.location;
  location.source = sources_.emplace(location.source).first->c_str();
  if (const auto file = owner.files.find(&node); file != owner.files.end())
    return scalar(file->second, location, true);
  if (node.is_scalar()) return scalar(node.text, location, node.quoted);
  std::vector<const Node*> items;
  for (const Node* item : node.items) items.push_back(&copy(*item, owner));
  return collection(node.form, items, location);
}

std::string_view Document::keep(std::string_view text) {
  char* copy = static_cast<char*>(memory_.allocate(text.size() + 1, 1));
  std::ranges::copy(text, copy);
  copy[text.size()] = '\0';
  return {copy, text.size()};
}

}  // namespace paddock::core
