#include "floor.hpp"

#include <algorithm>

#include "../../maps/image/decode.hpp"

namespace lines {
namespace {

constexpr std::uint8_t black = 255;  // as darkness

class FloorPicture final : public Floor, private GreySink {
 public:
  InputFile image;
  Setting map;
  std::optional<double> resolution;

  static constexpr std::array params{
      param<&FloorPicture::image>(
          "image", "A PNG, JPEG, PGM or BMP file whose grey levels are drawn on the floor"),
      param<&FloorPicture::resolution>(
          "resolution", "Size of a pixel; by default the image is stretched over the world")
          .in("m")
          .above(0),
      param<&FloorPicture::map>(
          "map",
          "A map plugin, such as track, to use instead of an image; its occupied cells are black")};

  void build(Setup& setup) {
    if (image.empty() == !map) throw Error("give either 'image' or 'map'", "image");
    extent_ = setup.world().extent();
    if (map) {
      const Grid& grid = setup.map(map);
      if (grid.cells.empty()) throw Error("this map has no grid", "map");
      begin(grid.columns, grid.rows);
      std::ranges::transform(grid.cells, dark_.begin(), [](std::uint8_t cell) {
        return static_cast<std::uint8_t>(cell != 0 ? black : 0);
      });
      extent_ = grid.extent;
    } else {
      try {
        decode_file(image, *this);
      } catch (const Error& error) {
        throw Error("cannot use " + quote(image) + ": " + error.what(), "image");
      }
      if (resolution) extent_.high = extent_.low + *resolution * counts();
    }
    setup.offer<Floor>(*this);
  }

  double darkness(Vec2 center, double half_side) const noexcept override {
    const Vec2 size = extent_.size(), at = center - extent_.low;
    const Vec2 scale{counts().x / size.x, counts().y / size.y};  // pixels for a metre
    const double left = (at.x - half_side) * scale.x, right = (at.x + half_side) * scale.x;
    const double bottom = (at.y - half_side) * scale.y, top = (at.y + half_side) * scale.y;
    const auto cell = [](double place, double count) {
      return static_cast<std::size_t>(std::clamp(place, 0.0, count));
    };
    const auto overlap = [](std::size_t k, double from, double to) {
      return std::min(static_cast<double>(k + 1), to) - std::max(static_cast<double>(k), from);
    };
    double sum = 0;
    for (std::size_t row = cell(bottom, counts().y); row < cell(std::ceil(top), counts().y);
         ++row) {
      for (std::size_t column = cell(left, counts().x); column < cell(std::ceil(right), counts().x);
           ++column)
        sum += dark_[row * columns_ + column] * overlap(row, bottom, top) *
               overlap(column, left, right);
    }
    return sum / (black * (right - left) * (top - bottom));
  }

  void render(const World&, Frame& frame) {
    if (pixels_.empty()) {
      constexpr std::uint32_t ink = 0x24'292F, alpha_shift = 24;
      for (const std::uint8_t dark : dark_)
        pixels_.push_back(std::uint32_t{dark} << alpha_shift | ink);
    }
    frame.add({.form = Primitive::Form::image,
               .style = {.layer = -2},
               .points = std::array{extent_.low, extent_.high},
               .pixels = {pixels_.data(), rows_, columns_, columns_}});
  }

 private:
  Vec2 counts() const { return {static_cast<double>(columns_), static_cast<double>(rows_)}; }

  void begin(std::size_t width, std::size_t height) override {
    constexpr std::size_t most_pixels = 1 << 28;
    if (width == 0 || height == 0 || width > most_pixels / height)
      throw Error("a floor has from 1 to 2^28 pixels");
    columns_ = width;
    rows_ = height;
    dark_.resize(width * height);
  }

  void row(std::size_t y, std::span<const double> grey) override {
    for (std::size_t x = 0; x < columns_; ++x)
      dark_[(rows_ - 1 - y) * columns_ + x] =
          static_cast<std::uint8_t>(std::lround(black * (1 - grey[x])));
  }

  Box extent_;
  std::size_t columns_ = 0, rows_ = 0;
  std::vector<std::uint8_t> dark_;
  std::vector<std::uint32_t> pixels_;
};

}  // namespace
}  // namespace lines

PADDOCK_EXPORT(paddock::system<lines::FloorPicture>(
    "floor", "Puts a picture on the floor for line_bar sensors to read"))
