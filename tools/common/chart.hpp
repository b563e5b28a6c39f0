// A figure of means with intervals, in panels that share an x axis and a legend.
#pragma once

#include <string>
#include <vector>

namespace paddock::tools {

struct Chart {
  /// A mean or an interval that is not finite is left out.
  struct Point {
    double x, mean, low, high;
  };
  /// By rising x.
  using Series = std::vector<Point>;

  struct Panel {
    std::string title;
    std::vector<Series> series;  // one for each entry of the legend
  };

  /// As many as have a look of their own.
  static constexpr std::size_t most_series = 32;

  std::vector<Panel> panels;
  std::vector<std::string> legend;  // not shown if its only entry is empty
  std::string x_label, caption;
  /// The names of x = 0, 1, 2 and so on. If there are none, x is a number and points are joined.
  std::vector<std::string> categories;
};

/// The bytes of a PNG, SVG or PDF file, by the ending of `path`. The program gnuplot draws it.
std::string draw_chart(const Chart& chart, const std::string& path);

}  // namespace paddock::tools
