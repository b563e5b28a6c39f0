#include <algorithm>
#include <charconv>
#include <paddock/error.hpp>
#include <vector>

#include "decode.hpp"

namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

void skip_blanks_and_comments(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    if (!text.starts_with('#')) return;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
}

/// Takes the next decimal number off `text`.
std::size_t take_number(std::string_view& text) {
  skip_blanks_and_comments(text);
  if (text.empty()) throw paddock::Error("the file is truncated");
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) {
    constexpr std::size_t most_shown = 20;
    const std::string_view word = text.substr(0, std::min(text.find_first_of(blanks), most_shown));
    throw paddock::Error(paddock::quote(word) + " stands where a whole number belongs");
  }
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

std::size_t take_bytes(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count) throw paddock::Error("the file is truncated");
  std::size_t number = 0;
  for (const char byte : bytes.substr(0, count))
    number = number << 8 | static_cast<unsigned char>(byte);
  bytes.remove_prefix(count);
  return number;
}

/// Whether `least` bytes or more follow the pixels, and are no further image of a series.
bool has_surplus(std::string_view rest, std::size_t least) {
  skip_blanks_and_comments(rest);
  return rest.size() >= least && !rest.starts_with("P5");
}

}  // namespace

void decode_pgm(std::string_view bytes, PixelSink& sink) {
  const bool plain = bytes.starts_with("P2");
  bytes.remove_prefix(2);
  const std::size_t width = take_number(bytes);
  const std::size_t height = take_number(bytes);
  const std::size_t white = take_number(bytes);
  if (white == 0 || white > UINT16_MAX)
    throw paddock::Error("its greatest grey level must be from 1 to 65535");
  const std::size_t sample_bytes = white > UINT8_MAX ? 2 : 1;
  // One blank ends the header, but a program that writes text on Windows makes two of it.
  const std::size_t raster_size = width * height * sample_bytes;
  take_bytes(bytes, bytes.starts_with("\r\n") && bytes.size() > raster_size + 1 ? 2 : 1);
  sink.begin(width, height);
  if (bytes.size() < width * height) throw paddock::Error("the file is truncated");
  std::vector<Pixel> pixels(width);
  for (std::size_t y = 0; y < height; ++y) {
    for (Pixel& pixel : pixels) {
      const std::size_t level = plain ? take_number(bytes) : take_bytes(bytes, sample_bytes);
      if (level > white) throw paddock::Error("a pixel is above the greatest grey level");
      pixel = Pixel::grey(static_cast<double>(level) / static_cast<double>(white));
    }
    sink.pixel_row(y, pixels);
  }
  // With a wrong width, each row would be shifted against the last.
  if (has_surplus(bytes, plain ? 1 : std::min(width, height)))
    throw paddock::Error("it has more pixels than its width and height say");
}
