// What the controllers of wheeled bases share: their command and their odometry.
#pragma once

#include "controller.hpp"

namespace controllers {

/// Along the base's own axes, as a velocity or as the way covered in a step.
struct PlanarMotion {
  double forward = 0, leftward = 0, turn = 0;
};

/// Moves a value toward the one that is wanted, by at most `most`.
inline void ramp(double& value, double wanted, double most) {
  value += std::clamp(wanted - value, -most, most);
}

/// How much shorter the chord of an arc is than the arc, which turns by this angle.
inline double chord_over_arc(double turn) { return turn == 0 ? 1 : 2 * std::sin(turn / 2) / turn; }

class BaseDrive : public Controller {
 protected:
  /// Call it after `begin`. It throws unless the command has each of the axes `needed` and some of
  /// the axes `usable`, and warns of the others.
  void connect_command(paddock::Setup& setup, std::initializer_list<paddock::Axis> needed,
                       std::initializer_list<paddock::Axis> usable, std::string_view suitable);
  PlanarMotion command(const paddock::Control& control, std::size_t i) const {
    if (control.objects[i] >= control.bodies.moving) return {};
    const auto component = [&](std::optional<std::size_t> k) {
      return k ? control.command[*k][control.objects[i]] : 0.0;
    };
    return {component(forward_), component(leftward_), component(turn_)};
  }

  void declare_odometry(paddock::Setup& setup);
  /// Adds the way of a step of `dt` seconds, as an arc.
  void advance_odometry(std::size_t row, PlanarMotion way, double dt) const;

 private:
  void follow_keys(const paddock::World& world, std::size_t row) override;

  std::optional<std::size_t> forward_, leftward_, turn_;
  KeyWatch start_;
  paddock::Channel<double> pose_, twist_;
};

}  // namespace controllers
