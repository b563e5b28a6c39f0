// Fog of map: which cells have been seen. It affects nothing else.
#include <algorithm>
#include <paddock/sdk.hpp>
#include <utility>

namespace {

using namespace paddock;

class Fog {
 public:
  std::optional<double> resolution;
  Color color = {0.55F, 0.58F, 0.62F, 1};
  double alpha = 0.9;

  static constexpr std::array params{
      param<&Fog::resolution>("resolution", "Size of a cell; by default the map's, or else 0.1")
          .in("m")
          .above(0),
      param<&Fog::color>("color", "Colour of what has not been seen"),
      param<&Fog::alpha>("alpha", "Its opacity").between(0, 1)};

  void build(Setup& setup) {
    extent_ = setup.world().extent();
    const Vec2 size = extent_.size();
    const Grid& map = setup.world().geometry().grid();
    const double side =
        resolution.value_or(map.columns > 0 ? size.x / static_cast<double>(map.columns) : 0.1);
    const double columns = std::max(std::nearbyint(size.x / side), 1.0),
                 rows = std::max(std::nearbyint(size.y / side), 1.0);
    if (columns * rows > 1 << 28)
      throw Error("the fog would have more than 2^28 cells; give a larger resolution",
                  "resolution");
    columns_ = static_cast<std::size_t>(columns);
    rows_ = static_cast<std::size_t>(rows);
    cell_ = {size.x / columns, size.y / rows};

    seen_ =
        setup.shared<std::uint8_t>("explored_cells", std::vector<std::uint8_t>(columns_ * rows_));
    setup.shared<std::int64_t>("explored_size", std::array{static_cast<std::int64_t>(columns),
                                                           static_cast<std::int64_t>(rows)});
    count_ = setup.shared<std::int64_t>("explored_count", std::array{std::int64_t{0}});
    share_ = setup.shared<double>("explored", std::array{0.0});
    tile_columns_ = (columns_ + tile - 1) / tile;
    std::vector<std::uint8_t> unseen(tile_columns_ * ((rows_ + tile - 1) / tile));
    for (std::size_t k = 0; k < unseen.size(); ++k) {
      unseen[k] = static_cast<std::uint8_t>(std::min(tile, columns_ - k % tile_columns_ * tile) *
                                            std::min(tile, rows_ - k / tile_columns_ * tile));
    }
    unseen_ = setup.shared<std::uint8_t>("unexplored_in_tiles", unseen);
    ranges_ = setup.input<float>("ranges", Setup::Need::optional);
    angles_ = setup.input<double>("angles", Setup::Need::optional);
    view_ = setup.input<double>(view::channel, Setup::Need::optional);
    sector_ = setup.input<double>("sector", Setup::Need::optional);
  }

  void post_step(World& world) const {
    const Bodies& bodies = world.bodies();
    for (Index i = 0; i < bodies.size; ++i) {
      if (!ranges_[i].empty() && angles_[i].size() == ranges_[i].size() &&
          view_[i].size() >= view::size) {
        reveal_beams(bodies, i);
      } else if (sector_[i].size() == 2) {
        reveal_sector(bodies.position(i), bodies.heading(i), sector_[i][0], sector_[i][1]);
      }
    }
    share_[0][0] = static_cast<double>(count_[0][0]) / static_cast<double>(columns_ * rows_);
  }

  void measure(Metrics report) const { report("explored", share_[0][0]); }

  void render(const World& world, Frame& frame) const {
    const std::span<std::uint32_t> pixels = world.scratch<std::uint32_t>(columns_ * rows_);
    const std::uint32_t unseen = to_pixel(with_opacity(color, alpha));
    std::ranges::transform(seen_[0], pixels.begin(),
                           [&](std::uint8_t seen) { return seen != 0 ? 0 : unseen; });
    frame.add({.form = Primitive::Form::image,
               .style = {.layer = 1.5F},
               .points = std::array{extent_.low, extent_.high},
               .pixels = {pixels.data(), rows_, columns_, columns_}});
    frame.add_note("Explored " + std::to_string(static_cast<int>(100 * share_[0][0])) + "%");
  }

 private:
  static constexpr std::size_t tile = 8;  // cells along a side; a tile that is all seen is skipped

  std::uint8_t& unseen_around(std::size_t column, std::size_t row) const {
    return unseen_[0][row / tile * tile_columns_ + column / tile];
  }
  bool is_seen(std::size_t column, std::size_t row) const {
    return seen_[0][row * columns_ + column] != 0;
  }

