// Opt-in: escaping text for a cell of a CSV file.
#pragma once

#include "paddock/text.hpp"

namespace paddock {

/// Returns a cell that holds `text` exactly, so that it matches the same name in other files. Text
/// that a spreadsheet would run as a formula is the exception: it gets a leading apostrophe.
inline std::string csv_text(std::string_view text) {
  // Leading apostrophes are skipped, so that the names =x and '=x give different cells.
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
