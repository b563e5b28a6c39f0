#include <stb/stb_image.h>

#include <paddock/error.hpp>
#include <vector>

#include "decode.hpp"

namespace {

/// stb_image makes up zeros past the end of a file, so this notes whether it has asked for any.
struct Source {
  std::string_view rest;
  bool has_run_out = false;

  static int read(void* user, char* into, int wanted) {
    Source& self = *static_cast<Source*>(user);
    if (self.rest.empty()) self.has_run_out = true;
    const std::size_t count = self.rest.copy(into, static_cast<std::size_t>(wanted));
    self.rest.remove_prefix(count);
    return static_cast<int>(count);
  }
  static void skip(void* user, int count) {
    std::string_view& rest = static_cast<Source*>(user)->rest;
    rest.remove_prefix(std::min(static_cast<std::size_t>(count), rest.size()));
  }
  static int is_at_end(void* user) { return static_cast<Source*>(user)->rest.empty() ? 1 : 0; }
};

constexpr stbi_io_callbacks callbacks{Source::read, Source::skip, Source::is_at_end};

void check(bool has_succeeded, const Source& source) {
  if (source.has_run_out) throw paddock::Error("the file is truncated");
  if (!has_succeeded)
    throw paddock::Error("this BMP is damaged or compressed; save it uncompressed, or as a PNG");
}

}  // namespace

void decode_bmp(std::string_view bytes, PixelSink& sink) {
  constexpr std::size_t channels = 4;
  int columns = 0, rows = 0;
  Source header{bytes};
  check(stbi_info_from_callbacks(&callbacks, &header, &columns, &rows, nullptr) != 0, header);
  // A file that is stored from the top down has a negative height.
  const auto width = static_cast<std::size_t>(std::llabs(columns)),
             height = static_cast<std::size_t>(std::llabs(rows));
  sink.begin(width, height);

  Source whole{bytes};
  const std::unique_ptr<stbi_uc, void (*)(void*)> samples(
      stbi_load_from_callbacks(&callbacks, &whole, &columns, &rows, nullptr, channels),
      stbi_image_free);
  check(samples != nullptr, whole);
  std::vector<Pixel> pixels(width);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const stbi_uc* const own = samples.get() + (y * width + x) * channels;
      pixels[x] = {own[0] / 255.0, own[1] / 255.0, own[2] / 255.0, own[3] / 255.0};
    }
    sink.pixel_row(y, pixels);
  }
}
