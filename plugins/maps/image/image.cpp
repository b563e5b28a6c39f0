#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

#include "decode.hpp"

namespace {

using namespace paddock;

class Threshold final : public GreySink {
 public:
  explicit Threshold(MapCanvas& canvas) : canvas_(canvas) {}

  void begin(std::size_t width, std::size_t height) override {
    cells_ = canvas_.make_grid(width, height);
  }

  void row(std::size_t y, std::span<const double> grey) override {
    const std::span<std::uint8_t> cells = cells_.subspan(cells_.size() - (y + 1) * grey.size());
    for (std::size_t x = 0; x < grey.size(); ++x) cells[x] = grey[x] < 0.5 ? 1 : 0;
  }

 private:
  MapCanvas& canvas_;
  std::span<std::uint8_t> cells_;
};

struct Image {
  InputFile path;

  static constexpr std::array params{
      param<&Image::path>("path", "A PNG, JPEG or PGM file").required()};

  void generate(MapCanvas& canvas) const {
    try {
      Threshold sink(canvas);
      decode_file(path, sink);
    } catch (const Error& error) {
      throw Error("cannot use " + quote(path) + ": " + error.what(), "path");
    }
  }
};

}  // namespace

PADDOCK_EXPORT(
    map<Image>("image",
               "A picture stretched over the world; what is darker than mid-grey is occupied")
        .also_named("default"))
