// A frequency-modulated lidar, which reads each hit's radial velocity as well as its range.
#include <paddock/sensor_cost.hpp>

#include "beams.hpp"
#include "body_motion.hpp"

namespace {

using namespace paddock;

struct FmcwStyle {
  BeamStyle beams;
  bool velocity_color = true, show_velocity_markers = true;
  double velocity_color_max = 2, velocity_linewidth = 2.5, no_hit_linewidth = 0.8,
         no_hit_alpha = 0.03;
  double velocity_marker_size = 36, velocity_marker_edge_width = 0.6;
  Color no_hit_color = rgb(0xD3D3D3), zero_velocity_color = rgb(0x00FFFF),
        positive_velocity_color = rgb(0xDC143C);
  Color negative_velocity_color = rgb(0x4169E1), velocity_marker_edge_color;

  using S = FmcwStyle;
  static constexpr std::array params{
      include<&S::beams>(),
      param<&S::velocity_color>("velocity_color", "Colour the beams by radial velocity"),
      param<&S::velocity_color_max>("velocity_color_max",
                                    "Radial speed that is drawn in the strongest colour")
          .in("m/s")
          .above(0),
      param<&S::velocity_linewidth>("velocity_linewidth", "Width of a beam that hits")
          .in("pt")
          .at_least(0),
      param<&S::no_hit_linewidth>("no_hit_linewidth", "Width of a beam that misses")
          .in("pt")
          .at_least(0),
      param<&S::no_hit_alpha>("no_hit_alpha", "Opacity of a beam that misses").between(0, 1),
      param<&S::no_hit_color>("no_hit_color", "Colour of a beam that misses"),
      param<&S::zero_velocity_color>("zero_velocity_color", "Colour for a target at rest"),
      param<&S::positive_velocity_color>("positive_velocity_color", "Colour for a receding target"),
      param<&S::negative_velocity_color>("negative_velocity_color",
                                         "Colour for an approaching target"),
      param<&S::show_velocity_markers>("show_velocity_markers", "Mark each hit"),
      param<&S::velocity_marker_size>("velocity_marker_size", "Area of a marker")
          .in("pt^2")
          .at_least(0),
      param<&S::velocity_marker_edge_color>("velocity_marker_edge_color",
                                            "Colour of a marker's edge"),
      param<&S::velocity_marker_edge_width>("velocity_marker_edge_width",
                                            "Width of a marker's edge")
          .in("pt")
          .at_least(0)};
};

struct FmcwLidar {
  static constexpr std::string_view batched_by = sensors3d::RayMount::batched_by;

  Beams beams;
  bool motion_compensate = false;
  double velocity_noise_std = 0;
  FmcwStyle style;
  Channel<float> radial_velocity;
  Channel<std::uint8_t> valid;
  BodyMotion motion;

  static constexpr std::array params{
      include<&FmcwLidar::beams>(),
      param<&FmcwLidar::motion_compensate>(
          "motion_compensate", "Remove the sensor's own motion from the radial velocities"),
      param<&FmcwLidar::velocity_noise_std>(
          "velocity_noise_std",
          "Standard deviation of the noise on radial velocity; applies even if 'noise' is false")
          .in("m/s")
          .at_least(0),
      include<&FmcwLidar::style>(),
      param<&FmcwLidar::style>(
          "plot", "Drawing options; they override the same keys given directly on the sensor")};

  void build(Setup& setup) {
    beams.build(setup);
    radial_velocity = setup.reading<float>("radial_velocity", beams.count()).in("m/s");
    valid = setup.reading<std::uint8_t>("valid", beams.count());
    constexpr double relative_cost = 3;  // its price, a plain lidar's being 1
    setup.shared<double>(view::cost, std::array{relative_cost});
  }

  void reset(World&) { motion.reset(); }
  void pre_step(World& world) { motion.pre_step(world); }
  void post_step(World& world) { motion.post_step(world); }
  void save(ByteSink sink) const { motion.save(sink); }
  void load(std::span<const std::byte> bytes) { motion.load(bytes); }

