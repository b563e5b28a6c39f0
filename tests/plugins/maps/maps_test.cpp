#include <cstdio>  // jpeglib.h needs it first

#include <jpeglib.h>
#include <png.h>

#include "support/process.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

// 16 by 16 pixels, dark in the top left quarter.
std::vector<std::uint8_t> corner_pixels(std::size_t channels, std::uint8_t dark,
                                        std::uint8_t light) {
  std::vector<std::uint8_t> pixels;
  for (int k = 0; k < 256; ++k)
    pixels.insert(pixels.end(), channels, k < 128 && k % 16 < 8 ? dark : light);
  return pixels;
}

std::string png(png_uint_32 width, png_uint_32 height, png_uint_32 format, const void* pixels,
                const std::vector<std::uint8_t>& rgba_palette = {}) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = width,
                  .height = height,
                  .format = format,
                  .colormap_entries = static_cast<png_uint_32>(rgba_palette.size() / 4)};
  std::string bytes(4096, '\0');
  png_alloc_size_t size = bytes.size();
  REQUIRE(png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0,
                                    rgba_palette.data()) != 0);
  return bytes.substr(0, size);
}

std::string png(png_uint_32 format) {
  std::vector<std::uint8_t> pixels = corner_pixels(PNG_IMAGE_PIXEL_CHANNELS(format), 127, 128);
  for (std::size_t k = 3; format == PNG_FORMAT_RGBA && k < pixels.size(); k += 4) pixels[k] = 255;
  return png(16, 16, format, pixels.data());
}

std::string jpeg(int channels) {
  jpeg_compress_struct image{};
  jpeg_error_mgr errors{};
  image.err = jpeg_std_error(&errors);
  jpeg_create_compress(&image);
  unsigned char* memory = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&image, &memory, &size);
  image.image_width = 16;
  image.image_height = 16;
  image.input_components = channels;
  image.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&image);
  jpeg_start_compress(&image, TRUE);
  std::vector<std::uint8_t> pixels = corner_pixels(static_cast<std::size_t>(channels), 20, 240);
  for (JSAMPROW row = pixels.data(); image.next_scanline < 16; row += 16 * channels)
    jpeg_write_scanlines(&image, &row, 1);
  jpeg_finish_compress(&image);
  jpeg_destroy_compress(&image);
  std::string bytes(memory, memory + size);
  std::free(memory);
  return bytes;
}

/// ffmpeg's file of RGBA pixels, with the codec and the pixel format that `options` give.
std::string encoded(const std::vector<std::uint8_t>& rgba, const std::string& size,
                    const std::vector<std::string>& options) {
  const TempDir dir;
  const std::string raw = dir.write("raw", std::string(rgba.begin(), rgba.end()));
  std::vector<std::string> words{"ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt",
                                 "rgba",   "-s", size,    "-i", raw};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), {"-f", "image2pipe", "-"});
  return succeeds(run(words));
}

std::string bmp(const std::string& format) {
  return encoded(corner_pixels(4, 0, 255), "16x16", {"-c:v", "bmp", "-pix_fmt", format});
}

std::vector<std::string> images() {
  const std::vector<std::uint8_t> grey = corner_pixels(1, 127, 128);
  return {png(PNG_FORMAT_GRAY),
          png(PNG_FORMAT_RGB),
          png(PNG_FORMAT_RGBA),
          jpeg(1),
          jpeg(3),
          bmp("bgr24"),
          bmp("gray"),
          "P5\n# a comment\n16 16\n255\n" + std::string(grey.begin(), grey.end()),
          fmt::format("P2 16 16 255 {}", fmt::join(grey, " "))};
}

TEST_CASE("every image format gives the same grid, the right way up") {
  const TempDir dir;
  std::vector<std::uint8_t> expected;
  for (int k = 0; k < 256; ++k) expected.push_back(k >= 128 && k % 16 < 8 ? 1 : 0);
  for (const std::string& bytes : images()) {
    dir.write("map", bytes);
    const WorldPtr world = load("world: {obstacle_map: map}", {.path = dir / "w.yaml"});
    const std::span<const std::uint8_t> cells = world->geometry().grid().cells;
    CHECK(std::vector(cells.begin(), cells.end()) == expected);
  }
}

TEST_CASE("an image that is cut short anywhere is an error at its line") {
  const TempDir dir;
  for (const std::string& bytes : images()) {
    // The last bytes of some formats only mark the end.
    for (std::size_t size = 0; size + 16 < bytes.size(); size += 5) {
      CAPTURE(bytes.substr(1, 3), size);
      CHECK_THAT(error_of("world:\n  obstacle_map: " + dir.write("map", bytes.substr(0, size))),
                 has("w.yaml:2:17: error:") && has("cannot use"));
    }
  }
  CHECK_THAT(error_of("world: {obstacle_map: " + dir.write("map", "P5 100000 100000 255 ") + "}"),
             has("cannot use"));
}

