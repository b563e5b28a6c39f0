// Writes a chart as a gnuplot script.
#include "common/chart.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <paddock/text.hpp>
#include <set>

#include "common/characters.hpp"
#include "common/gnuplot.hpp"

namespace paddock::tools {
namespace {

// Sizes are in pixels of an SVG. The other formats have the same layout, with text of 8 pt.
constexpr double pixels_per_inch = 120, png_scale = 2.5;  // a PNG has 300 dots to the inch
constexpr double column_inches = 3.4, page_inches = 7;    // as in a paper with two columns
constexpr double panel_height = 230, time_panel_height = 170;
constexpr double left_margin = 72, right_margin = 14, top_margin = 10;
constexpr double line_height = 19, legend_sample_width = 52;
constexpr double x_axis_height = 2.6 * line_height;  // of its ticks, their labels and its own label
constexpr double letter_width = 7.6;                 // on average, with room to spare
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
    // As a share of the value. The ticks' labels would all be the same on less.
    constexpr double least_width_share = 1e-5;
    if (low > high) return {-flat_padding, flat_padding};
    const double magnitude = std::max(std::abs(low), std::abs(high));
    const bool is_flat = high - low <= least_width_share * magnitude + least_width;
    const double room = is_flat ? flat_padding * std::max(magnitude, 1.0) : padding * (high - low);
    return {low - room, high + room};
  }

