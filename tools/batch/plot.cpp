// The plot is an overlay on an empty world that is one unit to a pixel.
#include <paddock/overlay.hpp>

#include "batch/digest.hpp"

namespace paddock::tools {
namespace {

constexpr Vec2 panel_size{420, 310};
constexpr double line_height = 22, letter_width = 8.4;  // of 10 point text
constexpr std::size_t most_panels = 24, most_lines = 32;
// Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr std::array palette{rgb(0x0072B2), rgb(0xD55E00), rgb(0x009E73), rgb(0xCC79A7),
                             rgb(0xE69F00), rgb(0x56B4E9), rgb(0x000000), rgb(0x999999)};

/// From values to [0, 1].
struct Scale {
  struct Tick {
    double value;
    std::string label;
  };

  double low = infinity, high = -infinity;
  std::vector<Tick> ticks;

  double operator()(double value) const { return (value - low) / (high - low); }

  void cover(double value) {
    if (!(std::abs(value) < 1e300)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }

  /// Leaves room at the ends, and puts ticks on round values unless there are some.
  void finish() {
    if (low > high) low = high = 0;
    const double size = std::max(std::abs(low), std::abs(high));
    const double room = high - low > 1e-5 * size + 1e-100
                            ? (ticks.empty() ? 0.06 * (high - low) : 0.5)
                            : std::max(0.1 * size, 0.1);
    low -= room;
    high += room;
    if (!ticks.empty()) return;
    const double rough = (high - low) / 6, power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough <= power       ? 1
                                 : rough <= 2 * power ? 2
                                 : rough <= 5 * power ? 5
                                                      : 10);
    for (auto k = std::llround(std::ceil(low / step)); static_cast<double>(k) * step <= high; ++k)
      ticks.push_back(
          {static_cast<double>(k) * step, fmt::format("{:.7g}", static_cast<double>(k) * step)});
  }
};

struct Line {
  std::string label;
  std::vector<std::pair<double, const Digest::Setting*>> points;
};

/// `anchor` is the share of the text that lies left of the place.
void write(Frame& frame, Vec2 place, const std::string& text, double anchor, double room = 360) {
  const auto most = static_cast<std::size_t>(std::max(room / letter_width, 2.0));
  const std::string shown =
      text.size() > most ? fmt::format("{:.{}}…", printable(text), most - 1) : text;
  const double width = letter_width * static_cast<double>(std::min(text.size(), most));
  overlay::text(frame, place - Vec2{anchor * width, 5}, shown, rgb(0x24292F));
}

class Chart {
 public:
  Chart(const Digest& digest, std::size_t along_x) : digest_(digest), along_x_(along_x) {
    const auto x_of = [&](const Digest::Setting& setting) {
      return digest.keys.empty() ? "" : setting.values[along_x];
    };
    const bool is_numeric =
        std::ranges::all_of(digest.settings, [&](const Digest::Setting& setting) {
          return std::abs(parse_number(x_of(setting)).value_or(infinity)) < 1e300;
        });
    for (const Digest::Setting& setting : digest.settings) {
      const double x =
          is_numeric ? parse_number(x_of(setting)).value_or(0) : category(x_of(setting));
      x_.cover(x);
      line_of(setting).points.emplace_back(x, &setting);
    }
    x_.finish();
    for (Line& line : lines_) std::ranges::sort(line.points);
    joins_ = is_numeric;
  }

  Vec2 size() const {
    const std::size_t rows = (digest_.metrics.size() + columns() - 1) / columns();
    return {panel_size.x * static_cast<double>(columns()),
            panel_size.y * static_cast<double>(rows) +
                line_height * static_cast<double>(legend_rows() + 1)};
  }

  void draw(Frame& frame) const {
    for (std::size_t k = 0; k < digest_.metrics.size(); ++k) {
      const std::size_t row = k / columns();
      const Vec2 low{panel_size.x * static_cast<double>(k % columns()),
                     size().y - panel_size.y * static_cast<double>(row + 1)};
      draw_panel(frame, k, {low + Vec2{70, 55}, low + panel_size - Vec2{15, 35}});
    }
    for (std::size_t k = 0; k < legend_rows(); ++k) {
      const Vec2 place{70, line_height * (static_cast<double>(legend_rows() - k) + 0.5)};
      overlay::points(frame, std::array{place + Vec2{15, 0}}, palette[k % palette.size()], 3);
      stroke(frame, k, std::array{place, place + Vec2{30, 0}});
      write(frame, place + Vec2{40, 0}, lines_[k].label, 0, size().x - 120);
    }
    write(frame, {70, line_height / 2}, "Means, with 95% intervals", 0);
  }

 private:
  std::size_t columns() const {
    return digest_.metrics.size() == 4 ? 2 : std::min<std::size_t>(digest_.metrics.size(), 3);
  }
  std::size_t legend_rows() const { return digest_.keys.size() > 1 ? lines_.size() : 0; }

