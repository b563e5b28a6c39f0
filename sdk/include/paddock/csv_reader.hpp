// Opt-in: reading comma-separated text as spreadsheets save it. Link with libcsv.
#pragma once

#include <csv.h>

#include "paddock/text.hpp"

namespace paddock {

/// One row of a CSV file, with the line on which it begins.
struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< The cells, without surrounding spaces.

  /// Returns whether the row begins with #, other than in a spreadsheet's error value such as #N/A.
  /// Skip such a row, unless its first column holds free text such as the order number #1001.
  bool is_commented_out() const;
};

/// The contents of a CSV file, from `read_csv`.
struct Csv {
  char separator = ',';      ///< A comma, a semicolon or a tab, as found in the first row.
  std::vector<CsvRow> rows;  ///< The rows, except blank rows and comments such as "# a note".
  char decimal_mark = 0;     ///< The point or the comma that the file's numbers use, or 0.

  /// Parses a cell as a number. If the separator is not a comma, a decimal comma is accepted. It
  /// throws for a number such as 1.200 in a file with decimal commas, which could mean two things.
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

/// Tells a comment from a row whose first cell begins with #. In such a row, that cell is one word
/// and others follow. A header's first cell may only be the # alone.
inline bool is_comment(std::string_view line, bool is_above_header) {
  const std::size_t cell_end = line.find_first_of(",;\t");
  const bool is_row = is_above_header ? cell_end == 1 : cell_end < line.find(' ');
  return line.starts_with('#') && !is_row;
}

/// Returns the point or the comma in a number, or 0 if the cell is not a number with one.
inline char mark_in(std::string cell) {
  const std::size_t at = cell.find_first_of(".,");
  if (at == std::string::npos) return 0;
  const char mark = cell[at];
  cell[at] = '.';
  return parse_number(cell) ? mark : '\0';
}

/// Returns whether a number's mark could separate thousands, as in 1.200.
inline bool may_be_thousands(std::string_view number) {
  constexpr std::size_t group = 3;
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t at = number.find_first_of(".,");
  return at >= 1 && at <= group && number.size() == at + 1 + group && number.front() != '0';
}

/// Returns the mark of the first number that can only be a decimal, or 0.
inline char find_decimal_mark(const std::vector<CsvRow>& rows) {
  for (const CsvRow& row : rows) {
    for (const std::string& cell : row.cells) {
      const char mark = mark_in(cell);
      if (mark != 0 && !may_be_thousands(cell)) return mark;
    }
  }
  return 0;
}

}  // namespace detail

inline bool CsvRow::is_commented_out() const {
  const std::string_view cell = cells.front();
  const bool is_too_wide = cell.size() > 2 && cell.find_first_not_of('#') == std::string_view::npos;
  const bool is_error =
      cell == "#N/A" || cell == "#NV" || cell.ends_with('!') || cell.ends_with('?');
  return cell.starts_with('#') && !is_too_wide && !is_error;
}

inline std::optional<double> Csv::number(std::string cell) const {
  constexpr std::string_view minus_sign = "\u2212";
  if (cell.starts_with(minus_sign)) cell.replace(0, minus_sign.size(), "-");
  if (separator == ',') return parse_number(cell);
  const char mark = detail::mark_in(cell);
  if (mark != 0 && decimal_mark != 0 && mark != decimal_mark && detail::may_be_thousands(cell)) {
    throw Error(quote(cell) + " may have a thousands separator, as other numbers have a decimal " +
                (decimal_mark == ',' ? "comma" : "point") + "; write it without one");
  }
  std::ranges::replace(cell, ',', '.');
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
      if (line.find('\0') != std::string_view::npos) {
        row_line_number = line_number;
        throw Error("this is not a text file; save it as CSV in UTF-8");
      }
      if (!is_within_row) {
        const bool is_excel_hint = csv.rows.empty() && line.starts_with("sep=");
        if (is_excel_hint || detail::is_comment(trim(line), csv.rows.empty())) continue;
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
  csv.decimal_mark = detail::find_decimal_mark(csv.rows);
  return csv;
}

}  // namespace paddock
