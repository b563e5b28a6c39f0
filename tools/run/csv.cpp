#include "run/csv.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

namespace paddock::tools {
namespace {

/// Takes one row from the front of `text`; a quoted cell may hold line breaks. Gives nothing if a
/// quote is left open.
std::optional<std::vector<std::string>> take_row(std::string_view& text, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  while (!text.empty() && (quoted || text[0] != '\n')) {
    const bool is_doubled_quote = quoted && text.starts_with("\"\"");
    if (is_doubled_quote) cells.back() += '"';
    else if (text[0] == '"' && (quoted || trim(cells.back()).empty())) quoted = !quoted;
    else if (text[0] == separator && !quoted) cells.emplace_back();
    else cells.back() += text[0];
    text.remove_prefix(is_doubled_quote ? 2 : 1);
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return quoted ? std::nullopt : std::optional(cells);
}

}  // namespace

std::optional<double> Csv::number(std::string cell) const {
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  if (constexpr std::string_view minus = "\u2212"; cell.starts_with(minus))
    cell.replace(0, minus.size(), "-");
  return parse_number(cell);
}

Csv read_csv(const std::string& path) {
  const std::string text = decode_text(read_file(path, std::size_t{256} << 20));
  Csv csv;
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty();) {
    const std::string_view start = rest, line = rest.substr(0, rest.find('\n'));
    if (trim(line).starts_with('#') || (csv.rows.empty() && line.starts_with("sep="))) {
      rest.remove_prefix(line.size());
    } else {
      const std::size_t first = line.find_first_of(",;\t");
      if (csv.rows.empty() && first != std::string_view::npos) csv.separator = line[first];
      std::optional<std::vector<std::string>> cells = take_row(rest, csv.separator);
      if (!cells)
        throw Error(fmt::format("{}:{}: error: this quote is never closed", path, number));
      if (!std::ranges::all_of(*cells, &std::string::empty))
        csv.rows.push_back({number, std::move(*cells)});
    }
    if (!rest.empty()) rest.remove_prefix(1);
    const std::string_view taken = start.substr(0, start.size() - rest.size());
    number += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
  }
  return csv;
}

}  // namespace paddock::tools
