// Drives a base by the wheels on its two sides.
#include <fmt/format.h>

#include "base_drive.hpp"
#include "parts.hpp"
#include "servo.hpp"

namespace {

using namespace paddock;
using namespace controllers;

class DiffDrive : public BaseDrive {
 public:
  std::vector<std::string> left, right;
  std::optional<double> wheel_radius, wheel_separation, kd;
  double slip_factor = 1, wheel_accel_limit = 0.9;

  using K = DiffDrive;
  static constexpr std::array params{
      param<&K::left>("left", "The left wheels' joints or actuators; by default the model's")
          .items(1, 64),
      param<&K::right>("right", "The right wheels' joints or actuators; by default the model's")
          .items(1, 64),
      param<&K::wheel_radius>("wheel_radius",
                              "Radius of the wheels; by default taken from the model")
          .in("m")
          .at_least(1e-6),
      param<&K::wheel_separation>(
          "wheel_separation",
          "Distance between the left and right wheels; by default taken from the model")
          .in("m")
          .at_least(1e-6),
      param<&K::slip_factor>(
          "slip_factor",
          "Multiplies the wheel separation, to make up for wheels that skid in turns")
          .between(1e-3, 1e3),
      param<&K::wheel_accel_limit>("wheel_accel_limit",
                                   "Maximum acceleration at the rim of a wheel")
          .in("m/s^2")
          .above(0)
          .or_infinite(),
      param<&K::kd>("kd",
                    "Velocity gain of torque motors; by default computed from the wheel's inertia")
          .in("N m s/rad")
          .at_least(0)};

  void build(Setup& setup) {
    begin(setup, "diff_drive");
    const std::array sides{choose_wheels(left, "left"), choose_wheels(right, "right")};
    for (const std::size_t joint : sides[0]) {
      if (std::ranges::count(sides[1], joint) != 0)
        throw Error("it has " + describe({&joint, 1}) + " on both sides", "right");
    }
    for (std::size_t side = 0; side < sides.size(); ++side) {
      for (const std::size_t joint : sides[side]) wheels_[side].push_back(make_wheel(joint));
    }
    radius_ = wheel_radius ? *wheel_radius : measure_radius();
    separation_ = wheel_separation ? *wheel_separation : measure_separation();
    connect_command(setup, {Axis::forward, Axis::turn_rate}, {Axis::forward, Axis::turn_rate},
                    "diff");
    declare_odometry(setup);
    speeds_ = setup.state<double>("rim_speeds", 2).in("m/s");
    encoders_ = setup.state<double>("encoders_before", 2);
  }

  void control(const Control& control) const {
    for (std::size_t i = 0; i < control.size; ++i) {
      const std::size_t row = control.first_row + i;
      const PlanarMotion wanted = command(control, i);
      const double turning = wanted.turn * slip_factor * separation_ / 2;
      const std::array rim_speeds{wanted.forward - turning, wanted.forward + turning};
      for (std::size_t side = 0; side < wheels_.size(); ++side) {
        if (control.substep == 0) encoders_[row][side] = encoder(row, side);
        double& speed = speeds_[row][side];
        ramp(speed, rim_speeds[side], wheel_accel_limit * control.dt);
        for (const Wheel& wheel : wheels_[side])
          wheel.servo.drive_at(body(row), wheel.sign * speed / radius_, control.dt);
      }
    }
  }

  void post_step(World& world) const {
    for (std::size_t row = 0; row < rows(); ++row) {
      const double left_way = radius_ * (encoder(row, 0) - encoders_[row][0]);
      const double right_way = radius_ * (encoder(row, 1) - encoders_[row][1]);
      const PlanarMotion way{.forward = (left_way + right_way) / 2,
                             .turn = (right_way - left_way) / (slip_factor * separation_)};
      advance_odometry(row, way, world.clock().dt);
    }
  }

 private:
  struct Wheel {
    Servo servo;
    double sign;  ///< Of the joint's velocity when it rolls forward.
  };

  const JointInfo& joint_of(const Wheel& wheel) const {
    return model().joints()[wheel.servo.joint()];
  }

  std::vector<std::size_t> choose_wheels(const std::vector<std::string>& names,
                                         const std::string& side) const {
    if (!names.empty()) return find_driven_joints(names, side);
    std::vector<std::size_t> wheels = find_wheels(model());
    std::erase_if(wheels, [&](std::size_t joint) {
      return (model().joints()[joint].center.y > 0) != (side == "left");
    });
    if (wheels.empty()) {
      throw Error(
          model_name() +
              " seems to have no driven wheels on both sides; name them in 'left' and 'right'",
          "name");
    }
    return wheels;
  }

  Wheel make_wheel(std::size_t joint) {
    const JointInfo& info = model().joints()[joint];
    constexpr double least_cos = 0.5;  // between its axle and the base's y axis
    if (info.type != JointInfo::Type::hinge || std::abs(info.axis.y) < least_cos) {
      throw Error(
          fmt::format("the joint '{}' of {} is not a wheel that rolls along the base's x axis",
                      info.name, model_name()),
          "name");
    }
    return {Servo(model(), claim_joint(joint), {}, kd), std::copysign(1.0, info.axis.y)};
  }

  double measure_radius() const {
    const double radius = joint_of(wheels_[0].front()).radius;
    constexpr double tolerance = 0.02;  // as a share; meshes of one wheel differ a little
    for (const std::vector<Wheel>& side : wheels_) {
      for (const Wheel& wheel : side) {
        if (std::abs(joint_of(wheel).radius - radius) < tolerance * radius) continue;
        throw Error("the wheels of " + model_name() + " differ in size; give 'wheel_radius'",
                    "name");
      }
    }
    return radius;
  }

  double measure_separation() const {
    const auto mean_y = [&](const std::vector<Wheel>& side) {
      double sum = 0;
      for (const Wheel& wheel : side) sum += joint_of(wheel).center.y;
      return sum / static_cast<double>(side.size());
    };
    const double separation = mean_y(wheels_[0]) - mean_y(wheels_[1]);
    if (separation > 0) return separation;
    throw Error("the left wheels of " + model_name() +
                    " are not to the left of the right ones; swap them, or give 'wheel_separation'",
                "left");
  }

  /// The mean angle by which a side's wheels have rolled forward.
  double encoder(std::size_t row, std::size_t side) const {
    double sum = 0;
    for (const Wheel& wheel : wheels_[side])
      sum += wheel.sign * body(row).joint(wheel.servo.joint()).position;
    return sum / static_cast<double>(wheels_[side].size());
  }

  double radius_ = 0, separation_ = 0;
  // Each of these has the left side, and then the right.
  std::array<std::vector<Wheel>, 2> wheels_;
  Channel<double> speeds_, encoders_;
};

}  // namespace

PADDOCK_EXPORT(paddock::controller<DiffDrive>(
    "diff_drive", "Turns a 3D robot's left and right wheels, and keeps their odometry"))
