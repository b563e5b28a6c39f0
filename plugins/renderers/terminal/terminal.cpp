// Each character cell shows two pixels, as the colours of an upper half block.
#include <fmt/core.h>

#include <algorithm>

#include "../common/cairo_canvas.hpp"
#include "../common/live.hpp"
#include "keyboard.hpp"
#include "screen.hpp"

namespace drawing {
namespace {

using namespace std::chrono_literals;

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
    const std::string_view kind =
        std::getenv("COLORTERM") != nullptr ? std::getenv("COLORTERM") : "";
    true_color_ = kind == "truecolor" || kind == "24bit";
    viewer.camera().bare = true;
  }

  void turn() {
    const auto began = std::chrono::steady_clock::now();
    const bool changed = viewer_.refresh(20ms);
    keyboard_.feed(screen_.read());
    const Screen::Size size = screen_.size();
    if (viewer_.picture() == nullptr || (!changed && size == size_)) return;
    if (std::exchange(size_, size) != size) shown_.clear();
    const std::vector<std::string> rows = compose(*viewer_.picture());
    shown_.resize(rows.size());
    std::string out;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row] != shown_[row])
        out += fmt::format("\x1b[{};1H{}", row + 1, shown_[row] = rows[row]);
    }
    screen_.write(out, stop_);
    std::this_thread::sleep_until(began + 33ms);
  }

 private:
  /// `layer` is 38 for the letter and 48 for its ground.
  std::string color(int layer, std::uint32_t pixel) const {
    std::array<std::uint32_t, 3> rgb{pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255};
    if (true_color_) return fmt::format("\x1b[{};2;{};{};{}m", layer, rgb[0], rgb[1], rgb[2]);
    const auto level = [](std::uint32_t value) {
      return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
    };
    const auto [least, most] = std::ranges::minmax(rgb);
    // Rounding two close channels apart would turn pink to yellow.
    for (std::uint32_t& channel : rgb)
      channel = most - least < 24      ? most
                : channel - least < 16 ? least
                : most - channel < 16  ? most
                                       : channel;
    const bool is_grey = most - least < 24 && least > 3 && most < 243;
    return fmt::format("\x1b[{};5;{}m", layer,
                       is_grey ? 232 + (rgb[1] - 3) / 10
                               : 16 + 36 * level(rgb[0]) + 6 * level(rgb[1]) + level(rgb[2]));
  }

  std::vector<std::string> compose(const Picture& picture) {
    const int panel = size_.columns >= 70 ? 26 : 0, width = size_.columns - panel;
    CellCanvas canvas(width, 2 * (size_.rows - 2));
    canvas.point = 0.4;
    viewer_.paint(canvas);
    const Table<std::uint32_t> pixels = canvas.pixels();
    std::vector<std::string> rows(pixels.count / 2);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::array<std::string, 2> current;
      for (std::size_t x = 0; x < pixels.length; ++x) {
        for (const std::size_t half : {0U, 1U}) {
          if (std::string code = color(half == 0 ? 38 : 48, pixels[2 * row + half][x]);
              code != current[half])
            rows[row] += current[half] = std::move(code);
        }
        rows[row] += "▀";
      }
    }
    for (const auto& [label, text] : canvas.labels) {
      const Vec2 place = label.place;
      if (!(place.x >= 0 && place.x < width && place.y >= 0 && place.y < canvas.size.y)) continue;
      const auto x = static_cast<std::size_t>(place.x), y = static_cast<std::size_t>(place.y);
      rows[y / 2] += fmt::format("\x1b[{}G{}{}{}", x + 1, color(38, to_pixel(label.color)),
                                 color(48, pixels[y][x]), text);
    }
    if (panel > 0) add_robots(rows, picture, width);

    std::string status = fmt::format("{:.1f} s   ", picture.time);
    for (const std::string_view note : viewer_.notes()) (status += note) += "   ";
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
      *row++ += fmt::format(" {}●\x1b[0m {}{:.13}\x1b[0m\x1b[{}G\x1b[K{}",
                            color(38, to_pixel(object.color)),
                            object.id == picture.selected ? "\x1b[7m" : "", object.name,
                            after_column + 18, status_of(object));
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
    "terminal", "Shows the run in colour in the terminal, with the window's keys"))
