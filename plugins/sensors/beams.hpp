// The fan of beams that both lidars have.
#pragma once

#include <algorithm>

#include "beams_3d.hpp"

struct BeamStyle {
  paddock::Color color = paddock::rgb(0xCC3311);
  double alpha = 0.3;

  static constexpr std::array params{
      paddock::param<&BeamStyle::color>("color", "Colour of the beams"),
      paddock::param<&BeamStyle::alpha>("alpha", "Opacity of the beams").between(0, 1)};
};

class Beams {
 public:
  /// Sensors are cast this many at a time, so that their readings are still cached for the noise.
  static constexpr std::size_t sensors_per_cast = 16;

  double range_min = 0, range_max = 10, angle_range = paddock::pi;
  int number = 100;
  std::array<double, 3> offset{};
  sensors3d::RayMountKeys mount;
  bool noise = false;
  double deviation = 0.2, scan_time = 0.1;

  static constexpr std::array params{
      paddock::param<&Beams::range_min>("range_min",
                                        "Minimum range; a nearer hit reads as this value in "
                                        "lidar2d, and as a miss in fmcw_lidar2d")
          .in("m")
          .at_least(0),
      paddock::param<&Beams::range_max>(
          "range_max", "Maximum range, which is also the reading of a beam that hits nothing")
          .in("m")
          .above(0),
      paddock::param<&Beams::angle_range>("angle_range",
                                          "Total angle that the beams span, up to a full turn")
          .in("rad")
          .at_least(0),
      paddock::param<&Beams::number>("number",
                                     "Number of beams, including one at each end of angle_range")
          .between(1, 65536),
      paddock::param<&Beams::offset>(
          "offset", "x, y and theta of the sensor in the frame of the object that carries it"),
      paddock::include<&Beams::mount>(),
      paddock::param<&Beams::noise>("noise", "Add Gaussian noise to the range of each hit"),
      paddock::param<&Beams::deviation>("std",
                                        "Standard deviation of the range noise, if 'noise' is true")
          .in("m")
          .at_least(0),
      paddock::param<&Beams::scan_time>(
          "scan_time", "Scan duration that is reported with each scan to IR-SIM scripts")
          .in("s")
          .at_least(0),
      paddock::retired("angle_std", "as in IR-SIM, only the ranges have noise"),
      paddock::retired("reso", "the beams are set by 'number' and 'angle_range'")};

  /// Declares "ranges", and the shared channels "angles" and "view".
  void build(paddock::Setup& setup) {
    if (range_min > range_max)
      throw paddock::Error("'range_min' is above 'range_max'", "range_min");
    // Files write a full turn with few digits; much more than that is probably in degrees.
    constexpr double written_rounding = 0.02;  // rad, as in 6.3
    if (angle_range > 2 * paddock::pi + written_rounding)
      setup.warn("'angle_range' is in radians, and is cut to a full turn", "angle_range");
    const double angle = std::min(angle_range, 2 * paddock::pi);
    fan_ = &setup.fan(count(), angle, range_max);
    ranges_ = setup.reading<float>("ranges", count()).in("m");
    angles_.assign(count(), 0);
    if (number > 1) {
      for (int k = 0; k < number; ++k)
        angles_[static_cast<std::size_t>(k)] = -angle / 2 + k * angle / (number - 1);
    }
    for (const double beam : angles_) directions_.push_back(paddock::direction(beam));
    setup.shared<double>("angles", angles_);
    setup.shared<double>(paddock::view::channel,
                         std::array{angle, range_min, range_max, offset[0], offset[1], offset[2]});
    mount_heading_ = paddock::direction(offset[2]);
    carriers_ = &setup.members();
    filter_.build(setup);
    if (Beams3d::is_needed(setup, mount))
      in_3d_.emplace(setup, mount, offset, directions_, range_max);
  }

