#include <fmt/core.h>

#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

namespace {

using namespace paddock;

constexpr std::string_view passable_tiles = ".GS", known_tiles = ".GS@OTW";
constexpr std::size_t most_bytes = std::size_t{512} << 20;
constexpr double longest_side = 1e9;  // cells; more than such a file can hold

/// The lines of a .map file, all checked.
class MapFile {
 public:
  explicit MapFile(std::string path)
      : path_(std::move(path)),
        text_(decode_text(read_file(path_, most_bytes))),
        lines_(split(text_, '\n')) {
    while (!lines_.empty() && trim(lines_.back()).empty()) lines_.pop_back();
    if (lines_.empty()) fail(0, "the file is empty");
    read_header();
    check_rows();
  }

  /// From the top.
  std::string_view row(std::size_t number) const { return trim(lines_[first_row_ + number]); }

  std::size_t width = 0, height = 0;

 private:
  /// `line` counts from 0.
  [[noreturn]] void fail(std::size_t line, std::string_view why) const {
    throw Error(fmt::format("{}:{}: {}", path_, line + 1, why), "path");
  }

  static std::string shown(std::string_view text) {
    constexpr std::size_t most_shown = 30;
    return quote(text.substr(0, most_shown));
  }

  void read_header() {
    std::size_t line = 0;
    for (; line < lines_.size() && !equal_ignoring_case(trim(lines_[line]), "map"); ++line) {
      const std::string_view text = trim(lines_[line]);
      const std::string word = lower_case(text.substr(0, text.find_first_of(" \t")));
      const std::string_view value = trim(text.substr(word.size()));
      if (word == "width") width = read_size(line, word, value);
      else if (word == "height") height = read_size(line, word, value);
      else if (word != "type" && !word.empty())
        fail(line, "a Moving AI map begins with the lines type, height, width and map, not " +
                       shown(text));
    }
    if (line == lines_.size()) fail(line - 1, "the file ends before the line 'map'");
    if (height == 0) fail(line, "no line 'height' comes before this");
    if (width == 0) fail(line, "no line 'width' comes before this");
    first_row_ = line + 1;
  }

  std::size_t read_size(std::size_t line, std::string_view name, std::string_view value) const {
    const double size = parse_number(value).value_or(0);
    if (!(size >= 1 && size <= longest_side) || size != std::floor(size))
      fail(line, fmt::format("the {} must be a whole number above 0, not {}", name, shown(value)));
    return static_cast<std::size_t>(size);
  }

  void check_rows() const {
    const std::size_t count = lines_.size() - first_row_;
    for (std::size_t number = 0; number < std::min(count, height); ++number) {
      const std::string_view tiles = row(number);
      const std::size_t odd = tiles.find_first_not_of(known_tiles);
      if (odd != std::string_view::npos) {
        const std::size_t end = tiles.find_first_of(known_tiles, odd);
        fail(first_row_ + number, fmt::format("{} is no kind of cell; those are {}",
                                              shown(tiles.substr(odd, end - odd)), known_tiles));
      }
      if (tiles.size() != width)
        fail(first_row_ + number,
             fmt::format("this row has {} cells, and the width is {}", tiles.size(), width));
    }
    if (count < height)
      fail(lines_.size() - 1, fmt::format("the file ends after {} of its {} rows", count, height));
    if (count > height) fail(first_row_ + height, "there are more rows than the height says");
  }

  std::string path_, text_;
  std::vector<std::string_view> lines_;
  std::size_t first_row_ = 0;
};

struct MovingAi {
  InputFile path;
  double resolution = 1;

  static constexpr std::array params{
      param<&MovingAi::path>("path", "A .map file").required(),
      param<&MovingAi::resolution>("resolution", "Size of a cell").in("m").above(0)};

  void generate(MapCanvas& canvas) const {
    const MapFile file(path);
    const Vec2 size{static_cast<double>(file.width), static_cast<double>(file.height)};
    canvas.set_extent({{}, resolution * size});
    const std::span<std::uint8_t> cells = canvas.make_grid(file.width, file.height);
    for (std::size_t row = 0; row < file.height; ++row) {
      const std::string_view tiles = file.row(file.height - 1 - row);
      for (std::size_t column = 0; column < file.width; ++column) {
        const bool is_free = passable_tiles.find(tiles[column]) != std::string_view::npos;
        cells[row * file.width + column] = is_free ? 0 : Grid::occupied;
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<MovingAi>("movingai", "A grid of the Moving AI benchmarks, at its own scale"))
