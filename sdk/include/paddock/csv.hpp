// Opt-in: text in a CSV file.
#pragma once

#include "paddock/text.hpp"

namespace paddock {

/// One cell that holds `text` letter for letter, so that it joins with the same name elsewhere.
/// Only what a spreadsheet would run as a formula gets an apostrophe before it.
inline std::string csv_text(std::string_view text) {
  // Apostrophes are looked past, so that the names =x and '=x stay apart.
  const std::size_t first = text.find_first_not_of("' \t\r\n");
  const bool has_sign = first != std::string_view::npos &&
                        std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  const bool is_formula = has_sign && !std::isfinite(parse_number(text).value_or(infinity));
  const bool is_quoted = text.find_first_of("\",; \t\r\n") != std::string_view::npos;

  std::string cell = is_quoted ? "\"" : "";
  if (is_formula) cell += '\'';
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  if (is_quoted) cell += '"';
  return cell;
}

}  // namespace paddock
