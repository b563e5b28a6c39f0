// Image files as grey levels. A damaged or truncated file is an error, never a partial picture.
#pragma once

#include <paddock/text.hpp>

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

inline void decode_file(const std::string& path, GreySink& sink) {
  const std::string bytes = paddock::read_file(path, std::size_t{1} << 30);
  if (bytes.starts_with("\x89PNG")) decode_png(bytes, sink);
  else if (bytes.starts_with("\xFF\xD8")) decode_jpeg(bytes, sink);
  else if (bytes.starts_with("P5") || bytes.starts_with("P2")) decode_pgm(bytes, sink);
  else
    throw paddock::Error(bytes.empty() ? "the file is empty"
                                       : "it is not a PNG, JPEG or PGM image");
}
