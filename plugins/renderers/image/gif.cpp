// Each frame holds only the pixels that changed, with a palette of its own.
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <vector>

#include "film.hpp"
#include "palette.hpp"

namespace drawing {
namespace {

constexpr int index_bits = 8;
constexpr GifPixelType unchanged = Palette::most_colors;  // the transparent index
constexpr std::uint32_t no_pixel = 0xFFFF'FFFF;           // unlike any colour
constexpr double ticks_per_second = 100;

/// Viewers slow down a GIF that is faster, so frames are left out to keep its time right.
constexpr double greatest_gif_fps = 50;

std::uint64_t stride_for(double fps) {
  constexpr double rounding = 1e-9;
  return static_cast<std::uint64_t>(std::ceil(fps / greatest_gif_fps - rounding));
}

std::uint32_t color_at(Pixels frame, std::size_t x, std::size_t y) {
  return frame[y][x] & 0xFFFFFF;
}

/// With its last row and column.
struct Rectangle {
  std::size_t left = 0, top = 0, right = 0, bottom = 0;
};

class Gif final : public Film {
 public:
  Gif(paddock::OutputFile& file, double fps)
      : file_(file),
        stride_(stride_for(fps)),
        delay_(ticks_per_second * static_cast<double>(stride_) / fps) {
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
    const Rectangle changed = count_changes(frame);
    put_delay();
    put_image(frame, changed);
    file_.write(bytes_);
    bytes_.clear();
  }

  void finish() override {
    EGifCloseFile(gif_, nullptr);
    gif_ = nullptr;
    file_.write(bytes_);
  }

 private:
  void check(int outcome) const {
    if (outcome != GIF_OK)
      throw paddock::Error("cannot encode the GIF: giflib's error " + std::to_string(gif_->Error));
  }

  void begin(Pixels frame) {
    shown_.assign(frame.count * frame.length, no_pixel);
    check(EGifPutScreenDesc(gif_, static_cast<int>(frame.length), static_cast<int>(frame.count),
                            index_bits, 0, nullptr));
    check(EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE));
    using namespace std::string_view_literals;
    constexpr std::array repeat_for_ever{"NETSCAPE2.0"sv, "\1\0\0"sv};
    for (const std::string_view block : repeat_for_ever)
      check(EGifPutExtensionBlock(gif_, static_cast<int>(block.size()), block.data()));
    check(EGifPutExtensionTrailer(gif_));
  }

  /// Counts the changed pixels into the palette, and gives their bounds.
  Rectangle count_changes(Pixels frame) {
    Rectangle bounds{.left = frame.length, .top = frame.count};
    palette_.clear();
    for (std::size_t y = 0; y < frame.count; ++y) {
      for (std::size_t x = 0; x < frame.length; ++x) {
        if (color_at(frame, x, y) == shown_[y * frame.length + x]) continue;
        palette_.count(color_at(frame, x, y));
        bounds = {std::min(bounds.left, x), std::min(bounds.top, y), std::max(bounds.right, x), y};
      }
    }
    return bounds.left <= bounds.right ? bounds : Rectangle();  // a frame needs one pixel
  }

  /// Each delay makes up for the rounding of those before.
  void put_delay() {
    const double start = clock_;
    clock_ += delay_;
    const auto ticks = static_cast<int>(std::round(clock_) - std::round(start));
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, ticks, unchanged};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  }

  void put_image(Pixels frame, Rectangle bounds) {
    const std::vector<std::uint32_t> chosen = palette_.choose();
    std::array<GifColorType, 1 << index_bits> colors{};
    std::ranges::transform(chosen, colors.begin(), [](std::uint32_t color) {
      return GifColorType{static_cast<GifByteType>(color >> 16),
                          static_cast<GifByteType>(color >> 8), static_cast<GifByteType>(color)};
    });
    const ColorMapObject map{colors.size(), index_bits, false, colors.data()};
    const auto [left, top, right, bottom] = bounds;
    std::vector<GifPixelType> line(right - left + 1);
    check(EGifPutImageDesc(gif_, static_cast<int>(left), static_cast<int>(top),
                           static_cast<int>(line.size()), static_cast<int>(bottom - top + 1), false,
                           &map));
    for (std::size_t y = top; y <= bottom; ++y) {
      for (std::size_t x = left; x <= right; ++x) {
        const std::uint32_t color = color_at(frame, x, y);
        std::uint32_t& shown = shown_[y * frame.length + x];
        line[x - left] = color == shown ? unchanged : palette_.index_of(color);
        shown = color;
      }
      check(EGifPutLine(gif_, line.data(), static_cast<int>(line.size())));
    }
  }

  paddock::OutputFile& file_;
  std::uint64_t stride_, offered_ = 0;  // frames
  double delay_, clock_ = 0;            // ticks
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
