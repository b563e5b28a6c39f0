#pragma once

#include "mount.hpp"

namespace proprioception {

struct ForceTorque : MountedSensor {
  enum class Axes { sensor, base, world };

  MountKeys mount;
  Axes axes = Axes::sensor;
  double force_std = 0, torque_std = 0;
  Channel<double> force, torque;

  using S = ForceTorque;
  static constexpr std::array params{
      include<&S::mount>(),
      param<&S::axes>("frame", "The coordinate frame of the readings").one_of("sensor base world"),
      param<&S::force_std>("force_std", "Standard deviation of the force noise on each axis")
          .in("N")
          .at_least(0),
      param<&S::torque_std>("torque_std", "Standard deviation of the torque noise on each axis")
          .in("N m")
          .at_least(0)};

  void build(Setup& setup) {
    attach(setup, "force_torque", mount);
    track_forces();
    force = setup.reading<double>("force", 3).in("N");
    torque = setup.reading<double>("torque", 3).in("N m");
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const Multibody& own = body(sensors, i);
      const Placement at = placement(own);
      const Wrench wrench = own.wrench(carrier());
      const Vec3 about_sensor = wrench.torque - perpendicular(at.lever, wrench.force);

      Quaternion from_world;
      if (axes == Axes::sensor) from_world = at.pose.rotation.inverse();
      if (axes == Axes::base) from_world = own.pose(Multibody::base).rotation.inverse();
      note_reading(sensors, i, {at.pose.position, from_world.inverse()});
      Random random = sensors.random(i);
      store(from_world.turn(wrench.force) + noise3(random, force_std), force.of(sensors)[i]);
      store(from_world.turn(about_sensor) + noise3(random, torque_std), torque.of(sensors)[i]);
    }
  }
};

}  // namespace proprioception
