// Cells follow `loadMapFromFile` in Nav2's nav2_map_server/src/map_io.cpp.
#include <bitset>
#include <paddock/sdk.hpp>

#include "decode.hpp"
#include "ros_description.hpp"

namespace {

using namespace paddock;
using Mode = RosDescription::Mode;

constexpr std::size_t level_count = 256;
/// The greys that ROS's map savers write in trinary mode.
constexpr std::size_t saved_occupied = 0, saved_unknown = 205, saved_free = 254;

/// As GraphicsMagick, with which Nav2 reads images: round to 16 bits, then round down to 8.
std::uint8_t eight_bits_of(double sample) {
  return static_cast<std::uint8_t>(std::lround(sample * 65535) / 257);
}

/// An image as Nav2 sees it, with its rows from the bottom up.
struct GreyImage final : PixelSink {
  explicit GreyImage(MapCanvas& onto) : canvas(onto) {}

  void begin(std::size_t width, std::size_t height) override {
    columns = width;
    rows = height;
    levels = canvas.make_grid(width, height);
    is_opaque.resize(levels.size());
  }

  void pixel_row(std::size_t y, std::span<const Pixel> pixels) override {
    for (std::size_t x = 0; x < columns; ++x) {
      const auto [red, green, blue, alpha] = pixels[x];
      const std::size_t cell = (rows - 1 - y) * columns + x;
      levels[cell] = eight_bits_of(0.299 * red + 0.587 * green + 0.114 * blue);  // Rec. 601
      is_opaque[cell] = alpha == 1;
      used_levels.set(levels[cell]);
    }
  }

  /// An editor may have added pure white.
  bool is_from_map_saver() const {
    std::bitset<level_count> others = used_levels;
    others.reset(saved_occupied).reset(saved_unknown).reset(saved_free).reset(level_count - 1);
    return others.none();
  }

  MapCanvas& canvas;
  std::size_t columns = 0, rows = 0;
  std::span<std::uint8_t> levels;  // the canvas's own cells
  std::vector<bool> is_opaque;
  std::bitset<level_count> used_levels;
};

/// The cell for an opaque pixel. What is neither free nor occupied is `unknown`.
std::uint8_t cell_of(std::size_t level, const RosDescription& map, std::uint8_t unknown) {
  if (map.mode == Mode::raw) {
    // The level is a percentage, which Nav2's map saver compares with the thresholds like this.
    const auto percent = static_cast<double>(level);
    if (percent > 100) return unknown;
    if (percent <= std::rint(100 * map.free_thresh)) return 0;
    return percent >= std::rint(100 * map.occupied_thresh) ? Grid::occupied : unknown;
  }
  // Nav2 works in floats, which decides the levels that lie on a threshold.
  const float brightness = static_cast<float>(level) / 255;
  const float chance = map.negate ? brightness : 1 - brightness;
  const auto free = static_cast<float>(map.free_thresh),
             occupied = static_cast<float>(map.occupied_thresh);
  if (chance <= free) return 0;
  if (chance >= occupied) return Grid::occupied;
  if (map.mode == Mode::trinary) return unknown;
  const auto range = static_cast<float>(map.occupied_thresh - map.free_thresh);
  const float percent = std::round((chance - free) / range * 100);
  if (percent == 0) return 0;
  return percent == 100 ? Grid::occupied : unknown;
}

/// Turns the image's levels into cells, in place.
void classify(GreyImage& image, const RosDescription& map, std::uint8_t unknown) {
  std::array<std::uint8_t, level_count> cell_by_level{};
  for (std::size_t level = 0; level < level_count; ++level)
    cell_by_level[level] = cell_of(level, map, unknown);
  // Nav2's saver long wrote a free_thresh of 0.25, by which its own grey for unknown reads as free.
  if (map.mode == Mode::trinary && !map.negate && image.is_from_map_saver() &&
      cell_by_level[saved_unknown] == 0)
    cell_by_level[saved_unknown] = unknown;

  for (std::size_t k = 0; k < image.levels.size(); ++k) {
    const bool is_known = image.is_opaque[k] || map.mode == Mode::raw;
    image.levels[k] = is_known ? cell_by_level[image.levels[k]] : unknown;
  }
}

struct Ros {
  enum class Unknown { occupied, free };
  InputFile path;
  Unknown unknown = Unknown::occupied;

  static constexpr std::array params{
      param<&Ros::path>("path", "The map's YAML file").required(),
      param<&Ros::unknown>("unknown", "What unknown cells count as").one_of("occupied free")};

  void generate(MapCanvas& canvas) const {
    const RosDescription description = read_ros_description(path);
    canvas.add_input(description.image);
    GreyImage image(canvas);
    try {
      decode_file(description.image, image);
    } catch (const Error& error) {
      throw Error("cannot use " + quote(description.image) + ": " + error.what(), "path");
    }
    const std::uint8_t unknown_cell = unknown == Unknown::free ? 0 : Grid::unknown;
    classify(image, description, unknown_cell);

    const Vec2 origin = description.origin.position(),
               size{static_cast<double>(image.columns), static_cast<double>(image.rows)};
    if (description.origin.theta == 0)
      return canvas.set_extent({origin, origin + description.resolution * size});

    // A grid can't be turned, so this one is sampled into an upright one, finely enough to keep its
    // walls.
    const std::vector<std::uint8_t> source(image.levels.begin(), image.levels.end());
    const Vec2 heading = direction(description.origin.theta), a = rotate({size.x, 0}, heading),
               b = rotate({0, size.y}, heading);
    const Vec2 low{std::min(a.x, 0.0) + std::min(b.x, 0.0),
                   std::min(a.y, 0.0) + std::min(b.y, 0.0)};
    const Vec2 span{std::ceil(2 * (std::abs(a.x) + std::abs(b.x)) - 1e-6) / 2,
                    std::ceil(2 * (std::abs(a.y) + std::abs(b.y)) - 1e-6) / 2};
    canvas.set_extent(
        {origin + description.resolution * low, origin + description.resolution * (low + span)});
    const auto columns = static_cast<std::size_t>(2 * span.x),
               rows = static_cast<std::size_t>(2 * span.y);
    const std::span<std::uint8_t> cells = canvas.make_grid(columns, rows);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        const Vec2 at = unrotate(
            low + 0.5 * Vec2{static_cast<double>(column) + 0.5, static_cast<double>(row) + 0.5},
            heading);
        const bool inside = at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y;
        cells[row * columns + column] =
            inside ? source[static_cast<std::size_t>(at.y) * image.columns +
                            static_cast<std::size_t>(at.x)]
                   : unknown_cell;
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Ros>("ros", "A map of ROS's map_server, at its own scale and origin"))