  double category(const std::string& label) {
    const auto tick = std::ranges::find(x_.ticks, label, &Scale::Tick::label);
    if (tick != x_.ticks.end()) return tick->value;
    x_.ticks.push_back({static_cast<double>(x_.ticks.size()), label});
    return x_.ticks.back().value;
  }

  Line& line_of(const Digest::Setting& setting) {
    std::string label;
    for (std::size_t k = 0; k < digest_.keys.size(); ++k) {
      if (k != along_x_)
        label +=
            fmt::format("{}{} = {}", label.empty() ? "" : ", ", digest_.keys[k], setting.values[k]);
    }
    if (const auto line = std::ranges::find(lines_, label, &Line::label); line != lines_.end())
      return *line;
    if (lines_.size() == most_lines)
      throw Error(fmt::format("--plot: error: a plot holds up to {} lines; write a --csv instead",
                              most_lines));
    return lines_.emplace_back(Line{label});
  }

  static void stroke(Frame& frame, std::size_t line, std::span<const Vec2> points) {
    frame.add({Primitive::Form::polyline,
               {.line = palette[line % palette.size()],
                .line_width = 1.5F,
                .dash = static_cast<Style::Dash>(line / palette.size())},
               points});
  }

  void draw_panel(Frame& frame, std::size_t metric, Box box) const {
    Scale y;
    for (const Digest::Setting& setting : digest_.settings) {
      const Estimate& estimate = setting.estimates[metric];
      for (const double value : {estimate.mean, estimate.low, estimate.high}) y.cover(value);
    }
    y.finish();
    const Vec2 size = box.size();
    const auto at = [&](double u, double v) {
      return box.low + Vec2{size.x * x_(u), size.y * y(v)};
    };
    for (const Scale::Tick& tick : y.ticks) {
      overlay::path(frame, std::array{at(x_.low, tick.value), at(x_.high, tick.value)},
                    rgb(0xE1E4E8), 0.6F);
      write(frame, at(x_.low, tick.value) - Vec2{6, 0}, tick.label, 1, 76);
    }
    for (const Scale::Tick& tick : x_.ticks) {
      const Vec2 foot = at(tick.value, y.low);
      overlay::path(frame, std::array{foot, foot - Vec2{0, 5}}, rgb(0x57606A), 0.8F);
      write(frame, foot - Vec2{0, 16}, tick.label, 0.5,
            size.x / static_cast<double>(x_.ticks.size()));
    }
    overlay::path(frame, std::array{at(x_.low, y.high), box.low, at(x_.high, y.low)}, rgb(0x57606A),
                  0.8F);
    const double middle = box.low.x + size.x / 2;
    write(frame, {middle, box.high.y + 14}, digest_.metrics[metric], 0.5);
    if (!digest_.keys.empty()) write(frame, {middle, box.low.y - 38}, digest_.keys[along_x_], 0.5);

    for (std::size_t k = 0; k < lines_.size(); ++k) {
      // A little apart, so that their intervals don't hide each other.
      const Vec2 aside{(static_cast<double>(2 * k + 1) / static_cast<double>(lines_.size()) - 1) *
                           (joins_ ? 4 : 20),
                       0};
      std::vector<Vec2> means;
      for (const auto& [x, setting] : lines_[k].points) {
        const Estimate& estimate = setting->estimates[metric];
        if (!std::isfinite(estimate.mean)) continue;
        means.push_back(at(x, estimate.mean) + aside);
        if (!std::isfinite(estimate.high - estimate.low)) continue;
        overlay::path(frame, std::array{at(x, estimate.low) + aside, at(x, estimate.high) + aside},
                      palette[k % palette.size()], 1);
      }
      if (joins_) stroke(frame, k, means);
      overlay::points(frame, means, palette[k % palette.size()], 3);
    }
  }

  const Digest& digest_;
  std::size_t along_x_;
  Scale x_;
  std::vector<Line> lines_;
  bool joins_ = false;
};

}  // namespace

void plot(Host& host, const Digest& digest, std::size_t along_x, const std::string& file) {
  if (digest.metrics.empty() || digest.metrics.size() > most_panels) {
    throw Error(fmt::format("--plot: error: a plot takes from 1 to {} metrics, and there are {}",
                            most_panels, digest.metrics.size()));
  }
  const Chart chart(digest, along_x);
  const Vec2 size = chart.size();
  const std::unique_ptr<Simulation> sheet = host.load(
      {.path = "--plot",
       .text = fmt::format(
           "world: {{width: {}, height: {}, plot: {{figure_pixels: [{}, {}], no_axis: true, "
           "show_title: false}}}}",
           size.x, size.y, size.x + 22, size.y + 22)});
  sheet->overlay("chart", [&](Frame& frame) { chart.draw(frame); });
  sheet->show(image_renderer(file));
  sheet->shutdown();
}

}  // namespace paddock::tools
