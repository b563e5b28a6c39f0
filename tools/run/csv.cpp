#include "run/csv.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

namespace paddock::tools {
namespace {

/// Nothing if a quote is left open.
std::optional<std::vector<std::string>> split_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quoted && line.substr(i, 2) == "\"\"") cells.back() += line[i++];
    else if (line[i] == '"' && (quoted || trim(cells.back()).empty())) quoted = !quoted;
    else if (line[i] == separator && !quoted) cells.emplace_back();
    else cells.back() += line[i];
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
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trim(line).starts_with('#') || (csv.rows.empty() && line.starts_with("sep="))) continue;
    if (const std::size_t first = line.find_first_of(",;\t");
        csv.rows.empty() && first != std::string_view::npos) {
      csv.separator = line[first];
    }
    std::optional<std::vector<std::string>> cells = split_cells(line, csv.separator);
    if (!cells) throw Error(fmt::format("{}:{}: error: this quote is never closed", path, number));
    if (!std::ranges::all_of(*cells, &std::string::empty))
      csv.rows.push_back({number, std::move(*cells)});
  }
  return csv;
}

}  // namespace paddock::tools
