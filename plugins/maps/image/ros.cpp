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
  return static_cast<std::uint8_t>(std::lround(sample * UINT16_MAX) / (UINT16_MAX / UINT8_MAX));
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

  Vec2 size() const { return {static_cast<double>(columns), static_cast<double>(rows)}; }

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

/// A grid can't be turned, so this samples the classified image into an upright one, finely enough
/// to keep its walls. Lengths here are in pixels.
void sample_upright(GreyImage& image, const RosDescription& map, std::uint8_t unknown) {
  constexpr double cell = 0.5, rounding = 1e-6;
  const std::vector<std::uint8_t> source(image.levels.begin(), image.levels.end());
  const Vec2 size = image.size(), heading = direction(map.origin.theta);
  const Vec2 across = rotate({size.x, 0}, heading), up = rotate({0, size.y}, heading);
  const Vec2 low{std::min(across.x, 0.0) + std::min(up.x, 0.0),
                 std::min(across.y, 0.0) + std::min(up.y, 0.0)};
  const Vec2 count{std::ceil((std::abs(across.x) + std::abs(up.x)) / cell - rounding),
                   std::ceil((std::abs(across.y) + std::abs(up.y)) / cell - rounding)};
  const Vec2 origin = map.origin.position();
  image.canvas.set_extent(
      {origin + map.resolution * low, origin + map.resolution * (low + cell * count)});
  const auto columns = static_cast<std::size_t>(count.x), rows = static_cast<std::size_t>(count.y);
  const std::span<std::uint8_t> cells = image.canvas.make_grid(columns, rows);
  const auto source_at = [&](Vec2 at) {
    if (!(at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y)) return unknown;
    return source[static_cast<std::size_t>(at.y) * image.columns + static_cast<std::size_t>(at.x)];
  };
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const Vec2 middle{static_cast<double>(column) + 0.5, static_cast<double>(row) + 0.5};
      cells[row * columns + column] = source_at(unrotate(low + cell * middle, heading));
    }
  }
}

struct Ros {
  enum class Unknown { occupied, free };
  InputFile path;
  Unknown unknown = Unknown::occupied;

  static constexpr std::array params{
      param<&Ros::path>("path", "The map's YAML file").required(),
      param<&Ros::unknown>("unknown", "Whether unknown cells are treated as occupied or free")
          .one_of("occupied free")};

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

    const Vec2 origin = description.origin.position();
    if (description.origin.theta == 0)
      canvas.set_extent({origin, origin + description.resolution * image.size()});
    else sample_upright(image, description, unknown_cell);
  }
};

}  // namespace

PADDOCK_EXPORT(map<Ros>("ros",
                        "A map in the format of ROS's map_server, at its own scale and origin"))
