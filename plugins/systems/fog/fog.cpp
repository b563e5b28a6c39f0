// Fog of map: which cells have been seen. It affects nothing else.
#include "explored.hpp"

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
      param<&Fog::color>("color", "Colour of the fog over cells that have not been seen"),
      param<&Fog::alpha>("alpha", "Opacity of the fog").between(0, 1)};

  void build(Setup& setup) {
    const Vec2 size = setup.world().extent().size();
    const Grid& map = setup.world().geometry().grid();
    const double side =
        resolution.value_or(map.columns > 0 ? size.x / static_cast<double>(map.columns) : 0.1);
    const double columns = std::max(std::nearbyint(size.x / side), 1.0),
                 rows = std::max(std::nearbyint(size.y / side), 1.0);
    if (columns * rows > 1 << 28)
      throw Error("the fog would have more than 2^28 cells; give a larger resolution",
                  "resolution");
    explored_.build(setup, static_cast<std::size_t>(columns), static_cast<std::size_t>(rows));
    ranges_ = setup.input<float>("ranges", Setup::Need::optional);
    angles_ = setup.input<double>("angles", Setup::Need::optional);
    view_ = setup.input<double>(view::channel, Setup::Need::optional);
    sector_ = setup.input<double>("sector", Setup::Need::optional);
  }

  void reset(World& world) { objects_changed(world); }
  void objects_changed(World& world) { last_scans_.assign(world.bodies().size, {}); }

  void post_step(World& world) {
    const Bodies& bodies = world.bodies();
    for (Index i = 0; i < bodies.size; ++i) {
      if (!ranges_[i].empty() && angles_[i].size() == ranges_[i].size() &&
          view_[i].size() >= view::size) {
        reveal_scan(bodies, i);
      } else if (sector_[i].size() == 2) {
        explored_.reveal_sector(bodies.position(i), bodies.heading(i), sector_[i][0],
                                sector_[i][1]);
      }
    }
    explored_.update_share();
  }

  void measure(Metrics report) const { report("explored", explored_.share()); }

  void render(const World& world, Frame& frame) const {
    const Table<const std::uint8_t> cells = explored_.cells();
    const std::span<std::uint32_t> pixels =
        world.scratch<std::uint32_t>(cells.count * cells.length);
    const std::uint32_t unseen = to_pixel(with_opacity(color, alpha));
    std::transform(cells.data, cells.data + pixels.size(), pixels.begin(),
                   [&](std::uint8_t seen) { return seen != 0 ? 0 : unseen; });
    frame.add({.form = Primitive::Form::image,
               .style = {.layer = 1.5F},
               .points = std::array{explored_.extent().low, explored_.extent().high},
               .pixels = {pixels.data(), cells.count, cells.length, cells.length}});
    frame.add_note("Explored " + std::to_string(static_cast<int>(100 * explored_.share())) + "%");
  }

 private:
  struct Scan {
    Vec2 origin;
    double theta = 0;
    std::vector<float> ranges;
    std::vector<double> angles;
    std::vector<Vec2> ways;  // of those
  };

  void reveal_scan(const Bodies& bodies, Index i) {
    const std::span<const double> mount = view_[i];
    const Vec2 origin = bodies.position(i) +
                        rotate({mount[view::mount_x], mount[view::mount_y]}, bodies.heading(i));
    const double theta = bodies.theta[i] + mount[view::mount_theta];
    Scan& last = last_scans_[i];
    if (!std::ranges::equal(last.angles, angles_[i])) {
      last = {.angles = {angles_[i].begin(), angles_[i].end()}};
      for (const double angle : last.angles) last.ways.push_back(direction(angle));
    }
    // A robot that stands, and reads what it read before, sees nothing new.
    if (origin == last.origin && theta == last.theta && std::ranges::equal(last.ranges, ranges_[i]))
      return;
    last.origin = origin;
    last.theta = theta;
    last.ranges.assign(ranges_[i].begin(), ranges_[i].end());
    explored_.reveal_beams(origin, theta, last.angles, last.ways, last.ranges);
  }

  fog::Explored explored_;
  std::vector<Scan> last_scans_;  // by object; they only save time
  Input<float> ranges_;
  Input<double> angles_, view_, sector_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Fog>("fog", "Tracks which cells lidars and fields of view have seen")
                   .also_named("fog_map"))