  /// A round step that gives few enough ticks for long numbers to fit side by side.
  double tick_step(double most_ticks) const {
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

std::string ending_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

double width_of(std::string_view text) {
  return letter_width * static_cast<double>(count_characters(text));
}

double widest_of(std::span<const std::string> texts) {
  double widest = 0;
  for (const std::string& text : texts) widest = std::max(widest, width_of(text));
  return widest;
}

class ScriptWriter {
 public:
  ScriptWriter(const Chart& chart, const std::string& path)
      : chart_(chart), ending_(ending_of(path)) {
    const std::size_t rows = lay_out_columns();
    lay_out_legend();
    lay_out_x_labels();
    lay_out_rows(rows);
    if (std::min(plot_width(), plot_height()) < 2 * line_height)
      throw Error(
          "--plot: error: this size leaves no room for the panels; give a larger size, or fewer "
          "panels");
  }

  std::string write() {
    add_terminal();
    add_styles();
    add_x_axis();
    add("set multiplot");
    for (std::size_t k = 0; k < chart_.panels.size(); ++k) add_panel(k);
    add_legend();
    add("unset multiplot");
    return script_;
  }

 private:
  /// Gives how many rows of panels that takes.
  std::size_t lay_out_columns() {
    constexpr double narrowest_panel = 2.2;  // inches
    const std::size_t panels = chart_.panels.size();
    const bool is_narrow = panels == 1 && !chart_.is_over_time;
    const double default_inches = is_narrow ? column_inches : page_inches;
    const double inches = chart_.inches ? chart_.inches->x : default_inches;
    size_.x = inches * pixels_per_inch;
    const std::size_t fitting = std::clamp(static_cast<std::size_t>(inches / narrowest_panel),
                                           std::size_t{1}, most_columns);
    const std::size_t rows = chart_.is_over_time ? panels : (panels + fitting - 1) / fitting;
    columns_ = (panels + rows - 1) / rows;
    panel_size_.x = size_.x / static_cast<double>(columns_);
    return rows;
  }

  void lay_out_legend() {
    const std::size_t entries = chart_.legend.size();
    const double room = size_.x - right_margin;
    entry_width_ = std::min(widest_of(chart_.legend) + legend_sample_width, room);
    legend_columns_ =
        std::clamp(static_cast<std::size_t>(room / entry_width_), std::size_t{1}, entries);
    const std::size_t rows = has_legend() ? (entries + legend_columns_ - 1) / legend_columns_ : 0;
    legend_height_ = line_height * static_cast<double>(rows);
  }

  void lay_out_x_labels() {
    constexpr double slant = 0.57;  // the sine of the angle of labels that don't fit side by side
    const std::size_t labels = std::min(chart_.categories.size(), most_category_labels);
    label_width_ = std::min(widest_of(chart_.categories), plot_width() / 2 + left_margin / 2);
    is_slanted_ = label_width_ * static_cast<double>(labels) > plot_width();
    bottom_margin_ = x_axis_height + (is_slanted_ ? slant * label_width_ - line_height / 2 : 0);
  }

  void lay_out_rows(std::size_t rows) {
    const double usual_height = chart_.is_over_time ? time_panel_height : panel_height;
    panel_size_.y = usual_height + bottom_margin_ - x_axis_height;
    if (chart_.inches)
      panel_size_.y =
          (chart_.inches->y * pixels_per_inch - legend_height_) / static_cast<double>(rows);
    size_.y = panel_size_.y * static_cast<double>(rows) + legend_height_;
  }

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
  double plot_width() const { return panel_size_.x - left_margin - right_margin; }
  double plot_height() const { return panel_size_.y - top_margin - bottom_margin_; }
  bool joins_points() const { return chart_.categories.empty(); }

  void add_terminal() {
    // Without noenhanced, _ and ^ would be markup. The scales make text and lines alike in all
    // three.
    constexpr std::string_view options = "noenhanced background 'white' font 'DejaVu Sans,10'";
    add("set encoding utf8");
    if (ending_ == ".png") {
      add("set terminal pngcairo size {0:.0f},{1:.0f} {2} fontscale {3} pointscale {3} linewidth "
          "{3}",
          png_scale * size_.x, png_scale * size_.y, options, png_scale);
    } else if (ending_ == ".svg") {
      add("set terminal svg size {:.0f},{:.0f} {} fontscale 1.33", size_.x, size_.y, options);
    } else {
      add("set terminal pdfcairo size {}in,{}in {} fontscale 0.6 pointscale 0.6 linewidth 1.2",
          size_.x / pixels_per_inch, size_.y / pixels_per_inch, options);
    }
  }

  void add_styles() {
    add("set border 1 + 2 linecolor rgb '#57606A'  # the bottom and the left");
    add("set tics nomirror out textcolor rgb 'black'");
    add("set format '%.7g'");
    add("set grid ytics linetype 1 linecolor rgb '#E1E4E8'");
    add("unset key");
    for (std::size_t k = 0; k < chart_.legend.size(); ++k) {
      // Lines without markers differ in their dashes, for grey print.
      const std::size_t dash =
          chart_.is_over_time ? (k + k / colors.size()) % dash_types : k / colors.size();
      add("set style line {} linecolor rgb '{}' linewidth 1.6 dashtype {} pointtype {}", k + 1,
          colors[k % colors.size()], dash + 1, point_types[k % point_types.size()]);
    }
  }

  void add_x_axis() {
    if (joins_points()) {
      std::set<double> values;
      for (const Chart::Series& series : chart_.panels[0].series) {
        for (const Chart::Point& point : series) {
          x_range_.cover(point.x);
          if (can_plot(point.x) && !chart_.is_over_time) values.insert(point.x);
        }
      }
      if (!chart_.is_over_time || !(x_range_.low < x_range_.high)) x_range_ = x_range_.padded();
      constexpr double tick_room = 36;
      add("set xtics {:e}", x_range_.tick_step(std::max(plot_width() / tick_room, 2.0) /
                                               (chart_.is_over_time ? 2 : 1)));
      const auto are_close = [&](double a, double b) {
        const double room = (b - a) / (x_range_.high - x_range_.low) * plot_width();
        return room < letter_width + (width_of(fmt::format("{:.7g}{:.7g}", a, b))) / 2;
      };
      if (!values.empty() && std::ranges::adjacent_find(values, are_close) == values.end())
        add("set xtics ({:.17e})", fmt::join(values, ", "));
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
    add("set xtics {} format ' '", stride);
    for (std::size_t x = 0; x < count; x += stride) {
      add("set label {} at first {}, graph 0 {}", text(chart_.categories[x], label_width_ + 1), x,
          is_slanted_ ? "right rotate by 35 offset 0.5, -0.8" : "center offset 0, -1.2");
    }
  }

  /// Series lie a little apart, so that their intervals don't hide each other.
  double x_offset(std::size_t series) const {
    constexpr double spread_of_lines = 8, spread_of_categories = 28;  // pixels
    const double spread = joins_points() ? spread_of_lines : spread_of_categories;
    const double share =
        (static_cast<double>(series) + 0.5) / static_cast<double>(chart_.legend.size());
    return chart_.is_over_time
               ? 0
               : (share - 0.5) * spread / plot_width() * (x_range_.high - x_range_.low);
  }

  std::string mean_style(std::size_t series) const {
    const std::string_view marked = joins_points() ? "linespoints" : "points";
    return fmt::format("with {} linestyle {}", chart_.is_over_time ? "lines" : marked, series + 1);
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
      if (!chart_.is_over_time)
        plots += fmt::format(", $series{} using 1:3:(0):($4 - $3) {}", k, interval_style(k));
      plots += fmt::format(", $series{} {}", k, mean_style(k));
    }
    y_range = y_range.padded();

    const std::size_t row = index / columns_, column = index % columns_;
    const double left = static_cast<double>(column) * panel_size_.x + left_margin;
    const double top =
        size_.y - legend_height_ - static_cast<double>(row) * panel_size_.y - top_margin;
    add("set lmargin at screen {}; set rmargin at screen {}", left / size_.x,
        (left + plot_width()) / size_.x);
    add("set tmargin at screen {}; set bmargin at screen {}", top / size_.y,
        (top - plot_height()) / size_.y);
    // Labels of our own stay in line, whatever the width of the ticks' numbers.
    add("set label {} {} at screen {}, {} center rotate by 90", y_label_tag,
        text(panel.y_label, panel_size_.y), (left - left_margin + 0.6 * line_height) / size_.x,
        (top - plot_height() / 2) / size_.y);
    add("set label {} {} at screen {}, {} center", x_label_tag, text(chart_.x_label, panel_size_.x),
        (left + plot_width() / 2) / size_.x,
        (top - plot_height() - bottom_margin_ + 0.6 * line_height) / size_.y);
    add("set ytics {:e}", y_range.tick_step(std::max(plot_height() / (1.4 * line_height), 2.0)));
    add("set yrange [{:.17e}:{:.17e}]", y_range.low, y_range.high);
    add("plot {}", plots);
  }

  /// Each entry is a plot of nothing else, as gnuplot guesses the widths of texts badly.
  void add_legend() {
    add("unset label; unset tics; unset border; unset grid; set margins 0, 0, 0, 0");
    const double left = (size_.x - static_cast<double>(legend_columns_) * entry_width_) / 2;
    for (std::size_t k = 0; k < chart_.legend.size() && has_legend(); ++k) {
      const std::size_t row = k / legend_columns_, column = k % legend_columns_;
      add("set key at screen {}, {} left top Left reverse samplen 2.5",
          (left + static_cast<double>(column) * entry_width_) / size_.x,
          1 - (static_cast<double>(row) + 0.1) * line_height / size_.y);
      add("plot NaN notitle, keyentry {} title {}", mean_style(k),
          text(chart_.legend[k], entry_width_ - legend_sample_width + 1));
    }
  }

  static constexpr int x_label_tag = 1000, y_label_tag = 1001;

  const Chart& chart_;
  std::string ending_, script_;
  std::size_t columns_ = 1, legend_columns_ = 1;
  Vec2 size_, panel_size_;
  double legend_height_ = 0, entry_width_ = 0, label_width_ = 0, bottom_margin_ = 0;
  bool is_slanted_ = false;
  Range x_range_;
};

}  // namespace

void check_chart_path(const std::string& path) {
  const std::string ending = ending_of(path);
  if (ending != ".png" && ending != ".svg" && ending != ".pdf")
    throw Error("--plot: error: a plot is written as .png, .svg or .pdf");
}

std::optional<Vec2> parse_chart_size(std::string_view text, std::string_view option) {
  if (text.empty()) return std::nullopt;
  double per_inch = 1;
  for (const auto& [unit, count] : {std::pair("in", 1.0), {"cm", 2.54}, {"mm", 25.4}}) {
    if (!text.ends_with(unit)) continue;
    per_inch = count;
    text.remove_suffix(2);
  }
  const std::vector<std::string_view> sides = split(text, 'x');
  const auto side = [&](std::size_t k) {
    return sides.size() == 2 ? parse_number(trim(sides[k])).value_or(0) / per_inch : 0;
  };
  if (!(side(0) >= 1 && side(0) <= 40 && side(1) >= 1 && side(1) <= 40))
    throw Error(fmt::format(
        "{}: error: give a width and a height of 1 to 40 inches, as in 3.4x2.5 or 8.5x6cm",
        option));
  return Vec2{side(0), side(1)};
}

std::string as_words(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  if (!words.empty()) words[0] = upper(words[0]);
  return words;
}

std::string draw_chart(const Chart& chart, const std::string& path) {
  check_chart_path(path);
  return run_gnuplot(ScriptWriter(chart, path).write());
}

}  // namespace paddock::tools
