#include "beams.hpp"

namespace {

using namespace paddock;

struct Lidar {
  static constexpr std::string_view batched_by = sensors3d::RayMount::batched_by;

  Beams beams;
  bool has_velocity = false;
  BeamStyle style;
  Channel<float> velocity_x, velocity_y;

  static constexpr std::array params{
      include<&Lidar::beams>(),
      param<&Lidar::has_velocity>("has_velocity",
                                  "Also read the world velocity of the body that each beam hits"),
      include<&Lidar::style>(),
      param<&Lidar::style>(
          "plot", "Drawing options; they override the same keys given directly on the sensor")};

  void build(Setup& setup) {
    beams.build(setup);
    if (!has_velocity) return;
    velocity_x = setup.reading<float>("velocity_x", beams.count()).in("m/s");
    velocity_y = setup.reading<float>("velocity_y", beams.count()).in("m/s");
  }

  void render(const World& world, Frame& frame) const {
    beams.for_each_shown(
        world, frame, style,
        [&](std::size_t, const Viewpoint&, const Primitive& fan) { frame.add(fan); });
  }

  void sense(const Sensors& sensors) const {
    beams.scan(
        sensors, has_velocity,
        [&](std::size_t i, const Viewpoint&, std::span<float> ranges, std::span<const Index> hits) {
          for (std::size_t k = 0; k < hits.size(); ++k) {
            velocity_x.of(sensors)[i][k] =
                hits[k] == nobody ? 0 : static_cast<float>(sensors.bodies.vx[hits[k]]);
            velocity_y.of(sensors)[i][k] =
                hits[k] == nobody ? 0 : static_cast<float>(sensors.bodies.vy[hits[k]]);
          }
          if (beams.noise || beams.range_min > 0) distort(sensors.random(i), ranges);
        });
  }

  /// Adds any noise to the hits, and keeps them within the lidar's limits.
  void distort(Random random, std::span<float> ranges) const {
    const auto least = static_cast<float>(beams.range_min);
    const auto miss = static_cast<float>(beams.range_max);
    if (beams.noise) {
      for (float& range : ranges) {
        if (range < miss) range = static_cast<float>(random.normal(range, beams.deviation));
      }
    }
    for (float& range : ranges) range = std::min(std::max(range, least), miss);
  }
};

}  // namespace

PADDOCK_EXPORT(
    sensor<Lidar>(
        "lidar2d",
        "A 2D lidar: a fan of beams, each of which measures the range to the nearest outline")
        .also_named("default"))
