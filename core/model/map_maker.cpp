#include "model/map_maker.hpp"

#include "base/limits.hpp"
#include "config/yaml_writer.hpp"
#include "geometry/scenery.hpp"

namespace paddock::core {
namespace {

class Canvas final : public MapCanvas {
 public:
  /// `world` is that section of the file, or null.
  Canvas(Box extent, std::uint64_t seed, const Node* world)
      : grid{extent}, seed_(seed), world_(world) {}

  Box extent() const noexcept override { return grid.extent; }
  void set_extent(Box extent) noexcept override { grid.extent = extent; }
  std::uint64_t seed() const noexcept override { return seed_; }
  void add_wall(std::span<const Vec2> points) noexcept override {
    for (std::size_t k = 1; k < points.size(); ++k) walls.push_back({points[k - 1], points[k]});
  }

  void add_input(std::string_view path) noexcept override { inputs.emplace_back(path); }
  void set_scenery(const Scenery& given) noexcept override {
    scenery = std::make_shared<OwnedScenery>(given);
  }
  void notice(std::string_view message) noexcept override { notices.emplace_back(message); }
  Setting world_key(std::string_view key) const noexcept override {
    return {world_ != nullptr ? world_->find(key) : nullptr};
  }

  Grid grid;
  std::vector<std::uint8_t> cells;
  std::vector<Edge> walls;
  std::vector<std::string> inputs, notices;
  std::shared_ptr<const Scenery> scenery;

  std::string_view json_of(Setting setting) noexcept override {
    json_ = setting ? format_json(*node_of(setting)) : "null";
    return json_;
  }

 private:
  std::span<std::uint8_t> try_make_grid(std::size_t columns, std::size_t rows,
                                        Faults& faults) noexcept override {
    detail::guard(faults, [&] {
      if (columns == 0 || rows == 0 || columns > limit::cells / rows) {
        throw Error(fmt::format("a grid may have from 1 to {} cells, not {} by {}", limit::cells,
                                columns, rows),
                    ".");
      }
      cells.assign(columns * rows, 0);
      grid = {grid.extent, columns, rows, cells};
    });
    return cells;
  }

