// Writes a chart as a gnuplot script.
#include "common/chart.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <paddock/text.hpp>

#include "common/gnuplot.hpp"

namespace paddock::tools {
namespace {

// Sizes are in pixels of a PNG. A PDF has the same layout, in inches.
constexpr double pixels_per_inch = 100;
constexpr Vec2 panel_size{420, 310};
constexpr double plot_width = 340;  // about what a panel's margins leave
constexpr double legend_indent = 50, legend_line_height = 22, legend_sample_width = 60;
constexpr double letter_width = 8.4;  // on average, with room to spare
constexpr std::size_t most_columns = 3, most_category_labels = 20;

// Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr std::array colors{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                            "#E69F00", "#56B4E9", "#000000", "#999999"};
// gnuplot's filled circle, square, triangle and diamond, which tell series apart in grey print.
constexpr std::array point_types{7, 5, 9, 13};
constexpr std::size_t dash_types = 4;
static_assert(Chart::most_series <= colors.size() * dash_types);

bool can_plot(double value) {
  constexpr double largest = 1e300;  // beyond it, the width of a range could overflow
  return std::abs(value) < largest;
}

/// The values along an axis.
struct Range {
  double low = infinity, high = -infinity;

  void cover(double value) {
    if (!can_plot(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }

  /// With room at the ends. gnuplot refuses a range that has no width.
  Range padded() const {
    constexpr double padding = 0.06;        // of the width
    constexpr double flat_padding = 0.1;    // of the value, or of 1 if that is more
    constexpr double least_width = 1e-100;  // ticks can't be found on less
    constexpr double least_width_share =
        1e-5;  // of the value; ticks' labels would be alike on less
    if (low > high) return {-flat_padding, flat_padding};
    const double magnitude = std::max(std::abs(low), std::abs(high));
    const bool is_flat = high - low <= least_width_share * magnitude + least_width;
    const double room = is_flat ? flat_padding * std::max(magnitude, 1.0) : padding * (high - low);
    return {low - room, high + room};
  }

  /// A round step that gives few enough ticks for long numbers to fit side by side.
  double tick_step() const {
    constexpr double most_ticks = 6;
    const double least = (high - low) / most_ticks;
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
      if (factor * power >= least) return factor * power;
    }
    return 10 * power;
  }
};

/// Cuts `text`, with an ellipsis, to about this width.
std::string shortened(std::string_view text, double width) {
  const auto letters = static_cast<std::size_t>(std::max(width / letter_width, 2.0));
  const std::string whole = printable(text);
  const bool fits = fmt::format("{:.{}}", whole, letters) == whole;
  return fits ? whole : fmt::format("{:.{}}…", whole, letters - 1);
}

/// gnuplot's SVG passes on "&#x" and "]]>" as they are, and either would break the file.
std::string escaped_for_svg(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '&' || letter == '>')
      escaped += fmt::format("&#x{:x};", static_cast<int>(letter));
    else escaped += letter;
  }
  return escaped;
}

class ScriptWriter {
 public:
  ScriptWriter(const Chart& chart, const std::string& path)
      : chart_(chart), ending_(lower_case(std::filesystem::path(path).extension().string())) {
    const std::size_t panels = chart.panels.size();
    columns_ = panels == most_columns + 1 ? 2 : std::min(panels, most_columns);  // none left alone
    const std::size_t rows = (panels + columns_ - 1) / columns_;
    const std::size_t footer_lines = (has_legend() ? chart.legend.size() : 0) + 1;
    footer_height_ = legend_line_height * static_cast<double>(footer_lines);
    size_ = {panel_size.x * static_cast<double>(columns_),
             panel_size.y * static_cast<double>(rows) + footer_height_};
  }

  std::string write() {
    add_terminal();
    add_styles();
    add_x_axis();
    add("set multiplot");
    for (std::size_t k = 0; k < chart_.panels.size(); ++k) add_panel(k);
    add_footer();
    add("unset multiplot");
    return script_;
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> line, Values&&... values) {
    script_ += fmt::format(line, std::forward<Values>(values)...) + '\n';
  }

  /// All text that comes from the chart goes through this.
  std::string text(std::string_view words, double width) const {
    const std::string shown = shortened(words, width);
    return gnuplot_string(ending_ == ".svg" ? escaped_for_svg(shown) : shown);
  }

  bool has_legend() const { return chart_.legend != std::vector<std::string>{""}; }
  bool joins_points() const { return chart_.categories.empty(); }

  void add_terminal() {
    // Without noenhanced, _ and ^ would be markup. The scales make text and lines alike in all
    // three.
    constexpr std::string_view options = "noenhanced background 'white' font 'DejaVu Sans,10'";
    add("set encoding utf8");
    if (ending_ == ".png") {
      add("set terminal pngcairo size {},{} {}", size_.x, size_.y, options);
    } else if (ending_ == ".svg") {
      add("set terminal svg size {},{} {} fontscale 1.33", size_.x, size_.y, options);
    } else if (ending_ == ".pdf") {
      add("set terminal pdfcairo size {}in,{}in {} fontscale 0.72 pointscale 0.72 linewidth 1.44",
          size_.x / pixels_per_inch, size_.y / pixels_per_inch, options);
    } else {
      throw Error("--plot: error: a plot is written as .png, .svg or .pdf");
    }
  }

