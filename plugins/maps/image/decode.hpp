// Image files as grey levels. A damaged or truncated file is an error, never a partial picture.
#pragma once

#include <paddock/basics.hpp>

/// Takes a decoded image. Either call may throw.
class GreySink {
 public:
  /// Comes first, before the decoder spends memory on pixels.
  virtual void begin(std::size_t width, std::size_t height) = 0;
  /// Row `y` from the top, from 0 (black) to 1.
  virtual void row(std::size_t y, std::span<const double> grey) = 0;

 protected:
  ~GreySink() = default;
};

constexpr double grey_of(double red, double green, double blue) {
  return 0.2989 * red + 0.587 * green + 0.114 * blue;
}

void decode_png(std::string_view bytes, GreySink& sink);
void decode_jpeg(std::string_view bytes, GreySink& sink);
void decode_pgm(std::string_view bytes, GreySink& sink);
