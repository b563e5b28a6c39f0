#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <paddock/error.hpp>
#include <vector>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

#include "decode.hpp"

namespace {

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    // On a warning, such as for a file that ends early, libjpeg would make up the missing pixels.
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      if (level < 0) on_error(jpeg);
    };
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  void decode(std::string_view bytes, PixelSink& sink) {
    attempt([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      jpeg_read_header(&jpeg_, TRUE);
    });
    const std::size_t width = jpeg_.image_width, height = jpeg_.image_height;
    sink.begin(width, height);
    const bool color = jpeg_.num_components > 1;
    jpeg_.out_color_space = color ? JCS_RGB : JCS_GRAYSCALE;
    const std::size_t channels = color ? 3 : 1;
    std::vector<JSAMPLE> samples(width * height * channels);
    attempt([&] {
      jpeg_start_decompress(&jpeg_);
      while (jpeg_.output_scanline < height) {
        JSAMPROW row = &samples[jpeg_.output_scanline * width * channels];
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
      jpeg_finish_decompress(&jpeg_);
    });

    const auto pixel_at = [&](std::size_t k) {
      const JSAMPLE* const own = &samples[k * channels];
      return color ? Pixel{own[0] / 255.0, own[1] / 255.0, own[2] / 255.0}
                   : Pixel::grey(own[0] / 255.0);
    };
    if (color) {
      double greatest = 0;
      for (std::size_t k = 0; k < width * height; ++k)
        greatest = std::max(greatest, pixel_at(k).brightness());
      sink.note_greatest_brightness(greatest);
    }
    std::vector<Pixel> pixels(width);
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) pixels[x] = pixel_at(y * width + x);
      sink.pixel_row(y, pixels);
    }
  }

 private:
  /// libjpeg fails by longjmp, so `calls` must own nothing that needs destroying.
  template <class Calls>
  void attempt(const Calls& calls) {
    if (setjmp(escape_) != 0) throw paddock::Error(problem_.data());
    calls();
  }

  [[noreturn]] static void on_error(j_common_ptr jpeg) {
    auto& self = *static_cast<JpegReader*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, self.problem_.data());
    std::longjmp(self.escape_, 1);
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  std::array<char, JMSG_LENGTH_MAX> problem_{};
};

}  // namespace

void decode_jpeg(std::string_view bytes, PixelSink& sink) { JpegReader().decode(bytes, sink); }
