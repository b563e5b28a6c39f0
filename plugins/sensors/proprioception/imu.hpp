#pragma once

#include "mount.hpp"

namespace proprioception {

struct Imu : MountedSensor {
  MountKeys mount;
  double orientation_std = 0, gyro_std = 0, accel_std = 0;
  std::array<double, 3> gyro_bias{}, accel_bias{};
  Channel<double> orientation, angular_velocity, linear_acceleration;

  static constexpr std::array params{
      include<&Imu::mount>(),
      param<&Imu::orientation_std>("orientation_std",
                                   "Standard deviation of the orientation noise about each axis")
          .in("rad")
          .at_least(0),
      param<&Imu::gyro_std>("gyro_std",
                            "Standard deviation of the angular velocity noise on each axis")
          .in("rad/s")
          .at_least(0),
      param<&Imu::accel_std>("accel_std",
                             "Standard deviation of the acceleration noise on each axis")
          .in("m/s^2")
          .at_least(0),
      param<&Imu::gyro_bias>("gyro_bias", "Constant error added to every angular velocity")
          .in("rad/s"),
      param<&Imu::accel_bias>("accel_bias", "Constant error added to every acceleration")
          .in("m/s^2")};

  void build(Setup& setup) {
    attach(setup, "imu", mount);
    track_forces();
    orientation = setup.reading<double>("orientation", 4);
    angular_velocity = setup.reading<double>("angular_velocity", 3).in("rad/s");
    linear_acceleration = setup.reading<double>("linear_acceleration", 3).in("m/s²");
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const Multibody& own = body(sensors, i);
      const Placement at = placement(own);
      note_reading(sensors, i, at.pose);
      const Vec3 spin = own.twist(carrier()).angular;
      const Twist3 at_origin = own.specific_force(carrier());
      const Vec3 tangential = perpendicular(at_origin.angular, at.lever);
      const Vec3 centripetal = perpendicular(spin, perpendicular(spin, at.lever));
      const Vec3 specific_force = at_origin.linear + tangential + centripetal;

      Random random = sensors.random(i);
      const Quaternion to_sensor = at.pose.rotation.inverse();
      store(at.pose.rotation * from_rotation_vector(noise3(random, orientation_std)),
            orientation.of(sensors)[i]);
      store(to_sensor.turn(spin) + to_vec3(gyro_bias) + noise3(random, gyro_std),
            angular_velocity.of(sensors)[i]);
      store(to_sensor.turn(specific_force) + to_vec3(accel_bias) + noise3(random, accel_std),
            linear_acceleration.of(sensors)[i]);
    }
  }
};

}  // namespace proprioception
