// A lidar whose beams form a grid of azimuths and elevations.
#pragma once

#include "ray_sensor.hpp"

namespace sensors3d {

inline constexpr double degree = pi / 180;

struct LidarKeys {
  int columns = 360, rows = 16;
  std::array<double, 2> azimuth{0, 2 * pi}, elevation{-15 * degree, 15 * degree};
  double range_min = 0.1, range_max = 40;
  double deviation = 0, dropout = 0;
  Surfaces surfaces = Surfaces::collisions;
  RayMountKeys mount;

  using K = LidarKeys;
  static constexpr int most_in_a_line = 65'536;
  static constexpr std::array params{
      include<&K::mount>(),
      param<&K::columns>(
          "columns",
          "Number of beams in each row; over a full turn, no beam is placed at the end angle")
          .between(1, most_in_a_line),
      param<&K::rows>("rows", "Number of rows of beams, including one at each end of 'elevation'")
          .between(1, most_in_a_line),
      param<&K::azimuth>(
          "azimuth", "First and last horizontal angle of the beams, anticlockwise from the x axis")
          .in("rad"),
      param<&K::elevation>("elevation", "Lowest and highest vertical angle of the beams").in("rad"),
      param<&K::range_min>("range_min", "Minimum range; nearer hits are dropped")
          .in("m")
          .at_least(0),
      param<&K::range_max>("range_max", "Maximum range").in("m").above(0),
      param<&K::deviation>("std", "Standard deviation of the Gaussian noise on each range")
          .in("m")
          .at_least(0),
      param<&K::dropout>("dropout", "Probability that a hit is lost").between(0, 1),
      param<&K::surfaces>(
          "surfaces",
          "Whether beams hit the collision shapes or the visual shapes of models and scenes")
          .one_of("collisions visuals")};
};

class Lidar3d : public RaySensor {
 public:
  static constexpr std::string_view batched_by = RayMount::batched_by;

  LidarKeys keys;
  static constexpr std::array params{include<&Lidar3d::keys>()};

  void build(Setup& setup);
  void sense(const Sensors& sensors) const;
  void render(const World& world, Frame& frame) const { draw_points(world, frame); }

 private:
  void check_keys() const;

  Channel<float> ranges_;
};

}  // namespace sensors3d
