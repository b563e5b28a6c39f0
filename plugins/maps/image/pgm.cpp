#include <algorithm>
#include <charconv>
#include <paddock/error.hpp>
#include <vector>

#include "decode.hpp"

namespace {

/// Takes the next decimal number off `text`, passing over white space and comments.
std::size_t take_number(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\v\f"), text.size()));
    if (!text.starts_with('#')) break;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  if (text.empty()) throw paddock::Error("the file is truncated");
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc())
    throw paddock::Error("a number is expected, and something else is there");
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

}  // namespace

void decode_pgm(std::string_view bytes, GreySink& sink) {
  const bool plain = bytes.starts_with("P2");
  bytes.remove_prefix(2);
  const std::size_t width = take_number(bytes), height = take_number(bytes),
                    white = take_number(bytes);
  if (white == 0 || white > 65535)
    throw paddock::Error("its greatest grey level must be from 1 to 65535");
  take_bytes(bytes, 1);
  sink.begin(width, height);
  if (bytes.size() < width * height) throw paddock::Error("the file is truncated");
  std::vector<double> grey(width);
  for (std::size_t y = 0; y < height; ++y) {
    for (double& pixel : grey) {
      const std::size_t level = plain ? take_number(bytes) : take_bytes(bytes, white > 255 ? 2 : 1);
      if (level > white) throw paddock::Error("a pixel is above the greatest grey level");
      pixel = static_cast<double>(level) / static_cast<double>(white);
    }
    sink.row(y, grey);
  }
}
