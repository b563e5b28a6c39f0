// Writing a map, and printing its facts.
#include <fmt/core.h>
#include <png.h>

#include <paddock/output_file.hpp>
#include <paddock/text.hpp>

#include "common/json.hpp"
#include "map/maps.hpp"

namespace paddock::tools {
namespace {

namespace fs = std::filesystem;

/// From the top down, with these bytes for free, occupied and unknown cells.
std::string rows_of(const Grid& grid, std::string_view shades, std::string_view line_end = {}) {
  std::string bytes;
  for (std::size_t row = grid.rows; row-- > 0; bytes += line_end) {
    for (const std::uint8_t cell : grid.cells.subspan(row * grid.columns, grid.columns))
      bytes += shades[cell == 0 ? 0 : cell == Grid::unknown ? 2 : 1];
  }
  return bytes;
}

// A plain image has no unknown cells, so those are dark like the occupied ones.
constexpr std::string_view plain_shades("\xFF\0\x60", 3), ros_shades("\xFE\0\xCD", 3);

std::string as_pgm(const Grid& grid, std::string_view shades) {
  return fmt::format("P5\n{} {}\n255\n", grid.columns, grid.rows) + rows_of(grid, shades);
}

std::string as_png(const Grid& grid) {
  const std::string pixels = rows_of(grid, plain_shades);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(grid.columns),
                  .height = static_cast<png_uint_32>(grid.rows),
                  .format = PNG_FORMAT_GRAY};
  png_alloc_size_t size = 0;
  std::string bytes;
  for (const bool measuring : {true, false}) {
    if (png_image_write_to_memory(&image, measuring ? nullptr : bytes.data(), &size, 0,
                                  pixels.data(), 0, nullptr) == 0)
      throw Error(image.message);
    bytes.resize(size);
  }
  return bytes;
}

}  // namespace

std::string ending_of(const std::string& path) {
  return lower_case(fs::path(path).extension().string());
}

void write_map(const World& world, const std::string& path) {
  const auto write = [&](const std::string& file, std::string_view bytes) {
    OutputFile(file, world).commit_at_shutdown(bytes);
  };
  const Grid& grid = world.geometry().grid();
  const std::string ending = ending_of(path);
  if (ending == ".png") return write(path, as_png(grid));
  if (ending == ".pgm") return write(path, as_pgm(grid, plain_shades));
  if (ending == ".map")
    return write(path,
                 fmt::format("type octile\nheight {}\nwidth {}\nmap\n", grid.rows, grid.columns) +
                     rows_of(grid, ".@@", "\n"));
  if (ending != ".yaml" && ending != ".yml")
    throw Error(path + ": error: a map is written as .yaml (ROS), .map (Moving AI), .png or .pgm");
  const Vec2 cell = grid.cell_size();
  if (std::abs(cell.x - cell.y) > 1e-9 * cell.x) {
    throw Error(
        fmt::format("{}: error: a ROS map has square cells, and these are {:.6g} by {:.6g} m; "
                    "choose --width and --height to suit",
                    path, cell.x, cell.y));
  }
  const fs::path image = fs::path(path).replace_extension(".pgm");
  write(image, as_pgm(grid, ros_shades));
  write(path, fmt::format(
                  "image: {}\nmode: trinary\nresolution: {:.12g}\norigin: [{:.12g}, {:.12g}, "
                  "0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n",
                  quote(image.filename().string()), cell.x, grid.extent.low.x, grid.extent.low.y));
}

void print_facts(const Grid& grid, bool json) {
  const auto free = std::ranges::count(grid.cells, 0);
  const auto unknown = std::ranges::count(grid.cells, Grid::unknown);
  const auto occupied = std::ssize(grid.cells) - free - unknown;
  const Vec2 size = grid.extent.size(), origin = grid.extent.low;
  if (!json) {
    fmt::print("{} x {} cells of {:.6g} m: {:.6g} x {:.6g} m from ({:.6g}, {:.6g})\n", grid.columns,
               grid.rows, grid.cell_size().x, size.x, size.y, origin.x, origin.y);
    fmt::print("free {}, occupied {}, unknown {}\n", free, occupied, unknown);
    return;
  }
  constexpr int digits = 12;  // as in a ROS map; beyond them lies the error of dividing into cells
  const auto rounded = [](double metres) { return round_to_digits(metres, digits); };
  fmt::print("{}", json_line({{"columns", grid.columns},
                              {"rows", grid.rows},
                              {"resolution", rounded(grid.cell_size().x)},
                              {"width", rounded(size.x)},
                              {"height", rounded(size.y)},
                              {"origin", {rounded(origin.x), rounded(origin.y)}},
                              {"free", free},
                              {"occupied", occupied},
                              {"unknown", unknown}}));
}

}  // namespace paddock::tools
