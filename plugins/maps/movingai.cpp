#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

namespace {

using namespace paddock;

struct MovingAi {
  InputFile path;
  double resolution = 1;

  static constexpr std::array params{
      param<&MovingAi::path>("path", "A .map file").required(),
      param<&MovingAi::resolution>("resolution", "Size of a cell").in("m").above(0)};

  void generate(MapCanvas& canvas) const {
    std::size_t line = 0;
    const auto fail = [&](const std::string& why) {
      return Error(path + ":" + std::to_string(line + 1) + ": " + why, "path");
    };
    const std::string text = decode_text(read_file(path, std::size_t{1} << 29));
    const std::vector<std::string_view> lines = split(text, '\n');
    double width = 0, height = 0;
    for (; line < lines.size() && !equal_ignoring_case(trim(lines[line]), "map"); ++line) {
      const std::string_view row = trim(lines[line]),
                             word = row.substr(0, row.find_first_of(" \t"));
      if (row.empty() || equal_ignoring_case(word, "type")) continue;
      const bool is_width = equal_ignoring_case(word, "width");
      if (!is_width && !equal_ignoring_case(word, "height"))
        throw fail("a Moving AI map begins with the lines type, height, width and map");
      const double count = (is_width ? width : height) =
          parse_number(trim(row.substr(word.size()))).value_or(0);
      if (!(count >= 1 && count <= 1e9) || count != std::floor(count))
        throw fail("this size is not a whole number above 0");
    }
    if (line == lines.size() || width * height == 0)
      throw fail("the lines height, width and map are not all there");
    const auto columns = static_cast<std::size_t>(width), rows = static_cast<std::size_t>(height);
    if (width * height > static_cast<double>(text.size()))
      throw fail("the file is too short for a map of this size");

    canvas.set_extent({{}, resolution * Vec2{width, height}});
    const std::span<std::uint8_t> cells = canvas.make_grid(columns, rows);
    for (std::size_t row = rows; row-- > 0;) {
      const std::string_view tiles = ++line < lines.size() ? trim(lines[line]) : "";
      if (tiles.size() != columns)
        throw fail("this row has " + std::to_string(tiles.size()) + " cells, not " +
                   std::to_string(columns));
      if (const std::size_t odd = tiles.find_first_not_of(".GS@OTW"); odd != std::string_view::npos)
        throw fail(quote(tiles.substr(odd, 1)) + " is no kind of cell");
      for (std::size_t column = 0; column < columns; ++column)
        cells[row * columns + column] =
            std::string_view(".GS").find(tiles[column]) == std::string_view::npos ? 1 : 0;
    }
    while (++line < lines.size()) {
      if (!trim(lines[line]).empty()) throw fail("there are more rows than the height says");
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<MovingAi>("movingai", "A grid of the Moving AI benchmarks, at its own scale"))