TEST_CASE("a picture's transparent parts are free, and a ROS map's are unknown") {
  const TempDir dir;
  const auto cells = [&](const std::string& keys) {
    const WorldPtr world = load("world: {obstacle_map: " + keys + "}", {.path = dir / "w.yaml"});
    return std::vector(world->geometry().grid().cells.begin(),
                       world->geometry().grid().cells.end());
  };
  const auto ros = [&](const std::string& mode) {
    dir.write("m.yaml",
              "{image: map, resolution: 1, origin: [0, 0, 0], occupied_thresh: 0.65, "
              "free_thresh: 0.2, mode: " +
                  mode + "}");
    return cells("{name: ros, path: m.yaml}");
  };
  // Black with an alpha of 255, 200, 100 and 0, and then opaque white. In 16 bits, the
  // second is all but opaque.
  const std::vector<std::uint8_t> rgba{0, 0,   0, 255, 0, 0, 0,   200, 0,   0,
                                       0, 100, 0, 0,   0, 0, 255, 255, 255, 255};
  std::vector<std::string> files{encoded(rgba, "5x1", {"-c:v", "bmp", "-pix_fmt", "bgra"})};
  for (const char* format : {"rgba", "ya8"})
    files.push_back(encoded(rgba, "5x1", {"-c:v", "png", "-pix_fmt", format}));
  const std::vector<std::uint16_t> grey_and_alpha{0, 65535, 0, 65534, 0, 25700, 0, 0, 65535, 65535};
  files.push_back(png(5, 1, PNG_FORMAT_LINEAR_Y_ALPHA, grey_and_alpha.data()));
  files.push_back(png(5, 1, PNG_FORMAT_RGBA_COLORMAP, "\0\1\2\3\4", rgba));

  using Row = std::vector<std::uint8_t>;
  for (std::size_t k = 0; k < files.size(); ++k) {
    CAPTURE(k);
    dir.write("map", files[k]);
    CHECK(cells("map") == Row{1, 1, 0, 0, 0});
    CHECK(ros("trinary") == Row{1, 2, 2, 2, 0});
    CHECK(ros("scale") == Row{1, 2, 2, 2, 0});
    CHECK(ros("raw")[2] == 0);  // level 0, whatever its alpha
  }
}

TEST_CASE("a ROS map's colours give the grey levels of GraphicsMagick") {
  const TempDir dir;
  // GraphicsMagick 1.3.40 reads red as 76, green as 149 and blue as 29.
  dir.write("map", encoded({255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255}, "3x1",
                           {"-c:v", "png", "-pix_fmt", "rgb24"}));
  for (std::size_t k = 0; const int level : {76, 149, 29}) {
    dir.write("m.yaml", fmt::format("{{image: map, resolution: 1, origin: [0, 0, 0], negate: 1, "
                                    "free_thresh: {}, occupied_thresh: {}}}",
                                    (level - 0.5) / 255, (level + 0.5) / 255));
    const WorldPtr world = load("world: {obstacle_map: {name: ros, path: " + dir / "m.yaml" + "}}");
    CHECK(world->geometry().grid().cells[k] == Grid::unknown);
    ++k;
  }
}

TEST_CASE("mdownsample warns when it opens a wall") {
  const TempDir dir;
  const auto with_wall_at = [&](std::size_t column) {
    std::string pixels(256, '\xFF');
    for (std::size_t row = 0; row < 16; ++row) pixels[16 * row + column] = 0;
    return warnings_of("world: {mdownsample: 2, obstacle_map: " +
                       dir.write("map", "P5 16 16 255 " + pixels) + "}");
  };
  CHECK(with_wall_at(8).empty());
  CHECK_THAT(with_wall_at(7), has("a gap in a thin wall"));
}

TEST_CASE("a Perlin map has IR-SIM's cells, and without a seed follows the run's") {
  const auto cells = [](const std::string& keys, std::uint64_t seed) {
    const WorldPtr world =
        load("world: {obstacle_map: {name: perlin, resolution: 0.5" + keys + "}}", {.seed = seed});
    return std::vector(world->geometry().grid().cells.begin(),
                       world->geometry().grid().cells.end());
  };
  CHECK(std::ranges::count(cells(", seed: 48", 0), 1) == 151);
  CHECK(cells(", seed: 48", 0) == cells(", seed: 48", 1));
  CHECK(cells("", 0) == cells("", 0));
  CHECK(cells("", 0) != cells("", 1));
}

}  // namespace
}  // namespace test
