// What a picture is drawn on. Coordinates are pixels, with y pointing down.
#pragma once

#include <paddock/sdk.hpp>

namespace drawing {

using namespace paddock;

inline constexpr double points_per_inch = 72;
inline constexpr double nominal_dpi = 100;  // at which a picture's `pixels` is its size
inline constexpr double seam_width =
    0.8;  // pixels, of an outline that closes the gap to a neighbour

/// Unlike `std::clamp`, it turns NaN into `least`.
inline double clamp_or_least(double value, double least, double most) {
  return std::fmin(std::fmax(value, least), most);
}

struct Pen {
  Color fill = no_color, line = no_color;
  double width = 1;
  Style::Dash dash = Style::Dash::solid;

  bool fills() const { return fill.a > 0; }
  bool strokes() const { return line.a > 0 && width > 0; }
  /// The lengths of its dashes and gaps, which have round ends.
  std::vector<double> dashes() const {
    const double unit = std::max(width, 1.0);
    const double dot = 0, short_dash = 3 * unit, long_dash = 5 * unit, gap = 2.5 * unit;
    switch (dash) {
      case Style::Dash::dashed: return {short_dash, gap};
      case Style::Dash::dash_dot: return {long_dash, gap, dot, gap};
      case Style::Dash::dotted: return {dot, gap};
      default: return {};
    }
  }
};

struct Label {
  static constexpr double centered = 0.5, right_aligned = 1;  // anchors

  std::string_view text;
  Vec2 place;  // on the baseline
  double size = 10;
  Color color;
  double anchor = 0;  // the share of the text that lies before `place`
  bool upright = false;
  Pen halo;  // its line goes round the letters, and behind them
};

/// A text from a frame, with its size and its halo in pixels.
inline Label label_of(const Primitive& text, Vec2 place, double size, double point) {
  constexpr double widest_halo = 100;  // pixels
  const Pen halo{.line = text.style.line,
                 .width = clamp_or_least(text.style.line_width * point, 0, widest_halo)};
  return {.text = text.text, .place = place, .size = size, .color = text.style.fill, .halo = halo};
}

/// Where an image lies: its lower-left corner, and its lower and left sides.
struct Parallelogram {
  Vec2 corner, across, up;
};

class Canvas {
 public:
  virtual ~Canvas() = default;

  /// `pen_up` parts its pieces. Closed ones are filled by the even-odd rule.
  virtual void path(std::span<const Vec2> points, bool closed, const Pen& pen) = 0;
  virtual void segments(std::span<const Vec2> ends, const Pen& pen) = 0;
  virtual void disc(Vec2 center, double radius, const Pen& pen) = 0;
  virtual void text(const Label& label) = 0;
  virtual void image(Table<const std::uint32_t> pixels, const Parallelogram& place) = 0;
  /// False if the file can't be read.
  virtual bool sprite(const std::string& file, const Parallelogram& place, double opacity) = 0;
  /// Without a box, it ends the clipping.
  virtual void clip(std::optional<Box> box) = 0;
  /// What follows belongs together, up to the next call; an empty title starts no group.
  virtual void group(std::string_view) {}

  Vec2 size;
  double point = nominal_dpi / points_per_inch;  // pixels in a typographic point
  double finest = 1.5;  // pixels; beams that end closer together are thinned out
};

}  // namespace drawing
