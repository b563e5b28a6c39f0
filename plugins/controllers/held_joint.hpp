// A joint that a controller holds at a setpoint.
#pragma once

#include <paddock/params.hpp>

#include "servo.hpp"

namespace controllers {

/// The parameters for torque motors.
struct GainKeys {
  std::vector<double> kp, kd;
  bool gravity_compensation = false;

  static constexpr std::array params{
      paddock::param<&GainKeys::kp>(
          "kp", "Stiffness of torque motors, for all joints or each; by default from their inertia")
          .in("N m/rad")
          .at_least(0),
      paddock::param<&GainKeys::kd>("kd", "Their damping; by default the critical one")
          .in("N m s/rad")
          .at_least(0),
      paddock::param<&GainKeys::gravity_compensation>(
          "gravity_compensation", "Torque motors also carry the weight of the links")};

  /// `description` is that of the controller's `count` joints.
  void check(std::size_t count, const std::string& description) const {
    for (const auto& [key, size] : {std::pair("kp", kp.size()), std::pair("kd", kd.size())}) {
      if (size <= 1 || size == count) continue;
      throw paddock::Error("'" + std::string(key) + "' has " + std::to_string(size) +
                               " numbers; give one, or one for each of the " + description,
                           key);
    }
  }
};

class HeldJoint {
 public:
  /// `place` is the joint's among those of the controller.
  HeldJoint(const paddock::Multibody& model, std::size_t actuator, const GainKeys& gains,
            std::size_t place)
      : servo_(model, actuator, gain(gains.kp, place), gain(gains.kd, place)),
        low_(model.joints()[servo_.joint()].low),
        high_(model.joints()[servo_.joint()].high),
        carries_weight_(gains.gravity_compensation) {
    // A setpoint past what the servo takes would have to come back before the joint moved again.
    const paddock::ActuatorInfo& info = model.actuators()[actuator];
    if (info.mode != Servo::Mode::position) return;
    const double one_end = info.low / info.scale, other_end = info.high / info.scale;
    low_ = std::max(low_, std::min(one_end, other_end));
    high_ = std::min(high_, std::max(one_end, other_end));
  }

  double within_range(double position) const { return std::min(std::max(position, low_), high_); }
  double position(const paddock::Multibody& body) const {
    return body.joint(servo_.joint()).position;
  }
  void hold(paddock::Multibody& body, double setpoint) const {
    servo_.drive_to(body, setpoint, carries_weight_ ? body.bias_force(servo_.joint()) : 0);
  }

 private:
  static std::optional<double> gain(const std::vector<double>& given, std::size_t place) {
    if (given.empty()) return std::nullopt;
    return given[std::min(place, given.size() - 1)];
  }

  Servo servo_;
  double low_, high_;
  bool carries_weight_;
};

}  // namespace controllers
