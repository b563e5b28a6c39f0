// What the sensors of 3D bodies share: where they sit, and how they write their readings.
#pragma once

#include <paddock/multibody_plugin.hpp>
#include <paddock/rotation.hpp>
#include <paddock/text.hpp>

namespace proprioception {

using namespace paddock;

inline Vec3 to_vec3(const std::array<double, 3>& numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

struct MountKeys {
  std::string site;
  std::array<double, 3> pos{}, rpy{};

  static constexpr std::array params{
      param<&MountKeys::site>(
          "site", "The site or link that the sensor is mounted on; by default the base"),
      param<&MountKeys::pos>("pos", "Position of the sensor relative to its site").in("m"),
      param<&MountKeys::rpy>("rpy", "Roll, pitch and yaw of the sensor relative to its site")
          .in("rad")};
};

class MountedSensor : public MultibodyPlugin {
 protected:
  /// A sensor's frame at this moment.
  struct Placement {
    Pose3 pose;
    Vec3 lever;  // from the origin of `carrier()` to the sensor, along the world's axes
  };

  /// In place of `connect`.
  void attach(Setup& setup, std::string_view name, const MountKeys& keys) {
    connect(setup, name);
    if (!keys.site.empty()) carrier_ = find_frame(keys.site, "site");
    offset_ = {to_vec3(keys.pos), from_rpy(keys.rpy)};
    read_at_ = setup.state<double>("read_at").in("s");
    frame_ = setup.state<double>("mount_pose", to_numbers({}).size());
  }

  /// Says when a reading was taken, and the frame in the world that it is given in.
  void note_reading(const Sensors& sensors, std::size_t i, const Pose3& frame) const {
    read_at_.of(sensors)[i][0] = sensors.world.clock().time;
    std::ranges::copy(to_numbers(frame), frame_.of(sensors)[i].begin());
  }

  /// The frame of the body that the sensor is fixed to.
  std::size_t carrier() const { return carrier_; }
  Placement placement(const Multibody& body) const {
    const Pose3 outer = body.pose(carrier_);
    return {outer * offset_, outer.rotation.turn(offset_.position)};
  }

 private:
  std::size_t carrier_ = Multibody::base;
  Pose3 offset_;
  Channel<double> read_at_, frame_;
};

/// Channels hold only numbers, so the names are UTF-8 with a line for each.
inline void declare_names(Setup& setup, const std::vector<std::string>& names) {
  std::string lines;
  for (const std::string& name : names) lines += printable(name) + '\n';
  setup.shared<std::uint8_t>("names", std::vector<std::uint8_t>(lines.begin(), lines.end()));
}

inline double noise(Random& random, double deviation) {
  return deviation == 0 ? 0 : deviation * random.normal();
}
inline Vec3 noise3(Random& random, double deviation) {
  return {noise(random, deviation), noise(random, deviation), noise(random, deviation)};
}

inline void store(Vec3 vector, std::span<double> row) {
  std::ranges::copy(std::array{vector.x, vector.y, vector.z}, row.begin());
}
inline void store(Quaternion q, std::span<double> row) {
  std::ranges::copy(std::array{q.w, q.x, q.y, q.z}, row.begin());
}

}  // namespace proprioception