  std::size_t count() const { return static_cast<std::size_t>(number); }
  /// The unit vector along beam k, in the world frame.
  paddock::Vec2 way(const paddock::Viewpoint& view, std::size_t k) const {
    return rotate(directions_[k], view.heading);
  }

  /// Casts every fan of the chunk, and calls `finish(i, viewpoint, ranges, hits)` for each sensor.
  /// `hits` is empty unless asked for.
  template <class Finish>
  void scan(const paddock::Sensors& sensors, bool with_hits, const Finish& finish) const {
    const std::span<paddock::Viewpoint> views =
        sensors.world.scratch<paddock::Viewpoint>(sensors_per_cast);
    paddock::Table<paddock::Index> hits;
    if (with_hits)
      hits = {sensors.world.scratch<paddock::Index>(sensors_per_cast * count()).data(),
              sensors_per_cast, count(), count()};
    if (in_3d_) [[unlikely]] {
      const paddock::RayScene& scene = in_3d_->scene();
      for (std::size_t i = 0; i < sensors.size; ++i) {
        in_3d_->cast(sensors, scene, i, ranges_.of(sensors)[i], hits[0]);
        finish(i, in_3d_->viewpoint(sensors.first_row + i), ranges_.of(sensors)[i], hits[0]);
      }
      return;
    }
    for (std::size_t first = 0; first < sensors.size; first += sensors_per_cast) {
      const std::size_t size = std::min(sensors_per_cast, sensors.size - first);
      for (std::size_t i = 0; i < size; ++i)
        views[i] = viewpoint(sensors.bodies, filter_.of(sensors, first + i));
      const paddock::Table<float> ranges = ranges_.of({sensors.first_row + first, size});
      sensors.geometry.cast(*fan_, views.first(size), ranges, hits);
      for (std::size_t i = 0; i < size; ++i) finish(first + i, views[i], ranges[i], hits[i]);
    }
  }

  /// Calls `draw(row, viewpoint, fan)` for each sensor that is to be shown. `fan` draws its beams.
  template <class Draw>
  void for_each_shown(const paddock::World& world, paddock::Frame& frame, const BeamStyle& style,
                      const Draw& draw) const {
    for (std::size_t row = 0; row < carriers_->size(); ++row) {
      const paddock::Index carrier = (*carriers_)[row];
      if (!frame.shows_sensors(carrier)) continue;
      const paddock::Viewpoint view =
          in_3d_ ? in_3d_->viewpoint(row) : viewpoint(world.bodies(), {carrier});
      const std::array points{view.position, view.position + way(view, 0)};
      paddock::Primitive fan{.form = paddock::Primitive::Form::fan,
                             .style = {.line = with_opacity(style.color, style.alpha),
                                       .line_width = 0.7F,
                                       .layer = 0.5F},
                             .points = points,
                             .size = number > 1 ? angles_[1] - angles_[0] : 0,
                             .ranges = ranges_[row],
                             .object = world.bodies().id[carrier],
                             .part = "beams"};
      if (in_3d_) {
        in_3d_->draw_hits(frame, row, fan);
        fan.style.views = paddock::Style::Views::only_2d;
      }
      draw(row, view, fan);
    }
  }

 private:
  paddock::Viewpoint viewpoint(const paddock::Bodies& bodies, paddock::Filter filter) const {
    const paddock::Index carrier = filter.ignore;
    const paddock::Vec2 heading = bodies.heading(carrier);
    return {bodies.position(carrier) + rotate(paddock::Vec2{offset[0], offset[1]}, heading),
            rotate(mount_heading_, heading), filter};
  }

  const std::span<const paddock::Index>* carriers_ = nullptr;
  const paddock::Fan* fan_ = nullptr;
  paddock::Channel<float> ranges_;
  std::vector<double> angles_;             // rad, of each beam in the sensor's frame
  std::vector<paddock::Vec2> directions_;  // the same as unit vectors
  paddock::Vec2 mount_heading_;
  SensorFilter filter_;
  std::optional<Beams3d> in_3d_;
};
