// Each frame holds only the pixels that changed, with a palette of its own.
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "film.hpp"

namespace drawing {
namespace {

/// Picks up to 255 colours for the pixels that it has counted.
class Palette {
 public:
  static constexpr std::uint8_t unchanged = 255;

  void clear() {
    for (const std::uint32_t bin : used_) bins_[bin] = {};
    used_.clear();
  }

  void count(std::uint32_t pixel) {
    Bin& bin = bins_[bin_of(pixel)];
    if (bin.pixels++ == 0) used_.push_back(bin_of(pixel));
    // A majority vote keeps flat areas in their exact colour.
    if (bin.lead == 0) bin.color = pixel;
    bin.lead += bin.color == pixel ? 1 : -1;
  }

  /// Takes, again and again, the colour that is worst served so far.
  std::array<GifColorType, 256> choose() {
    std::array<GifColorType, 256> colors{};
    std::vector<Bin> bins;
    std::vector<float> weights, errors(used_.size(), 1e6F);
    for (const std::uint32_t bin : used_)
      weights.push_back(std::sqrt(static_cast<float>(bins.emplace_back(bins_[bin]).pixels)));
    std::size_t worst =
        static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin());
    for (std::uint8_t index = 0; index < std::min<std::size_t>(unchanged, bins.size()); ++index) {
      const std::uint32_t color = bins[worst].color;
      colors[index] = {static_cast<GifByteType>(color >> 16), static_cast<GifByteType>(color >> 8),
                       static_cast<GifByteType>(color)};
      float most = -1;
      for (std::size_t k = 0; k < bins.size(); ++k) {
        const auto square = [&](int shift) {
          const int difference = static_cast<int>(color >> shift & 255) -
                                 static_cast<int>(bins[k].color >> shift & 255);
          return difference * difference;
        };
        if (const auto error = static_cast<float>(2 * square(16) + 3 * square(8) + square(0));
            error < errors[k]) {
          errors[k] = error;
          bins[k].index = index;
        }
        if (errors[k] * weights[k] > most) most = errors[worst = k] * weights[k];
      }
    }
    for (std::size_t k = 0; k < bins.size(); ++k) bins_[used_[k]].index = bins[k].index;
    return colors;
  }

  std::uint8_t index_of(std::uint32_t pixel) const { return bins_[bin_of(pixel)].index; }

 private:
  struct Bin {
    std::uint32_t pixels = 0, color = 0;
    std::int32_t lead = 0;
    std::uint8_t index = 0;
  };

  static std::uint32_t bin_of(std::uint32_t pixel) {
    return (pixel >> 6 & 0x3F000) | (pixel >> 4 & 0xFC0) | (pixel >> 2 & 0x3F);
  }

  std::vector<Bin> bins_ = std::vector<Bin>(1 << 18);
  std::vector<std::uint32_t> used_;
};

/// Viewers slow down a GIF that is faster, so frames are left out to keep its time right.
constexpr double greatest_fps = 50;

class Gif final : public Film {
 public:
  Gif(paddock::OutputFile& file, double fps)
      : file_(file),
        stride_(static_cast<std::uint64_t>(std::ceil(fps / greatest_fps - 1e-9))),
        delay_(100 * static_cast<double>(stride_) / fps) {
    const auto append = [](GifFileType* gif, const GifByteType* bytes, int count) noexcept {
      static_cast<std::string*>(gif->UserData)
          ->append(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count));
      return count;
    };
    gif_ = EGifOpen(&bytes_, append, nullptr);
    if (gif_ == nullptr) throw std::bad_alloc();
    EGifSetGifVersion(gif_, true);
  }
  ~Gif() override {
    if (gif_ != nullptr) EGifCloseFile(gif_, nullptr);
  }

  void add(Pixels frame) override {
    const bool is_left_out = offered_ % stride_ != 0;
    ++offered_;
    if (is_left_out) return;
    if (shown_.empty()) begin(frame);
    const auto color_at = [&](std::size_t y, std::size_t x) { return frame[y][x] & 0xFFFFFF; };
    std::size_t left = frame.length, right = 0, top = frame.count, bottom = 0;
    palette_.clear();
    for (std::size_t y = 0; y < frame.count; ++y) {
      for (std::size_t x = 0; x < frame.length; ++x) {
        if (color_at(y, x) == shown_[y * frame.length + x]) continue;
        palette_.count(color_at(y, x));
        left = std::min(left, x), right = std::max(right, x), top = std::min(top, y), bottom = y;
      }
    }
    if (left > right) left = top = 0;  // a frame needs one pixel
    std::array<GifColorType, 256> colors = palette_.choose();
    const ColorMapObject map{256, 8, false, colors.data()};

    const double before = std::exchange(clock_, clock_ + delay_);
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false,
                                       static_cast<int>(std::round(clock_) - std::round(before)),
                                       Palette::unchanged};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE, 4, extension.data()));
    std::vector<GifPixelType> line(right - left + 1);
    check(EGifPutImageDesc(gif_, static_cast<int>(left), static_cast<int>(top),
                           static_cast<int>(line.size()), static_cast<int>(bottom - top + 1), false,
                           &map));
    for (std::size_t y = top; y <= bottom; ++y) {
      for (std::size_t x = left; x <= right; ++x) {
        const std::uint32_t color = color_at(y, x);
        line[x - left] = std::exchange(shown_[y * frame.length + x], color) == color
                             ? Palette::unchanged
                             : palette_.index_of(color);
      }
      check(EGifPutLine(gif_, line.data(), static_cast<int>(line.size())));
    }
    file_.write(bytes_);
    bytes_.clear();
  }

  void finish() override {
    EGifCloseFile(std::exchange(gif_, nullptr), nullptr);
    file_.write(bytes_);
  }

 private:
  void check(int outcome) const {
    if (outcome != GIF_OK)
      throw paddock::Error("cannot encode the GIF: giflib's error " + std::to_string(gif_->Error));
  }

  void begin(Pixels frame) {
    shown_.assign(frame.count * frame.length, 0xFFFF'FFFF);
    check(EGifPutScreenDesc(gif_, static_cast<int>(frame.length), static_cast<int>(frame.count), 8,
                            0, nullptr));
    check(EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_, 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif_, 3, "\1\0\0"));  // repeat for ever
    check(EGifPutExtensionTrailer(gif_));
  }

  paddock::OutputFile& file_;
  std::uint64_t stride_, offered_ = 0;  // frames
  double delay_, clock_ = 0;            // in hundredths of a second
  std::string bytes_;
  GifFileType* gif_ = nullptr;
  std::vector<std::uint32_t> shown_;
  Palette palette_;
};

}  // namespace

std::unique_ptr<Film> make_gif(paddock::OutputFile& file, double fps) {
  return std::make_unique<Gif>(file, fps);
}

}  // namespace drawing