  void reveal(std::size_t column, std::size_t row) const {
    seen_[0][row * columns_ + column] = 1;
    ++count_[0][0];
    --unseen_around(column, row);
  }

  /// Gives how many strides it is safe to go on by. `per_cell` is the strides to a cell along each
  /// axis.
  std::int64_t reveal_point(Vec2 point, Vec2 per_cell) const {
    const double x = (point.x - extent_.low.x) / cell_.x, y = (point.y - extent_.low.y) / cell_.y;
    if (!(x >= 0 && y >= 0 && x < static_cast<double>(columns_) && y < static_cast<double>(rows_)))
      return 1;
    const auto column = static_cast<std::uint32_t>(x), row = static_cast<std::uint32_t>(y);
    if (unseen_around(column, row) != 0) {
      if (!is_seen(column, row)) reveal(column, row);
      return 1;
    }
    const auto to_edge = [](double place, std::uint32_t cell, double strides) {
      const double within = place - (cell - cell % std::uint32_t{tile});
      return ((strides > 0 ? tile - within : within) - 1e-6) * std::abs(strides);
    };
    const double room = std::min(to_edge(x, column, per_cell.x), to_edge(y, row, per_cell.y));
    return 1 + static_cast<std::int64_t>(std::max(room, 0.0));
  }

  void reveal_beams(const Bodies& bodies, Index i) const {
    const std::span<const double> mount = view_[i];
    const Vec2 origin = bodies.position(i) +
                        rotate({mount[view::mount_x], mount[view::mount_y]}, bodies.heading(i));
    const double spacing = std::min(cell_.x, cell_.y) / 2;
    // Only points this near to the sensor, and no nearer, can lie in the world.
    const double to_middle = length(origin - 0.5 * (extent_.low + extent_.high)),
                 half = length(extent_.size()) / 2;
    const auto first = static_cast<std::int64_t>(std::max(to_middle - half, 0.0) / spacing);
    for (std::size_t k = 0; k < ranges_[i].size(); ++k) {
      const Vec2 way = direction(bodies.theta[i] + mount[view::mount_theta] + angles_[i][k]);
      const double range = std::min<double>(ranges_[i][k], to_middle + half);
      const auto strides = [&](double cell, double share) {
        return std::clamp(cell / (spacing * share), -1e12, 1e12);
      };
      const Vec2 per_cell{strides(cell_.x, way.x), strides(cell_.y, way.y)};
      for (std::int64_t n = first; static_cast<double>(n) * spacing < range;)
        n += reveal_point(origin + static_cast<double>(n) * spacing * way, per_cell);
      reveal_point(origin + std::max(range, 0.0) * way, per_cell);
    }
  }

  void reveal_sector(Vec2 apex, Vec2 heading, double angle, double reach) const {
    if (std::isnan(angle + reach)) return;
    const auto place = [](double offset, double cell, std::size_t count) {
      return static_cast<std::size_t>(
          std::clamp(offset / cell, 0.0, static_cast<double>(count - 1)));
    };
    const Vec2 from = apex - extent_.low;
    const double least_cosine = std::cos(std::min(angle / 2, pi));
    for (std::size_t row = place(from.y - reach, cell_.y, rows_);
         row <= place(from.y + reach, cell_.y, rows_); ++row) {
      for (std::size_t column = place(from.x - reach, cell_.x, columns_);
           column <= place(from.x + reach, cell_.x, columns_); ++column) {
        if (unseen_around(column, row) == 0) column |= tile - 1;
        if (column >= columns_ || is_seen(column, row)) continue;
        const Vec2 way = Vec2{(static_cast<double>(column) + 0.5) * cell_.x,
                              (static_cast<double>(row) + 0.5) * cell_.y} -
                         from;
        if (length(way) <= reach &&
            (angle >= 2 * pi || dot(way, heading) >= least_cosine * length(way)))
          reveal(column, row);
      }
    }
  }

  Box extent_;
  Vec2 cell_;
  std::size_t columns_ = 0, rows_ = 0, tile_columns_ = 0;
  Channel<std::uint8_t> seen_, unseen_;
  Channel<std::int64_t> count_;
  Channel<double> share_;
  Input<float> ranges_;
  Input<double> angles_, view_, sector_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Fog>("fog", "Tracks which cells lidars and fields of view have seen")
                   .also_named("fog_map"))
