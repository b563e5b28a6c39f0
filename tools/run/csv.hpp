// Comma-separated text as spreadsheets save it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace paddock::tools {

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  // trimmed
};

struct Csv {
  char separator = ',';      // or a semicolon or a tab, whichever the first row has
  std::vector<CsvRow> rows;  // without blank rows and lines that begin with #

  /// Where commas don't part the cells, one may stand for the decimal point.
  std::optional<double> number(std::string cell) const;
};

Csv read_csv(const std::string& path);

}  // namespace paddock::tools
