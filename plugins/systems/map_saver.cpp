// Writes what robots have mapped as a ROS map, at the end of the run.
#include <paddock/navigation.hpp>
#include <paddock/output_file.hpp>
#include <paddock/ros_map.hpp>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

class MapSaver final : public MapKeeper {
 public:
  static constexpr bool external = true;

  std::string file;

  static constexpr std::array params{
      param<&MapSaver::file>(
          "file", "The YAML file to write; the map's image is written beside it as a .pgm file")
          .required()};

  void build(Setup& setup) {
    setup.offer<MapKeeper>(*this);
    description_.emplace(file, setup.world(), "file");
    image_.emplace(ros_image_path(file), setup.world(), "file");
  }

  void keep(const Grid& map) noexcept override {
    if (!map.cells.empty()) maps_.push_back({map, {map.cells.begin(), map.cells.end()}});
  }

  void shutdown(World& world) {
    if (maps_.empty()) {
      if (world.clock().step == 0) return;
      throw Error(
          "no robot has built a map; give a robot the behavior 'explore', or 'navigate' with 'map: "
          "sensed'",
          "file");
    }
    std::vector<std::uint8_t> cells;
    const Grid whole = merged(cells);
    image_->commit(ros_image(whole));
    description_->commit(ros_description(whole, file));
  }

 private:
  struct Kept {
    Grid layout;
    std::vector<std::uint8_t> cells;
  };

  /// In the first one's cells, and cut down to what is known. What any has seen occupied is so.
  Grid merged(std::vector<std::uint8_t>& cells) const {
    const auto for_each_known = [&](const auto& visit) {
      for (const auto& [layout, own] : maps_) {
        for (std::size_t k = 0; k < own.size(); ++k) {
          const std::size_t row = k / layout.columns, column = k % layout.columns;
          const Vec2 middle{static_cast<double>(column) + 0.5, static_cast<double>(row) + 0.5};
          if (own[k] != Grid::unknown)
            visit(layout.extent.low + layout.cell_size().x * middle, own[k]);
        }
      }
    };
    const Grid& first = maps_.front().layout;
    const double cell = first.cell_size().x;
    Box box{{infinity, infinity}, {-infinity, -infinity}};
    for_each_known([&](Vec2 middle, std::uint8_t) { box = box.including(middle); });
    const Vec2 low = box.low - Vec2{cell / 2, cell / 2};
    const auto cells_in = [&](double metres) { return static_cast<std::size_t>(metres / cell); };
    const std::size_t columns = cells_in(box.high.x - low.x) + 1,
                      rows = cells_in(box.high.y - low.y) + 1;
    cells.assign(columns * rows, Grid::unknown);
    for_each_known([&](Vec2 middle, std::uint8_t state) {
      std::uint8_t& own = cells[cells_in(middle.y - low.y) * columns + cells_in(middle.x - low.x)];
      if (own != Grid::occupied) own = state;
    });
    const Vec2 size = cell * Vec2{static_cast<double>(columns), static_cast<double>(rows)};
    return {{low, low + size}, columns, rows, cells};
  }

  std::vector<Kept> maps_;
  std::optional<OutputFile> description_, image_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<MapSaver>("map_saver",
                                         "Saves the maps that robots have built, as a ROS map"))
