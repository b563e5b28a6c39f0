#include "config/decimal_commas.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace paddock::core {
namespace {

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_whole_number(std::string_view text) {
  return is_digits(text.substr(text.starts_with('-')));
}

}  // namespace

std::optional<DecimalCommas> find_decimal_commas(const Node& list) {
  if (!list.is_list() || std::ranges::none_of(list.items, &Node::touches_comma))
    return std::nullopt;
  std::vector<std::string> numbers;
  for (const Node* item : list.items) {
    if (!is_whole_number(item->text)) return std::nullopt;
    if (!item->touches_comma) {
      numbers.emplace_back(item->text);
      continue;
    }
    if (numbers.empty() || !is_whole_number(numbers.back()) || !is_digits(item->text))
      return std::nullopt;
    numbers.back().append(".").append(item->text);
  }
  if (numbers.size() < 2) return std::nullopt;
  constexpr std::size_t most_shown = 8;
  const std::size_t count = numbers.size();
  if (count > most_shown) {
    numbers.resize(most_shown);
    numbers.back() = "...";
  }
  return DecimalCommas{count, fmt::format("if these are decimal commas, write decimal points: [{}]",
                                          fmt::join(numbers, ", "))};
}

}  // namespace paddock::core