  void render(const World& world, Frame& frame) const {
    beams.for_each_shown(world, frame, style.beams,
                         [&](std::size_t row, const Viewpoint& view, const Primitive& fan) {
                           if (style.velocity_color) draw_by_velocity(frame, row, view, fan);
                           else frame.add(fan);
                         });
  }

  /// Draws each beam of `fan` on its own, in the colour of its radial velocity.
  void draw_by_velocity(Frame& frame, std::size_t row, const Viewpoint& view,
                        const Primitive& fan) const {
    const auto add = [&](Primitive::Form form, Style look, std::span<const Vec2> points,
                         double size = 0) {
      look.views = fan.style.views;
      frame.add({.form = form,
                 .style = look,
                 .points = points,
                 .size = size,
                 .object = fan.object,
                 .part = fan.part});
    };
    const auto add_beam = [&](std::span<const Vec2> ends, Color color, double width) {
      add(Primitive::Form::segments,
          {.line = color, .line_width = static_cast<float>(width), .layer = fan.style.layer}, ends);
    };
    for (std::size_t k = 0; k < fan.ranges.size(); ++k) {
      const std::array ends{view.position, view.position + fan.ranges[k] * beams.way(view, k)};
      if (valid[row][k] == 0) {
        add_beam(ends, with_opacity(style.no_hit_color, style.no_hit_alpha),
                 style.no_hit_linewidth);
        continue;
      }
      const double share = radial_velocity[row][k] / style.velocity_color_max;
      const Color strongest =
          share > 0 ? style.positive_velocity_color : style.negative_velocity_color;
      const Color color = mix(style.zero_velocity_color, strongest, std::fmin(std::abs(share), 1));
      add_beam(ends, with_opacity(color, style.beams.alpha), style.velocity_linewidth);
      if (!style.show_velocity_markers) continue;
      const Style marker{.fill = color,
                         .line = style.velocity_marker_edge_color,
                         .line_width = static_cast<float>(style.velocity_marker_edge_width)};
      const double radius = std::sqrt(style.velocity_marker_size) / 2;  // pt, from an area
      add(Primitive::Form::markers, marker, std::span(ends).last(1), radius);
    }
  }

  void sense(const Sensors& sensors) const {
    const auto least = static_cast<float>(beams.range_min);
    const auto most = static_cast<float>(beams.range_max);
    HitVelocities velocities(motion, sensors.world);
    beams.scan(
        sensors, true,
        [&](std::size_t i, const Viewpoint& view, std::span<float> ranges,
            std::span<const Index> hits) {
          const Vec2 own =
              motion_compensate ? Vec2{} : velocities.at(sensors.carrier[i], view.position);
          const std::span<float> radial = radial_velocity.of(sensors)[i];
          const std::span<std::uint8_t> is_valid = valid.of(sensors)[i];
          Random random = sensors.random(i);
          for (std::size_t k = 0; k < ranges.size(); ++k) {
            const double true_range = ranges[k];
            if (hits[k] != nobody && beams.noise)
              ranges[k] = static_cast<float>(random.normal(true_range, beams.deviation));
            is_valid[k] = hits[k] != nobody && ranges[k] >= least && ranges[k] <= most ? 1 : 0;
            if (is_valid[k] == 0) {
              ranges[k] = most;
              radial[k] = 0;
              continue;
            }
            const Vec2 way = beams.way(view, k);
            const Vec2 target = velocities.at(hits[k], view.position + true_range * way);
            const double receding = dot(target - own, way);
            radial[k] = static_cast<float>(
                velocity_noise_std > 0 ? random.normal(receding, velocity_noise_std) : receding);
          }
        });
  }
};

}  // namespace

PADDOCK_EXPORT(sensor<FmcwLidar>("fmcw_lidar2d",
                                 "A 2D lidar that also measures the radial velocity of each hit"))
