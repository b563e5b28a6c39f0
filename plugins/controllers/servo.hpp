// Drives one joint toward a position or a velocity, whatever its actuator takes.
#pragma once

#include <algorithm>
#include <optional>
#include <paddock/physics3d.hpp>

namespace controllers {

/// The first actuator that drives just this joint, by its position, velocity or force.
inline std::optional<std::size_t> actuator_of(const paddock::Multibody& model, std::size_t joint) {
  const std::span<const paddock::ActuatorInfo> actuators = model.actuators();
  for (std::size_t k = 0; k < actuators.size(); ++k) {
    if (actuators[k].joint == joint && actuators[k].mode != paddock::ActuatorInfo::Mode::other)
      return k;
  }
  return std::nullopt;
}

/// It has no state, so one serves every body of a model.
class Servo {
 public:
  using Mode = paddock::ActuatorInfo::Mode;

  /// `actuator` has a mode other than `other`, and moves a joint. Only a torque motor uses the
  /// gains. Those that are left out follow from the joint's inertia, so that it settles without
  /// overshoot.
  Servo(const paddock::Multibody& model, std::size_t actuator, std::optional<double> kp = {},
        std::optional<double> kd = {})
      : actuator_(actuator) {
    const paddock::ActuatorInfo& info = model.actuators()[actuator];
    joint_ = info.moved_joints.front();
    mode_ = info.mode;
    scale_ = info.scale;
    low_ = info.low;
    high_ = info.high;
    const double inertia = model.joints()[joint_].inertia;
    kp_ = kp.value_or(inertia * bandwidth * bandwidth);
    kd_ = kd.value_or(2 * std::sqrt(kp_ * inertia));
    given_kd_ = kd;
    inertia_ = inertia;
  }

  std::size_t actuator() const { return actuator_; }
  std::size_t joint() const { return joint_; }
  Mode mode() const { return mode_; }

  /// A torque motor gets kp (wanted - position) - kd velocity + `bias`.
  void drive_to(paddock::Multibody& body, double position, double bias = 0) const {
    if (mode_ == Mode::position) return set(body, position);
    const paddock::JointState now = body.joint(joint_);
    const double error = position - now.position;
    if (mode_ == Mode::velocity) return set(body, bandwidth * error);
    set(body, kp_ * error - kd_ * now.velocity + bias);
  }

  /// For the next `dt` seconds. A torque motor gets kd (wanted - velocity).
  void drive_at(paddock::Multibody& body, double velocity, double dt) const {
    if (mode_ == Mode::velocity) return set(body, velocity);
    if (mode_ == Mode::position) return set(body, body.control(actuator_) / scale_ + velocity * dt);
    // A wheel has a whole robot to move, so it gets the most that is stable when it spins freely.
    const double kd = given_kd_.value_or(inertia_ / dt);
    set(body, kd * (velocity - body.joint(joint_).velocity));
  }

 private:
  /// rad/s. It settles in a quarter of a second, and is stable with sub-steps of several ms.
  static constexpr double bandwidth = 20;

  void set(paddock::Multibody& body, double value) const {
    body.set_control(actuator_, std::clamp(scale_ * value, low_, high_));
  }

  std::size_t actuator_, joint_;
  Mode mode_;
  double scale_, low_, high_, inertia_, kp_, kd_;
  std::optional<double> given_kd_;
};

}  // namespace controllers
