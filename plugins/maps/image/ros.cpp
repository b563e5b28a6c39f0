#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <map>
#include <paddock/sdk.hpp>

#include "decode.hpp"

namespace {

using namespace paddock;

/// The YAML file of ROS's map_server.
struct Description {
  std::string image;
  double resolution, occupied, free;
  Pose origin;
  bool negate, raw;
};

Description read_description(const std::string& path) {
  const auto fail = [&](const YAML::Mark& mark, const std::string& why) {
    return Error(path + ":" + std::to_string(std::max(mark.line, 0) + 1) + ": " + why, "path");
  };
  YAML::Node root;
  try {
    root = YAML::Load(decode_text(read_file(path, 1 << 20)));
  } catch (const YAML::Exception& error) {
    throw fail(error.mark, "this is not valid YAML: " + error.msg);
  }
  if (!root.IsMap()) throw fail(root.Mark(), "a ROS map has the keys image, resolution and origin");
  std::map<std::string, YAML::Node> keys;
  for (const auto& pair : root) keys[lower_case(pair.first.Scalar())].reset(pair.second);
  const auto needed = [&](const char* key) {
    if (!keys.contains(key) || keys[key].IsNull())
      throw fail(root.Mark(), std::string("'") + key + "' is missing");
    return keys[key];
  };
  const auto number = [&](const YAML::Node& node, const std::string& key, double least,
                          double most) {
    const double value = parse_number(node.Scalar()).value_or(std::nan(""));
    if (!(value >= least && value <= most))
      throw fail(node.Mark(), "'" + key + "' is not a number, or is out of range");
    return value;
  };
  const auto word = [&](const char* key, const char* otherwise,
                        std::initializer_list<std::string_view> known) {
    std::string given = keys.contains(key) ? lower_case(keys[key].Scalar()) : otherwise;
    if (std::ranges::find(known, given) == known.end())
      throw fail(keys[key].Mark(), std::string("'") + key + "' can't be " + quote(given));
    return given;
  };
  const YAML::Node origin = needed("origin");
  if (!origin.IsSequence() || origin.size() != 3)
    throw fail(origin.Mark(), "'origin' takes [x, y, yaw]");
  const std::string negate = word("negate", "0", {"0", "1", "true", "false"});
  Description description{
      std::filesystem::path(path).parent_path() / needed("image").Scalar(),
      number(needed("resolution"), "resolution", 1e-6, 1e6),
      number(needed("occupied_thresh"), "occupied_thresh", 0, 1),
      number(needed("free_thresh"), "free_thresh", 0, 1),
      {number(origin[0], "origin", -1e8, 1e8), number(origin[1], "origin", -1e8, 1e8),
       number(origin[2], "origin", -7, 7)},
      negate == "1" || negate == "true",
      word("mode", "trinary", {"trinary", "scale", "raw"}) == "raw"};
  if (description.free > description.occupied)
    throw fail(keys["free_thresh"].Mark(), "'free_thresh' is above 'occupied_thresh'");
  return description;
}

struct Cells final : GreySink {
  Cells(const Description& from, MapCanvas& onto, std::uint8_t unknown_as)
      : description(from), canvas(onto), unknown(unknown_as) {}

  void begin(std::size_t width, std::size_t height) override {
    columns = width;
    rows = height;
    cells = canvas.make_grid(width, height);
  }

  void row(std::size_t y, std::span<const double> grey) override {
    for (std::size_t x = 0; x < columns; ++x) {
      const double chance = description.raw      ? grey[x] * 2.55
                            : description.negate ? grey[x]
                                                 : 1 - grey[x];
      cells[(rows - 1 - y) * columns + x] = chance > 1.001                  ? unknown
                                            : chance > description.occupied ? Grid::occupied
                                            : chance < description.free     ? 0
                                                                            : unknown;
    }
  }

  const Description& description;
  MapCanvas& canvas;
  std::uint8_t unknown;
  std::size_t columns = 0, rows = 0;
  std::span<std::uint8_t> cells;
};

struct Ros {
  enum class Unknown { occupied, free };
  InputFile path;
  Unknown unknown = Unknown::occupied;

  static constexpr std::array params{
      param<&Ros::path>("path", "The map's YAML file").required(),
      param<&Ros::unknown>("unknown", "What unknown cells count as").one_of("occupied free")};

  void generate(MapCanvas& canvas) const {
    const Description description = read_description(path);
    canvas.add_input(description.image);
    Cells image(description, canvas, unknown == Unknown::free ? 0 : Grid::unknown);
    try {
      decode_file(description.image, image);
    } catch (const Error& error) {
      throw Error("cannot use " + quote(description.image) + ": " + error.what(), "path");
    }
    const Vec2 origin = description.origin.position(),
               size{static_cast<double>(image.columns), static_cast<double>(image.rows)};
    if (description.origin.theta == 0)
      return canvas.set_extent({origin, origin + description.resolution * size});

    // A grid can't be turned, so this one is sampled into an upright one, finely enough to keep its
    // walls.
    const std::vector<std::uint8_t> source(image.cells.begin(), image.cells.end());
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
                   : image.unknown;
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Ros>("ros", "A map of ROS's map_server, at its own scale and origin"))
