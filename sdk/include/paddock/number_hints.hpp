// Opt-in: advice about miswritten numbers, for plugins that read a world's tree themselves.
#pragma once

#include "paddock/tree.hpp"

namespace paddock {

/// Returns the end of a message such as "'kp' takes a number", which says why this value is none.
inline std::string why_not_a_number(const Node& value) {
  if (!value.is_scalar()) return {};
  std::string given = ", not " + quote(value.text);
  if (value.quoted && parse_number(value.text)) return given + "; remove the quotes";
  if (value.text.find(',') == std::string_view::npos) return given;
  return given + "; write a decimal point, or put a list in brackets";
}

/// What the writer of a list may have meant, if its commas look like decimal ones.
struct DecimalCommas {
  std::size_t count = 0;  ///< How many numbers were meant.
  std::string advice;     ///< A clause to add to a message. It shows the list with decimal points.
};

namespace detail {

inline bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

inline bool is_whole_number(std::string_view text) {
  return is_digits(text.substr(text.starts_with('-')));
}

}  // namespace detail

/// Finds lists such as `[1,5, 2,5]`, which YAML reads as four whole numbers. Commas look like
/// decimal ones if some have a digit on each side, and others have a space after them.
inline std::optional<DecimalCommas> find_decimal_commas(const Node& list) {
  if (!list.is_list() || std::ranges::none_of(list.items, &Node::touches_comma))
    return std::nullopt;
  std::vector<std::string> numbers;
  for (const Node* item : list.items) {
    if (!detail::is_whole_number(item->text)) return std::nullopt;
    if (!item->touches_comma) {
      numbers.emplace_back(item->text);
      continue;
    }
    if (numbers.empty() || !detail::is_whole_number(numbers.back()) ||
        !detail::is_digits(item->text))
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
  std::string shown;
  for (const std::string& number : numbers) shown += (shown.empty() ? "" : ", ") + number;
  return DecimalCommas{count, "if these are decimal commas, write decimal points: [" + shown + "]"};
}

}  // namespace paddock
