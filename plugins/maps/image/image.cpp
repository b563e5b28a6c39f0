#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

#include "decode.hpp"

namespace {

using namespace paddock;

class Threshold final : public GreySink {
 public:
  Threshold(MapCanvas& canvas, std::optional<double> resolution)
      : canvas_(canvas), resolution_(resolution) {}

  void begin(std::size_t width, std::size_t height) override {
    const Vec2 low = canvas_.extent().low,
               pixels{static_cast<double>(width), static_cast<double>(height)};
    if (resolution_) canvas_.set_extent({low, low + *resolution_ * pixels});
    cells_ = canvas_.make_grid(width, height);
  }

  void row(std::size_t y, std::span<const double> grey) override {
    const std::span<std::uint8_t> cells = cells_.subspan(cells_.size() - (y + 1) * grey.size());
    for (std::size_t x = 0; x < grey.size(); ++x) cells[x] = grey[x] < 0.5 ? 1 : 0;
  }

 private:
  MapCanvas& canvas_;
  std::optional<double> resolution_;
  std::span<std::uint8_t> cells_;
};

struct Image {
  InputFile path;
  std::optional<double> resolution;

  static constexpr std::array params{
      param<&Image::path>("path", "A PNG, JPEG, PGM or BMP file").required(),
      param<&Image::resolution>("resolution",
                                "Size of a pixel; by default the image is stretched over the world")
          .in("m")
          .above(0)};

  void generate(MapCanvas& canvas) const {
    try {
      Threshold sink(canvas, resolution);
      decode_file(path, sink);
    } catch (const Error& error) {
      throw Error("cannot use " + quote(path) + ": " + error.what(), "path");
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Image>("image",
                          "A map from an image, in which pixels darker than mid-grey are occupied")
                   .also_named("default"))
