#pragma once

#include "mount.hpp"
#include "named_objects.hpp"

namespace proprioception {

/// It stands in for perception, and has no field of view; nothing hides an object from it.
struct Detector : MountedSensor {
  static constexpr std::size_t pose_size = 7;

  MountKeys mount;
  std::vector<std::string> objects;
  double range_max = infinity, position_std = 0, orientation_std = 0, dropout = 0;
  std::array<double, 3> position_bias{};
  std::vector<const Multibody*> targets;  // null for one that is not in the world
  Channel<std::uint8_t> detected;
  Channel<double> poses;

  using S = Detector;
  static constexpr std::array params{
      param<&S::objects>("objects", "Names of the objects to detect").items(1, 4096).required(),
      include<&S::mount>(),
      param<&S::range_max>("range_max", "Maximum distance at which an object is detected")
          .in("m")
          .above(0)
          .or_infinite(),
      param<&S::position_std>("position_std",
                              "Standard deviation of the position noise on each axis")
          .in("m")
          .at_least(0),
      param<&S::orientation_std>("orientation_std",
                                 "Standard deviation of the orientation noise about each axis")
          .in("rad")
          .at_least(0),
      param<&S::position_bias>("position_bias", "Constant error added to every position").in("m"),
      param<&S::dropout>("dropout", "Probability that an object is missed in a reading")
          .between(0, 1)};

  void build(Setup& setup) {
    attach(setup, "detector", mount);
    warn_of_unknown_objects(setup, objects, "objects");
    declare_names(setup, objects);
    detected = setup.reading<std::uint8_t>("detected", objects.size());
    poses = setup.reading<double>("poses", pose_size * objects.size());
    objects_changed(setup.world());
  }

  void reset(World& world) { objects_changed(world); }
  void objects_changed(World& world) {
    MountedSensor::objects_changed(world);
    targets.clear();
    for (const std::string& name : objects) {
      const Index target = world.find(name);
      targets.push_back(target == nobody ? nullptr : &physics().body(target));
    }
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const Pose3 frame = placement(body(sensors, i)).pose, from_world = frame.inverse();
      note_reading(sensors, i, frame);
      Random random = sensors.random(i);
      for (std::size_t k = 0; k < targets.size(); ++k) {
        const std::optional<Pose3> seen = look(from_world, targets[k], random);
        const std::span<double> row = poses.of(sensors)[i].subspan(k * pose_size, pose_size);
        detected.of(sensors)[i][k] = seen ? 1 : 0;
        if (seen) std::ranges::copy(to_numbers(*seen), row.begin());
        else std::ranges::fill(row, std::nan(""));
      }
    }
  }

  std::optional<Pose3> look(const Pose3& from_world, const Multibody* target,
                            Random& random) const {
    // These are drawn in any case, so that one object's noise doesn't depend on the others.
    const bool is_dropped = random.uniform() < dropout;
    const Vec3 shift = to_vec3(position_bias) + noise3(random, position_std);
    const Quaternion turn = from_rotation_vector(noise3(random, orientation_std));
    if (target == nullptr || is_dropped) return std::nullopt;
    const Pose3 exact = from_world * target->pose(Multibody::base);
    if (length3(exact.position) > range_max) return std::nullopt;
    return Pose3{exact.position + shift, turn * exact.rotation};
  }
};

}  // namespace proprioception
