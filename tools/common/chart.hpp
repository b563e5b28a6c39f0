// A figure for print, in panels that share an x axis and a legend.
#pragma once

#include <cmath>
#include <optional>
#include <paddock/basics.hpp>
#include <string>
#include <vector>

namespace paddock::tools {

struct Chart {
  /// A value or an interval that is not finite is left out.
  struct Point {
    double x, y, low = std::nan(""), high = std::nan("");
  };
  /// By rising x.
  using Series = std::vector<Point>;

  struct Panel {
    std::string y_label;
    std::vector<Series> series;  // one for each entry of the legend
  };

  /// As many as have a look of their own.
  static constexpr std::size_t most_series = 32;

  std::vector<Panel> panels;
  std::vector<std::string> legend;  // not shown if its only entry is empty
  std::string x_label;
  /// The names of x = 0, 1, 2 and so on. If there are none, x is a number and points are joined.
  std::vector<std::string> categories;
  bool is_over_time = false;   // its lines have no markers, and its panels lie one above another
  std::optional<Vec2> inches;  // by default, it fills one or both columns of a page
};

/// Throws unless a chart can be written to a file with this ending.
void check_chart_path(const std::string& path);
/// "WxH" in inches, or with "in", "cm" or "mm" after it. Empty text gives nothing.
std::optional<Vec2> parse_chart_size(std::string_view text, std::string_view option);
/// "goal_distance" as "Goal distance".
std::string as_words(std::string_view name);

/// The bytes of a PNG, SVG or PDF file, by the ending of `path`. The program gnuplot draws it.
std::string draw_chart(const Chart& chart, const std::string& path);

}  // namespace paddock::tools
