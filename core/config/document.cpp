#include "config/document.hpp"

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

std::optional<double> parse_integer(std::string_view digits, int base) {
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return static_cast<double>(value);
}

std::optional<double> parse_magnitude(std::string_view text) {
  if (text.empty() || text[0] == '-' || text[0] == '+') return std::nullopt;
  if (text.starts_with("0x")) return parse_integer(text.substr(2), 16);
  if (text.starts_with("0b")) return parse_integer(text.substr(2), 2);
  if (text[0] == '0' && text.find_first_not_of("01234567") == std::string_view::npos) {
    return parse_integer(text, 8);
  }
  if (equal_ignoring_case(text, ".inf") || equal_ignoring_case(text, ".nan")) text.remove_prefix(1);
  return parse_number(text);
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  if (!is_mapping()) return nullptr;
  for (std::size_t i = size(); i-- > 0;) {
    if (equal_ignoring_case(key(i).text, name)) return value(i).is_null() ? nullptr : &value(i);
  }
  return nullptr;
}

Location Node::locate(std::string_view path) const {
  const Node* node = this;
  for (const std::string_view step : split(path, '.')) {
    const Node* next = node->find(step);
    const std::optional<double> place = parse_integer(step, 10);
    if (node->is_list() && place && *place < static_cast<double>(node->size())) {
      next = node->items[static_cast<std::size_t>(*place)];
    }
    if (next == nullptr) break;
    node = next;
  }
  return node->location;
}

std::optional<double> Node::number() const {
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
  const std::optional<double> magnitude = parse_magnitude(digits);
  return magnitude && negative ? -*magnitude : magnitude;
}

std::optional<bool> Node::boolean() const {
  if (!is_scalar() || quoted) return std::nullopt;
  for (const std::string_view word : {"true", "yes", "on", "1"}) {
    if (equal_ignoring_case(text, word)) return true;
  }
  for (const std::string_view word : {"false", "no", "off", "0"}) {
    if (equal_ignoring_case(text, word)) return false;
  }
  return std::nullopt;
}

bool Node::is_list_of_numbers() const {
  return is_list() &&
         std::ranges::all_of(items, [](const Node* item) { return item->number().has_value(); });
}

std::string Node::description() const {
  switch (form) {
    case Form::null: return "nothing";
    case Form::list: return fmt::format("a list of {}", size());
    case Form::mapping: return "a mapping";
    case Form::scalar: break;
  }
  return (quoted ? "the text " : "") + shown(text);
}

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
  *std::ranges::copy(text, copy).out = '\0';
  return {copy, text.size()};
}

std::span<const Node* const> as_list(const Node* const& node) {
  if (node == nullptr || node->is_null()) return {};
  return node->is_list() ? node->items : std::span(&node, 1);
}

}  // namespace paddock::core