  std::uint64_t seed_;
  const Node* world_;
  std::string json_;
};

/// A place where a wall runs between two free cells that keeping every `step`-th would make
/// neighbours.
std::optional<Vec2> find_lost_wall(const Grid& grid, std::size_t step) {
  for (const bool across_x : {true, false}) {
    const std::size_t along_count = across_x ? grid.columns : grid.rows,
                      line_count = across_x ? grid.rows : grid.columns;
    const auto any_occupied = [&](std::size_t line, std::size_t from, std::size_t to) {
      for (std::size_t k = from; k < std::min(to, along_count); ++k) {
        if (grid.cells[across_x ? line * grid.columns + k : k * grid.columns + line] != 0)
          return true;
      }
      return false;
    };
    for (std::size_t line = step; line + step < line_count; line += step) {
      for (std::size_t k = 0; k + step < along_count; k += step) {
        if (!any_occupied(line, k + 1, k + step) || any_occupied(line, k, k + 1) ||
            any_occupied(line, k + step, k + step + 1))
          continue;
        // A wall goes on to both sides; the tip of a corner doesn't.
        if (!any_occupied(line - step, k, k + step + 1) ||
            !any_occupied(line + step, k, k + step + 1))
          continue;
        const double along =
            (static_cast<double>(2 * k + step + 1) / 2) / static_cast<double>(along_count);
        const double aside = (static_cast<double>(line) + 0.5) / static_cast<double>(line_count);
        const Vec2 size = grid.extent.size();
        return grid.extent.low +
               Vec2{size.x * (across_x ? along : aside), size.y * (across_x ? aside : along)};
      }
    }
  }
  return std::nullopt;
}

void downsample(Canvas& canvas, std::size_t step) {
  std::vector<std::uint8_t> kept;
  for (std::size_t j = 0; j < canvas.grid.rows; j += step) {
    for (std::size_t i = 0; i < canvas.grid.columns; i += step)
      kept.push_back(canvas.cells[j * canvas.grid.columns + i]);
  }
  canvas.cells = std::move(kept);
  canvas.grid = {canvas.grid.extent, (canvas.grid.columns + step - 1) / step,
                 (canvas.grid.rows + step - 1) / step, canvas.cells};
}

}  // namespace

std::optional<Object> make_map(Settings& settings, const Origin& origin, int group,
                               Diagnostics& diagnostics) {
  Canvas canvas(settings.extent, origin.seed, settings.source->find("world"));
  const Location location =
      settings.map ? settings.map->settings->location : settings.source->location;
  if (settings.map) {
    const Instance plugin(*settings.map);
    plugin.configure(settings.document.get(), origin.context);
    plugin.call(&Descriptor::generate, canvas, "generate");
    settings.map_inputs = canvas.inputs;
    for (const std::string& message : canvas.notices) diagnostics.notice(location, message);
  } else if (!origin.cells.empty()) {
    if (origin.grid.extent.low != origin.grid.extent.high) canvas.set_extent(origin.grid.extent);
    std::ranges::copy(origin.cells,
                      canvas.make_grid(origin.grid.columns, origin.grid.rows).begin());
  } else {
    return std::nullopt;
  }
  const auto [low, high] = canvas.grid.extent;
  if (!(low.x < high.x && low.y < high.y && length(low) + length(high) < 4 * limit::coordinate))
    throw LocatedError(location, "the map's extent is empty, or too far away");
  for (const Edge& wall : canvas.walls) {
    if (!(length(wall.a) + length(wall.b) < 4 * limit::coordinate))
      throw LocatedError(location, "the map has a wall that is not finite or is too far away");
  }

  if (const std::size_t step = settings.map_stride; step > 1) {
    if (const std::optional<Vec2> place = find_lost_wall(canvas.grid, step)) {
      diagnostics.warning(settings.source->locate("world.mdownsample"),
                          fmt::format("'mdownsample' makes a gap in a thin wall near ({:.2f}, "
                                      "{:.2f}); set it to 1 to keep every wall",
                                      place->x, place->y));
    }
    downsample(canvas, step);
  }
  try {
    const auto map = std::make_shared<Figure>(canvas.grid, std::move(canvas.cells), canvas.walls);
    map->scenery = canvas.scenery;
    const bool is_empty = map->outline().edges.empty() && !map->scenery;
    if (is_empty && low == settings.extent.low && high == settings.extent.high) return std::nullopt;
    const Blueprint blueprint{.flags = flag::obstacle | flag::map | flag::fixed, .group = group};
    return Object{.blueprint = std::make_shared<Blueprint>(blueprint),
                  .figure = map,
                  .color = settings.map_color};
  } catch (const Error& error) {
    throw LocatedError(location, error.what());
  }
}

Grid make_grid(const PluginSpec& map, Box extent, std::uint64_t seed, const ReadingContext& context,
               std::vector<std::uint8_t>& cells, FunctionRef<void(std::string_view)> add_input) {
  Canvas canvas(extent, seed, nullptr);
  const Instance plugin(map.choice);
  plugin.configure(map.document.get(), context);
  plugin.call(&Descriptor::generate, canvas, "generate");
  cells = std::move(canvas.cells);
  for (const std::string& path : canvas.inputs) add_input(path);
  return {canvas.grid.extent, canvas.grid.columns, canvas.grid.rows, cells};
}

void take_extent(Settings& settings, const Object& map) {
  const Node* const given = settings.source->find("world");
  for (const std::string_view key : {"width", "height", "offset"}) {
    if (given != nullptr && given->find(key) != nullptr) return;
  }
  const Box area = map.figure->grid().extent;
  settings.extent = {area.low, area.low + area.size()};
}

}  // namespace paddock::core
