// Image files as rows of pixels. A damaged or truncated file is an error, never a partial picture.
#pragma once

#include <paddock/text.hpp>

/// Samples as they are stored, each from 0 to 1. At an `alpha` of 0 it is transparent.
struct Pixel {
  double red = 0, green = 0, blue = 0, alpha = 1;

  static constexpr Pixel grey(double level, double alpha = 1) {
    return {level, level, level, alpha};
  }
  constexpr bool is_grey() const { return red == green && green == blue; }
  /// With IR-SIM's weights.
  constexpr double brightness() const {
    return is_grey() ? red : 0.2989 * red + 0.587 * green + 0.114 * blue;
  }
};

/// Takes a decoded image. Any call may throw.
class PixelSink {
 public:
  /// Comes first, before the decoder spends memory on pixels.
  virtual void begin(std::size_t width, std::size_t height) = 0;
  /// Only a colour JPEG tells this, before its rows.
  virtual void note_greatest_brightness(double /*brightness*/) {}
  /// Row `y` from the top.
  virtual void pixel_row(std::size_t y, std::span<const Pixel> pixels) = 0;

 protected:
  ~PixelSink() = default;
};

/// Takes an image as it looks on white paper, in greys.
class GreySink : public PixelSink {
 public:
  /// Row `y` from the top, from 0 (black) to 1.
  virtual void row(std::size_t y, std::span<const double> grey) = 0;

  /// As in IR-SIM, a colour JPEG's brightest grey counts as white.
  void note_greatest_brightness(double brightness) final {
    white_ = std::max(brightness, 1 / 255.0);
  }

  void pixel_row(std::size_t y, std::span<const Pixel> pixels) final {
    grey_.clear();
    for (const Pixel& pixel : pixels)
      grey_.push_back(pixel.alpha * pixel.brightness() / white_ + (1 - pixel.alpha));
    row(y, grey_);
  }

 protected:
  ~GreySink() = default;

 private:
  std::vector<double> grey_;
  double white_ = 1;
};

void decode_bmp(std::string_view bytes, PixelSink& sink);
void decode_jpeg(std::string_view bytes, PixelSink& sink);
void decode_pgm(std::string_view bytes, PixelSink& sink);
void decode_png(std::string_view bytes, PixelSink& sink);

inline void decode_file(const std::string& path, PixelSink& sink) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  const std::string bytes = paddock::read_file(path, most_bytes);
  if (bytes.empty()) throw paddock::Error("the file is empty");
  if (bytes.starts_with("\x89PNG")) decode_png(bytes, sink);
  else if (bytes.starts_with("\xFF\xD8")) decode_jpeg(bytes, sink);
  else if (bytes.starts_with("P5") || bytes.starts_with("P2")) decode_pgm(bytes, sink);
  else if (bytes.starts_with("BM")) decode_bmp(bytes, sink);
  else
    throw paddock::Error(
        "it is not a PNG, JPEG, PGM or BMP image; for a ROS map's YAML file, write {name: ros, "
        "path: FILE}");
}