  void add_styles() {
    add("set border 1 + 2 linecolor rgb '#57606A'  # the bottom and the left");
    add("set tics nomirror out textcolor rgb 'black'");
    add("set format '%.7g'");
    add("set grid ytics linetype 1 linecolor rgb '#E1E4E8'");
    add("unset key");
    for (std::size_t k = 0; k < chart_.legend.size(); ++k) {
      add("set style line {} linecolor rgb '{}' linewidth 2 dashtype {} pointtype {}", k + 1,
          colors[k % colors.size()], k / colors.size() + 1, point_types[k % point_types.size()]);
    }
  }

  void add_x_axis() {
    add("set xlabel {}", text(chart_.x_label, plot_width));
    if (joins_points()) {
      for (const Chart::Series& series : chart_.panels[0].series) {
        for (const Chart::Point& point : series) x_range_.cover(point.x);
      }
      x_range_ = x_range_.padded();
      add("set xtics {:e}", x_range_.tick_step());
    } else {
      x_range_ = {-0.5, static_cast<double>(chart_.categories.size()) - 0.5};
      add_categories();
    }
    add("set xrange [{:.17e}:{:.17e}]", x_range_.low, x_range_.high);
  }

  /// As labels, for gnuplot takes the text of a tick for a format.
  void add_categories() {
    const std::size_t count = chart_.categories.size();
    const std::size_t stride = (count + most_category_labels - 1) / most_category_labels;
    const double width = plot_width * static_cast<double>(stride) / static_cast<double>(count);
    add("set xtics {} format ' '", stride);
    for (std::size_t x = 0; x < count; x += stride) {
      add("set label {} at first {}, graph 0 center offset 0, -1.2",
          text(chart_.categories[x], width), x);
    }
  }

  /// Series lie a little apart, so that their intervals don't hide each other.
  double x_offset(std::size_t series) const {
    constexpr double spread_of_lines = 8, spread_of_categories = 40;  // pixels
    const double spread = joins_points() ? spread_of_lines : spread_of_categories;
    const double share =
        (static_cast<double>(series) + 0.5) / static_cast<double>(chart_.legend.size());
    return (share - 0.5) * spread / plot_width * (x_range_.high - x_range_.low);
  }

  std::string mean_style(std::size_t series) const {
    return fmt::format("with {} linestyle {}", joins_points() ? "linespoints" : "points",
                       series + 1);
  }

  /// Not gnuplot's error bars, each of which hides its neighbours behind a white disc.
  static std::string interval_style(std::size_t series) {
    return fmt::format("with vectors nohead linecolor rgb '{}'", colors[series % colors.size()]);
  }

  void add_panel(std::size_t index) {
    const Chart::Panel& panel = chart_.panels[index];
    Range y_range;
    std::string plots = "NaN";  // so that a panel without points still has its axes
    for (std::size_t k = 0; k < panel.series.size(); ++k) {
      add("$series{} << END", k);
      for (const auto& [x, mean, low, high] : panel.series[k]) {
        if (!can_plot(mean)) continue;
        const bool has_interval = can_plot(low) && can_plot(high);
        add("{} {} {} {}", x + x_offset(k), mean, has_interval ? low : mean,
            has_interval ? high : mean);
        for (const double y : {mean, low, high}) y_range.cover(y);
      }
      add("END");
      plots += fmt::format(", $series{} using 1:3:(0):($4 - $3) {}", k, interval_style(k));
      plots += fmt::format(", $series{} {}", k, mean_style(k));
    }
    y_range = y_range.padded();

    const std::size_t row = index / columns_, column = index % columns_;
    add("set size {}, {}", panel_size.x / size_.x, panel_size.y / size_.y);
    add("set origin {}, {}", static_cast<double>(column) * panel_size.x / size_.x,
        1 - static_cast<double>(row + 1) * panel_size.y / size_.y);
    add("set title {}", text(panel.title, plot_width));
    add("set yrange [{:.17e}:{:.17e}]", y_range.low, y_range.high);
    add("plot {}", plots);
  }

  /// The legend and the caption, as a plot of nothing else that covers the whole figure.
  void add_footer() {
    add("unset title; unset xlabel; unset label; unset tics; unset border; unset grid");
    add("set origin 0, 0; set size 1, 1; set margins 0, 0, 0, 0");
    const double left = legend_indent / size_.x, width = size_.x - legend_indent;
    add("set label {} at screen {}, {}", text(chart_.caption, width), left,
        legend_line_height / 2 / size_.y);
    add("set key at screen {}, {} left top Left reverse samplen 3 spacing 1.3", left,
        footer_height_ / size_.y);
    std::string plots = "NaN notitle";
    for (std::size_t k = 0; k < chart_.legend.size() && has_legend(); ++k) {
      plots += fmt::format(", keyentry {} title {}", mean_style(k),
                           text(chart_.legend[k], width - legend_sample_width));
    }
    add("plot {}", plots);
  }

  const Chart& chart_;
  std::string ending_, script_;
  std::size_t columns_ = 1;
  Vec2 size_;
  double footer_height_ = 0;
  Range x_range_;
};

}  // namespace

std::string draw_chart(const Chart& chart, const std::string& path) {
  return run_gnuplot(ScriptWriter(chart, path).write());
}

}  // namespace paddock::tools
