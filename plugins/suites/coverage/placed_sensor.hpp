// A sensor as a coverage study takes it: its place, and its field of view.
#pragma once

#include <paddock/rays3d.hpp>
#include <paddock/sdk.hpp>

namespace coverage {

using namespace paddock;

/// What a sensor sees in three dimensions.
struct View3d {
  enum class Form : std::uint8_t { plane, band, pinhole };

  Form form = Form::plane;                       // which a 2D sensor has
  Pose3 pose;                                    // it looks along x, with z up
  std::array<double, 2> azimuth{}, elevation{};  // rad
};

/// A sensor in its place.
struct PlacedSensor {
  std::string type, label;
  Vec2 position;
  double theta = 0, angle = 0;  // rad: its heading, and the width of its view
  double range_min = 0, range_max = 0, cost = 1;
  Index carrier = nobody;
  View3d in_3d;
  Vec3 placed;  // of what carries it
  std::array<double, 3> rpy{};
  std::string config = "{}";  // JSON

  bool is_3d() const { return in_3d.form != View3d::Form::plane; }
  bool sees_all_round() const {
    constexpr double tolerance = 0.01;  // rad, as people write 6.28
    return angle >= 2 * pi - tolerance;
  }
};

/// The sensor in a slot of an object; nothing if it states no view.
std::optional<PlacedSensor> placed_sensor(const World& world, Index object, std::size_t slot);
/// The same sensor when the middle of its carrier is moved from the origin to a position and
/// angles.
PlacedSensor moved(PlacedSensor sensor, Vec3 position, std::array<double, 3> rpy);

/// Those that the world's own objects carry.
std::vector<PlacedSensor> mounted_sensors(const World& world);

}  // namespace coverage
