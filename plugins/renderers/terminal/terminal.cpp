// Each character cell shows two pixels, as the colours of an upper half block.
#include <fmt/core.h>

#include <algorithm>

#include "../common/cairo_canvas.hpp"
#include "../common/live.hpp"
#include "colors.hpp"
#include "keyboard.hpp"
#include "screen.hpp"

namespace drawing {
namespace {

using namespace std::chrono_literals;

constexpr auto picture_wait = 20ms, frame_time = 33ms;
constexpr double pixels_per_point = 0.4;
// In character cells.
constexpr int footer_rows = 2, least_width_with_panel = 70;
constexpr int narrowest_panel = 26, widest_panel = 44, name_width = 13, status_column = 18;

/// Keeps its text for the terminal's own letters.
struct CellCanvas final : Raster {
  using Raster::Raster;
  void text(const Label& label) override { labels.emplace_back(label, label.text); }

  std::vector<std::pair<Label, std::string>> labels;
};

class TerminalView {
 public:
  TerminalView(Viewer& viewer, std::stop_token stop)
      : viewer_(viewer), stop_(std::move(stop)), keyboard_(viewer) {
    const char* const given = std::getenv("COLORTERM");
    const std::string_view kind = given != nullptr ? given : "";
    true_color_ = kind == "truecolor" || kind == "24bit";
    viewer.camera().bare = true;
  }

  void update() {
    const auto began = std::chrono::steady_clock::now();
    const bool changed = viewer_.refresh(picture_wait);
    keyboard_.feed(screen_.read());
    const Screen::Size size = screen_.size();
    if (viewer_.picture() == nullptr || (!changed && size == size_)) return;
    if (size != size_) shown_.clear();
    size_ = size;
    const std::vector<std::string> rows = compose(*viewer_.picture());
    shown_.resize(rows.size());
    std::string out;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row] != shown_[row]) out += fmt::format("\x1b[{};1H{}", row + 1, rows[row]);
    }
    shown_ = rows;
    screen_.write(out, stop_);
    std::this_thread::sleep_until(began + frame_time);
  }

 private:
  std::string color(Ink ink, std::uint32_t pixel) const {
    return color_sequence(ink, pixel, true_color_);
  }

  /// A colour is set only where it changes.
  std::string as_cells(std::span<const std::uint32_t> upper,
                       std::span<const std::uint32_t> lower) const {
    std::string cells, foreground, background;
    const auto set = [&](std::string& current, std::string wanted) {
      if (wanted != current) cells += wanted;
      current = std::move(wanted);
    };
    for (std::size_t x = 0; x < upper.size(); ++x) {
      set(foreground, color(Ink::foreground, upper[x]));
      set(background, color(Ink::background, lower[x]));
      cells += "▀";
    }
    return cells;
  }

  std::vector<std::string> compose(const Picture& picture) {
    const int panel = size_.columns >= least_width_with_panel
                          ? std::clamp(size_.columns * 2 / 5, narrowest_panel, widest_panel)
                          : 0;
    const int width = size_.columns - panel;
    CellCanvas canvas(width, 2 * (size_.rows - footer_rows));
    canvas.point = pixels_per_point;
    viewer_.paint(canvas);
    const Table<std::uint32_t> pixels = canvas.pixels();
    std::vector<std::string> rows(pixels.count / 2);
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row] = as_cells(pixels[2 * row], pixels[2 * row + 1]);
    for (const auto& [label, text] : canvas.labels) {
      const Vec2 place = label.place;
      if (!(place.x >= 0 && place.x < width && place.y >= 0 && place.y < canvas.size.y)) continue;
      const auto x = static_cast<std::size_t>(place.x), y = static_cast<std::size_t>(place.y);
      rows[y / 2] +=
          fmt::format("\x1b[{}G{}{}{}", x + 1, color(Ink::foreground, to_pixel(label.color)),
                      color(Ink::background, pixels[y][x]), text);
    }
    if (panel > 0) add_robots(rows, picture, width);

    std::string status = fmt::format("{:.1f} s   ", picture.time);
    for (const std::string& warning : viewer_.warnings())
      status += fmt::format("\x1b[1;31m{}\x1b[0m   ", warning);
    for (const std::string_view note : viewer_.notes()) status += fmt::format("{}   ", note);
    rows.push_back("\x1b[0m\x1b[K" + status);
    rows.emplace_back(
        "\x1b[0;2m\x1b[Kspace pause  n step  +- speed  r reset  x drive  1-9 select  [] zoom  Esc "
        "quit");
    return rows;
  }

  void add_robots(std::vector<std::string>& rows, const Picture& picture, int after_column) const {
    for (std::string& row : rows) row += fmt::format("\x1b[0m\x1b[{}G\x1b[K", after_column + 1);
    auto row = rows.begin();
    for (const Picture::Entry& object : picture.objects) {
      if ((object.flags & flag::robot) == 0 || row == rows.end()) continue;
      *row += fmt::format(" {}●\x1b[0m {}{:.{}}\x1b[0m\x1b[{}G\x1b[K{:.{}}",
                          color(Ink::foreground, to_pixel(object.color)),
                          object.id == picture.selected ? "\x1b[7m" : "", object.name, name_width,
                          after_column + status_column, object.status,
                          size_.columns - after_column - status_column + 1);
      ++row;
    }
  }

  Viewer& viewer_;
  std::stop_token stop_;
  Screen screen_;
  Keyboard keyboard_;
  bool true_color_;
  Screen::Size size_{};
  std::vector<std::string> shown_;
};

struct Terminal : LiveRenderer {
  void build(Setup& setup) { start<TerminalView>(setup.world()); }
};

}  // namespace
}  // namespace drawing

PADDOCK_EXPORT(paddock::renderer<drawing::Terminal>(
    "terminal", "Shows the run in colour in the terminal, with the same keys as the window"))
