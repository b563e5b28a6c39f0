// Opt-in: text in a CSV file.
#pragma once

#include "paddock/text.hpp"

namespace paddock {

/// One cell that stays text. What a spreadsheet would take for a formula, a number, a date or a
/// truth value gets an apostrophe before it.
inline std::string csv_text(std::string_view text) {
  const std::string shown = printable(text), small = lower_case(shown);
  const std::size_t letters =
      std::min(small.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), small.size());
  const bool is_date =
      letters >= 3 && letters < small.size() && small[letters] != '_' &&
      std::string_view(
          " january february march april may june july august september october november december")
              .find(' ' + small.substr(0, letters)) != std::string_view::npos;
  const bool is_word = letters > 0 || small.empty() || small[0] == '_' ||
                       static_cast<unsigned char>(small[0]) >= 0x80;
  const bool is_quoted = shown.find_first_of("\",; ") != std::string::npos;
  std::string cell(is_quoted ? 1 : 0, '"');
  if (!is_word || is_date || small == "true" || small == "false") cell += '\'';
  for (const char letter : shown) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.append(is_quoted ? 1 : 0, '"');
}

}  // namespace paddock
