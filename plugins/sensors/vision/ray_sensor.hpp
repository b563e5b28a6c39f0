// What cameras and 3D lidars share: their channels beside the images, and their points.
#pragma once

#include <paddock/sensor_cost.hpp>

#include "ray_mount.hpp"
#include "vision_channels.hpp"

namespace sensors3d {

class RaySensor {
 protected:
  /// Declares the channels that every such sensor has. `view` is as in `vision::view3d`.
  void declare(Setup& setup, const std::array<double, vision::view3d::size>& view, double cost) {
    stamp_ = setup.reading<double>(vision::stamp).in("s");
    pose_ = setup.reading<double>(vision::sensor_pose, 7);
    setup.shared<double>(vision::view3d::channel, view);
    setup.shared<double>(view::cost, std::array{cost});
    carriers_ = &setup.members();
  }

  void declare_points(Setup& setup, std::size_t most) {
    points_ = setup.array<float>(vision::points, {most, 3});
    point_count_ = setup.reading<std::int32_t>(vision::point_count);
  }

  void note_frame(const Sensors& sensors, std::size_t i, const Pose3& pose) const {
    stamp_.of(sensors)[i][0] = sensors.world.clock().time;
    std::ranges::copy(to_numbers(pose), pose_.of(sensors)[i].begin());
  }

  /// A point for each finite distance, and zeros after the last.
  void store_points(const Sensors& sensors, std::size_t i, std::span<const float> distances) const {
    if (!points_) return;
    const std::span<float> row = points_.of(sensors)[i];
    std::int32_t& count = point_count_.of(sensors)[i][0];
    std::size_t used = 0;
    for (std::size_t k = 0; k < distances.size(); ++k) {
      if (std::isinf(distances[k])) continue;
      for (std::size_t axis = 0; axis < 3; ++axis)
        row[used + axis] = distances[k] * directions[k][axis];
      used += 3;
    }
    const std::size_t used_before = std::min(3 * static_cast<std::size_t>(count), row.size());
    if (used_before > used) std::ranges::fill(row.first(used_before).subspan(used), 0.0F);
    count = static_cast<std::int32_t>(used / 3);
  }

  Pose3 last_pose(std::size_t row) const { return to_pose(pose_[row]); }
  std::span<const Index> carriers() const { return *carriers_; }

  void draw_points(const World& world, Frame& frame) const {
    constexpr std::size_t most_shown = 400'000;  // of all this batch's sensors
    constexpr double dot_radius = 0.9;           // points
    if (!points_) return;
    const std::size_t stride = carriers().size() * directions.size() / most_shown + 1;
    std::vector<Float3> shown;
    for (std::size_t row = 0; row < carriers().size(); ++row) {
      if (!frame.shows_sensors(carriers()[row])) continue;
      const std::span<const float> all = points_[row];
      const auto count =
          std::min(static_cast<std::size_t>(point_count_[row][0]), directions.size());
      shown.clear();
      for (std::size_t k = 0; k < count; k += stride)
        shown.push_back({all[3 * k], all[3 * k + 1], all[3 * k + 2]});
      frame.add({.form = Primitive::Form::cloud,
                 .style = {.layer = 0.5F},
                 .size = dot_radius,
                 .object = world.bodies().id[carriers()[row]],
                 .part = points_part,
                 .pose = last_pose(row),
                 .vertices = shown});
    }
  }

  RayMount mount;
  std::vector<Float3> directions;  // row after row, in the sensor's frame

 private:
  Channel<double> stamp_, pose_;
  Channel<float> points_;
  Channel<std::int32_t> point_count_;
  const std::span<const Index>* carriers_ = nullptr;
};

}  // namespace sensors3d
