#include "placed_sensor.hpp"

#include <paddock/rotation.hpp>
#include <paddock/sensor_cost.hpp>
#include <paddock/vision_channels.hpp>

namespace coverage {

std::optional<PlacedSensor> placed_sensor(const World& world, Index object, std::size_t slot) {
  namespace view3d = vision::view3d;
  // The frame that looks along x with z up, within a camera's optical one.
  constexpr Quaternion ahead{0.5, 0.5, -0.5, 0.5};
  const SensorInfo info = world.sensor(object, slot);
  const std::span<const double> flat = info.values<double>(view::channel),
                                solid = info.values<double>(view3d::channel),
                                own_pose = info.values<double>(vision::sensor_pose),
                                cost = info.values<double>(view::cost);
  const Pose pose = world.bodies().pose(object);
  PlacedSensor sensor{.type = std::string(info.type),
                      .label = std::string(world.object(object).name),
                      .cost = cost.empty() ? 1 : cost[0],
                      .carrier = object,
                      .placed = {pose.x, pose.y, 0},
                      .rpy = {0, 0, pose.theta}};
  View3d& in_3d = sensor.in_3d;
  if (solid.size() >= view3d::size && own_pose.size() == to_numbers({}).size()) {
    in_3d = {solid[view3d::is_pinhole] != 0 ? View3d::Form::pinhole : View3d::Form::band,
             to_pose(own_pose),
             {solid[view3d::azimuth_min], solid[view3d::azimuth_max]},
             {solid[view3d::elevation_min], solid[view3d::elevation_max]}};
    if (in_3d.form == View3d::Form::pinhole) in_3d.pose.rotation = in_3d.pose.rotation * ahead;
    sensor.position = {in_3d.pose.position.x, in_3d.pose.position.y};
    sensor.theta = yaw_of(in_3d.pose.rotation);
    sensor.angle = in_3d.azimuth[1] - in_3d.azimuth[0];
    sensor.range_min = solid[view3d::range_min];
    sensor.range_max = solid[view3d::range_max];
    sensor.placed = in_3d.pose.position;
    sensor.rpy = to_rpy(in_3d.pose.rotation);
    return sensor;
  }
  if (flat.size() < view::size) return std::nullopt;
  sensor.position =
      pose.position() + rotate({flat[view::mount_x], flat[view::mount_y]}, direction(pose.theta));
  sensor.theta = pose.theta + flat[view::mount_theta];
  sensor.angle = flat[view::angle];
  sensor.range_min = flat[view::range_min];
  sensor.range_max = flat[view::range_max];
  in_3d.azimuth = {-sensor.angle / 2, sensor.angle / 2};
  // NaN leaves the height to the middle of its carrier.
  in_3d.pose = own_pose.size() == to_numbers({}).size()
                   ? to_pose(own_pose)
                   : Pose3{{sensor.position.x, sensor.position.y, std::nan("")},
                           about({0, 0, 1}, sensor.theta)};
  return sensor;
}

PlacedSensor moved(PlacedSensor sensor, Vec3 position, std::array<double, 3> rpy) {
  Pose3& pose = sensor.in_3d.pose;
  if (std::isnan(pose.position.z)) pose.position.z = 0;
  pose = Pose3{position, from_rpy(rpy)} * pose;
  sensor.position = Vec2{position.x, position.y} + rotate(sensor.position, direction(rpy[2]));
  sensor.theta += rpy[2];
  sensor.placed = position;
  sensor.rpy = rpy;
  return sensor;
}

std::vector<PlacedSensor> mounted_sensors(const World& world) {
  std::vector<PlacedSensor> sensors;
  for (const Index i : world.in_id_order()) {
    for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
      if (std::optional<PlacedSensor> sensor = placed_sensor(world, i, slot))
        sensors.push_back(std::move(*sensor));
    }
  }
  return sensors;
}

}  // namespace coverage
