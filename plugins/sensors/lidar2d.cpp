#include "beams.hpp"
#include "body_motion.hpp"

namespace {

using namespace paddock;

struct Lidar {
  Beams beams;
  bool has_velocity = false;
  BeamStyle style;
  Channel<float> velocity_x, velocity_y;
  BodyMotion motion;  // empty without has_velocity

  static constexpr std::array params{
      include<&Lidar::beams>(),
      param<&Lidar::has_velocity>("has_velocity",
                                  "Also read the world velocity of the point that each beam hits"),
      include<&Lidar::style>(),
      param<&Lidar::style>("plot", "Drawing keys, which win over those beside it")};

  void build(Setup& setup) {
    beams.build(setup);
    if (!has_velocity) return;
    velocity_x = setup.reading<float>("velocity_x", beams.count());
    velocity_y = setup.reading<float>("velocity_y", beams.count());
  }

  void reset(World&) { motion.reset(); }
  void pre_step(World& world) {
    if (has_velocity) motion.pre_step(world);
  }
  void post_step(World& world) { motion.post_step(world); }
  void save(ByteSink sink) const { motion.save(sink); }
  void load(std::span<const std::byte> bytes) { motion.load(bytes); }

  void render(const World& world, Frame& frame) const {
    beams.for_each_shown(
        world, frame, style,
        [&](std::size_t, const Viewpoint&, const Primitive& fan) { frame.add(fan); });
  }

  void sense(const Sensors& sensors) const {
    const auto least = static_cast<float>(beams.range_min),
               miss = static_cast<float>(beams.range_max);
    beams.scan(sensors, has_velocity,
               [&](std::size_t i, const Viewpoint& view, std::span<float> ranges,
                   std::span<const Index> hits) {
                 if (has_velocity) read_velocities(sensors, i, view, ranges, hits);
                 if (beams.noise) add_noise(sensors.random(i), ranges);
                 if (!beams.noise && least == 0) return;
                 for (float& range : ranges) range = std::clamp(range, least, miss);
               });
  }

  void read_velocities(const Sensors& sensors, std::size_t i, const Viewpoint& view,
                       std::span<const float> ranges, std::span<const Index> hits) const {
    HitVelocities velocities(motion, sensors.world);
    for (std::size_t k = 0; k < hits.size(); ++k) {
      const Vec2 point = view.position + ranges[k] * beams.way(view, k);
      const Vec2 velocity = hits[k] == nobody ? Vec2{} : velocities.at(hits[k], point);
      velocity_x.of(sensors)[i][k] = static_cast<float>(velocity.x);
      velocity_y.of(sensors)[i][k] = static_cast<float>(velocity.y);
    }
  }

  void add_noise(Random random, std::span<float> ranges) const {
    const auto miss = static_cast<float>(beams.range_max);
    for (float& range : ranges) {
      if (range < miss) range = static_cast<float>(random.normal(range, beams.deviation));
    }
  }
};

}  // namespace

PADDOCK_EXPORT(sensor<Lidar>("lidar2d", "A fan of beams that read the range to the nearest outline")
                   .also_named("default"))
