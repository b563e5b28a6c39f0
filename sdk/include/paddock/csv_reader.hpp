// Opt-in: reading comma-separated text as spreadsheets save it. Link with libcsv.
#pragma once

#include <csv.h>

#include "paddock/text.hpp"

namespace paddock {

/// One row of a CSV file, with the line on which it begins.
struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< The cells, without surrounding spaces.
};

/// The contents of a CSV file, from `read_csv`.
struct Csv {
  char separator = ',';      ///< A comma, a semicolon or a tab, as found in the first row.
  std::vector<CsvRow> rows;  ///< The rows, except blank rows and comments that begin with #.

  /// Parses a cell as a number. If the separator is not a comma, a decimal comma is accepted.
  std::optional<double> number(std::string cell) const;
};

namespace detail {

/// Feeds libcsv one line at a time, so that each row's line number is known. Parsing is strict,
/// because libcsv would otherwise read the rows after a misplaced quote as part of one cell.
class RowParser {
 public:
  RowParser() { csv_init(&parser_, strict); }
  ~RowParser() { csv_free(&parser_); }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;

  /// Returns the row that this line completes, or nothing if the line ends inside a quoted cell.
  std::optional<std::vector<std::string>> read_line(std::string_view line, char separator) {
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    has_row_ended_ = false;
    line.remove_prefix(parse(line));
    while (!line.empty()) {
      if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
      if (parser_.quoted != 0)
        throw Error(R"(text follows a closing quote; write "" for a quote within a quoted cell)");
      // A quote within an unquoted cell, as in 5" wheel, is just a character.
      csv_set_opts(&parser_, lenient);
      line.remove_prefix(parse(line.substr(0, 1)));
      csv_set_opts(&parser_, strict);
      line.remove_prefix(parse(line));
    }
    parse("\n");
    if (!has_row_ended_) return std::nullopt;
    return std::exchange(cells_, {});
  }

 private:
  static constexpr unsigned char lenient = CSV_REPALL_NL;  // an empty line ends a row too
  static constexpr unsigned char strict = lenient | CSV_STRICT;

  /// Returns the number of bytes that the parser accepted.
  std::size_t parse(std::string_view text) {
    const auto end_cell = [](void* bytes, std::size_t size, void* self) {
      const std::string_view cell(static_cast<const char*>(bytes), size);
      static_cast<RowParser*>(self)->cells_.emplace_back(trim(cell));
    };
    const auto end_row = [](int, void* self) {
      static_cast<RowParser*>(self)->has_row_ended_ = true;
    };
    return csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this);
  }

  csv_parser parser_{};
  std::vector<std::string> cells_;
  bool has_row_ended_ = false;
};

/// Tells a comment from a row that begins with a spreadsheet's error value, such as #N/A.
inline bool is_comment(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t"));
  const bool is_one_word = cell.find(' ') == std::string_view::npos;
  const bool is_error =
      cell == "#N/A" || (is_one_word && (cell.ends_with('!') || cell.ends_with('?')));
  return line.starts_with('#') && !is_error;
}

}  // namespace detail

inline std::optional<double> Csv::number(std::string cell) const {
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  constexpr std::string_view minus_sign = "\u2212";
  if (cell.starts_with(minus_sign)) cell.replace(0, minus_sign.size(), "-");
  return parse_number(cell);
}

/// Reads a CSV file. On failure, it throws an error that names the file and the line.
inline Csv read_csv(const std::string& path) {
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  const std::string text = decode_text(read_file(path, most_bytes));
  Csv csv;
  detail::RowParser parser;
  std::size_t line_number = 0, row_line_number = 0;
  bool is_within_row = false;
  try {
    for (const std::string_view line : split(text, '\n')) {
      ++line_number;
      if (!is_within_row) {
        const bool is_excel_hint = csv.rows.empty() && line.starts_with("sep=");
        if (is_excel_hint || detail::is_comment(trim(line))) continue;
        row_line_number = line_number;
        const std::size_t first = line.find_first_of(",;\t");
        if (csv.rows.empty() && first != std::string_view::npos) csv.separator = line[first];
      }
      std::optional<std::vector<std::string>> cells = parser.read_line(line, csv.separator);
      is_within_row = !cells;
      if (cells && !std::ranges::all_of(*cells, &std::string::empty))
        csv.rows.push_back({row_line_number, std::move(*cells)});
    }
    if (is_within_row) throw Error("this quote is never closed");
  } catch (const Error& error) {
    throw Error(path + ':' + std::to_string(row_line_number) + ": error: " + error.what());
  }
  return csv;
}

}  // namespace paddock
