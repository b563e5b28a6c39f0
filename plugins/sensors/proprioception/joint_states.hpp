#pragma once

#include <paddock/text.hpp>

#include "mount.hpp"

namespace proprioception {

struct JointStates : MultibodyPlugin {
  std::vector<std::string> joints;
  double position_std = 0, velocity_std = 0, effort_std = 0;
  std::vector<std::size_t> chosen;
  Channel<double> positions, velocities, efforts, read_at;

  using S = JointStates;
  static constexpr std::array params{
      param<&S::joints>("joints",
                        "The joints to read; by default all joints, in the model's order"),
      param<&S::position_std>("position_std", "Standard deviation of the position noise")
          .in("rad or m")
          .at_least(0),
      param<&S::velocity_std>("velocity_std", "Standard deviation of the velocity noise")
          .in("rad/s or m/s")
          .at_least(0),
      param<&S::effort_std>("effort_std", "Standard deviation of the effort noise")
          .in("N m or N")
          .at_least(0)};

  void build(Setup& setup) {
    connect(setup, "joint_states");
    for (std::size_t k = 0; k < joints.size(); ++k)
      chosen.push_back(find_joint(joints[k], "joints." + std::to_string(k)));
    for (std::size_t k = 0; joints.empty() && k < model().joints().size(); ++k) chosen.push_back(k);
    if (chosen.empty()) throw Error(model_name() + " has no joints", "name");

    std::vector<std::string> names;
    for (const std::size_t joint : chosen) names.emplace_back(model().joints()[joint].name);
    declare_names(setup, names);
    read_at = setup.state<double>("read_at").in("s");
    positions = setup.reading<double>("positions", chosen.size());
    velocities = setup.reading<double>("velocities", chosen.size());
    efforts = setup.reading<double>("efforts", chosen.size());
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      read_at.of(sensors)[i][0] = sensors.world.clock().time;
      Random random = sensors.random(i);
      for (std::size_t k = 0; k < chosen.size(); ++k) {
        const JointState joint = body(sensors, i).joint(chosen[k]);
        positions.of(sensors)[i][k] = joint.position + noise(random, position_std);
        velocities.of(sensors)[i][k] = joint.velocity + noise(random, velocity_std);
        efforts.of(sensors)[i][k] = joint.effort + noise(random, effort_std);
      }
    }
  }
};

}  // namespace proprioception
