// A bumper. Each switch is a wedge that stands out a little from the body.
#include <algorithm>

#include "sensor_filter.hpp"

namespace {

using namespace paddock;

/// From the body's origin to the last of its outline along a unit vector.
double reach_along(const Shape& shape, Vec2 way) {
  double reach = 0;
  for (const Part& part : shape.parts) {
    for (std::size_t k = 0; k < part.points.size(); ++k) {
      const Vec2 a = part.points[k], b = part.points[(k + 1) % part.points.size()];
      const double left_of_a = cross(way, a), left_of_b = cross(way, b);
      // The ray may leave through the disc round `a`, or across the edge to `b`.
      if (std::abs(left_of_a) <= part.radius) {
        const double half_chord = std::sqrt(part.radius * part.radius - left_of_a * left_of_a);
        reach = std::max(reach, dot(way, a) + half_chord);
      }
      if (left_of_a * left_of_b < 0) reach = std::max(reach, cross(a, b) / cross(way, b - a));
    }
  }
  return reach;
}

struct Bump {
  int number = 3;
  double angle_range = pi, travel = 0.01;
  SensorFilter filter;
  Channel<std::uint8_t> pressed;

  static constexpr std::array params{
      param<&Bump::number>("number", "Number of switches, ordered from right to left")
          .between(1, 64),
      param<&Bump::angle_range>("angle_range", "Total angle that the switches span")
          .in("rad")
          .above(0)
          .at_most(6.3),
      param<&Bump::travel>("travel", "Distance by which the switches stand out from the body")
          .in("m")
          .above(0)};

  void build(Setup& setup) {
    filter.build(setup);
    pressed = setup.reading<std::uint8_t>("pressed", static_cast<std::size_t>(number));
  }

  void sense(const Sensors& sensors) const {
    constexpr double corner_spacing = 0.05;  // rad at most, along a wedge's outer arc
    const double span = std::min(angle_range, 2 * pi);
    const double width = span / number;
    const auto corners = static_cast<std::size_t>(width / corner_spacing) + 2;
    const std::span<Vec2> wedge = sensors.world.scratch<Vec2>(corners + 1);
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const Shape& shape = sensors.geometry.shape(sensors.carrier[i]);
      const Pose pose = sensors.bodies.pose(sensors.carrier[i]);
      const bool is_near =
          sensors.geometry.clearance(shape, pose, 2 * travel, filter.of(sensors, i)).object !=
          nobody;
      double from = -span / 2;
      for (std::uint8_t& reading : pressed.of(sensors)[i]) {
        reading = 0;
        if (!is_near) continue;
        wedge[corners] = {};
        for (std::size_t k = 0; k < corners; ++k) {
          const Vec2 way =
              direction(from + width * static_cast<double>(k) / static_cast<double>(corners - 1));
          wedge[k] = (reach_along(shape, way) + travel) * way;
        }
        const Part part{Part::Form::polygon, wedge};
        const Shape probe{{&part, 1}, {}, length(shape.center) + shape.radius + travel};
        reading = sensors.geometry.is_free(probe, pose, filter.of(sensors, i)) ? 0 : 1;
        from += width;
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(sensor<Bump>("bump", "A bumper: a row of contact switches round the body"))
