#include <png.h>

#include <cstring>
#include <paddock/error.hpp>
#include <vector>

#include "decode.hpp"

namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  void decode(PixelSink& sink) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, on_read);
    attempt([&] { png_read_info(png_, info_); });
    const std::size_t width = png_get_image_width(png_, info_),
                      height = png_get_image_height(png_, info_);
    sink.begin(width, height);

    // Samples are taken as stored: gamma plays no part. Each gets 16 bits and an alpha, which
    // is that of the tRNS chunk where there is one.
    int passes = 1;
    attempt([&] {
      png_set_expand_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
      passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const std::size_t channels = png_get_channels(png_, info_),
                      row_bytes = png_get_rowbytes(png_, info_);
    std::vector<png_byte> samples(row_bytes * (passes > 1 ? height : 1));
    std::vector<Pixel> pixels(width);
    for (int pass = 1; pass <= passes; ++pass) {
      for (std::size_t y = 0; y < height; ++y) {
        png_byte* const row = &samples[passes > 1 ? y * row_bytes : 0];
        attempt([&] { png_read_row(png_, row, nullptr); });
        if (pass < passes) continue;
        for (std::size_t x = 0; x < width; ++x) {
          const auto sample = [&](std::size_t c) {
            return png_get_uint_16(row + 2 * (x * channels + c)) / 65535.0;
          };
          pixels[x] = {sample(0), sample(1), sample(2), sample(3)};
        }
        sink.pixel_row(y, pixels);
      }
    }
    attempt([&] { png_read_end(png_, nullptr); });
  }

 private:
  /// libpng fails by longjmp, so `calls` must own nothing that needs destroying.
  template <class Calls>
  void attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw paddock::Error(problem_);
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->problem_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "the file is truncated");
    std::memcpy(into, rest.data(), count);
    rest.remove_prefix(count);
  }

  std::string_view rest_;
  std::string problem_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

void decode_png(std::string_view bytes, PixelSink& sink) { PngReader(bytes).decode(sink); }
