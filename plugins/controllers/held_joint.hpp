// A joint that a controller holds at a setpoint.
#pragma once

#include <paddock/params.hpp>

#include "numbers.hpp"
#include "servo.hpp"

namespace controllers {

/// The parameters for torque motors.
struct GainKeys {
  paddock::Setting kp, kd;
  bool gravity_compensation = false;

  static constexpr std::array params{
      paddock::param<&GainKeys::kp>("kp",
                                    "Stiffness of torque motors, as one value or one for each "
                                    "joint; by default computed from the inertia"),
      paddock::param<&GainKeys::kd>("kd",
                                    "Damping of torque motors, as one value or one for each joint; "
                                    "by default critical damping"),
      paddock::param<&GainKeys::gravity_compensation>(
          "gravity_compensation",
          "Add the torque that holds up the weight of the links to each torque motor")};
};

/// Those keys for each of a controller's joints. A list is empty if its key isn't given.
struct Gains {
  Gains(const GainKeys& keys, std::size_t count)
      : kp(gains_of(keys.kp, count, "kp")),
        kd(gains_of(keys.kd, count, "kd")),
        gravity_compensation(keys.gravity_compensation) {}

  std::vector<double> kp, kd;
  bool gravity_compensation;
};

class HeldJoint {
 public:
  /// `place` is the joint's among those of the controller.
  HeldJoint(const paddock::Multibody& model, std::size_t actuator, const Gains& gains,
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
    return given[place];
  }

  Servo servo_;
  double low_, high_;
  bool carries_weight_;
};

}  // namespace controllers
