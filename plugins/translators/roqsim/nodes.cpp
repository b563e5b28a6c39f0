#include "nodes.hpp"

namespace roqsim {

std::vector<Entry> read_entries(std::span<const Node* const> items, Messages& messages) {
  std::vector<Entry> entries;
  for (const Node* item : items) {
    if (item->is_scalar()) entries.push_back({item->text, item->location});
    else if (!item->is_mapping())
      messages.error(
          item->location,
          "in roqsim's format, each item of 'plugins' must be written as 'TYPE: {keys}'");
    for (std::size_t k = 0; item->is_mapping() && k < item->size(); ++k) {
      const Node &type = item->key(k), &keys = item->value(k);
      if (type.text == "name") continue;
      if (keys.is_mapping() || keys.is_null())
        entries.push_back({type.text, item->location, {&keys}});
      else messages.error(keys.location, "the keys of " + quote(type.text) + " must be a mapping");
    }
  }
  return entries;
}

const Node& Writer::numbers(std::span<const double> values) {
  Items items;
  for (const double value : values) items.push_back(&number(value));
  return list(items);
}

void Writer::put(Items& items, std::string_view key, const Node& value) {
  const Node& changed = with_key(tree, mapping(items), tree.scalar(key, value.location), value);
  items.assign(changed.items.begin(), changed.items.end());
}

double Writer::number_of(const Node* value, std::string_view key, double usual) {
  if (value == nullptr) return usual;
  if (const std::optional<double> read = value->number(); read && std::isfinite(*read))
    return *read;
  messages.error(value->location, fmt::format("'{}' takes a number", key));
  return usual;
}

bool Writer::flag_of(const Entry& entry, std::string_view key, bool usual) {
  const Node* const value = entry.find(key);
  if (value != nullptr && !value->boolean())
    messages.error(value->location, fmt::format("'{}' takes true or false", key));
  return value != nullptr ? value->boolean().value_or(usual) : usual;
}

std::vector<double> Writer::numbers_of(const Node* value, std::string_view key, std::size_t least,
                                       std::size_t most) {
  std::vector<double> read;
  if (value == nullptr) return read;
  if (value->is_list_of_numbers() && value->size() >= least && value->size() <= most) {
    for (const Node* item : value->items) read.push_back(number_of(item, key, 0));
    return read;
  }
  messages.error(
      value->location,
      fmt::format("'{}' takes a list of {} numbers", key,
                  least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
  read.resize(least);
  return read;
}

std::array<double, 3> Writer::triple_of(const Node* value, std::string_view key) {
  std::array<double, 3> triple{};
  std::ranges::copy(numbers_of(value, key, 2, 3), triple.begin());
  return triple;
}

bool Writer::require(const Entry& entry, std::string_view key) {
  if (entry.find(key) != nullptr) return true;
  messages.error(entry.location, fmt::format("{} needs '{}'", quote(entry.type), key));
  return false;
}

}  // namespace roqsim
