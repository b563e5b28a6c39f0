// One object within MuJoCo's data.
#pragma once

#include "engine.hpp"
#include "person.hpp"

namespace mujoco3d {

class Body final : public Multibody {
 public:
  /// What it keeps beside MuJoCo's data.
  struct Own {
    Pose pose;     // in 2D, as it was last placed or written back
    double z = 0;  // the keys that it was placed by
    std::array<double, 3> rpy{};
    std::array<double, 3> velocity{};  // of a loose thing, as it was last written back
    person::Gait gait;
  };

  explicit Body(const Engine& engine) : engine_(engine) {}

  void take(BodyPlan own_plan, const Slices& own_slices);
  /// Puts it upright and at rest, with its joints at home.
  void place(Pose pose);
  /// Moves a kinematic body, and leaves its joints alone.
  void carry_to(Pose pose, const person::Gait& gait);
  /// For a loose thing: its velocity along x and y, and its spin.
  void set_planar_velocity(std::array<double, 3> velocity);
  bool has_tipped() const;

  /// All that it needs to go on with the same bits.
  std::vector<double> state() const;
  /// Gives false, and changes nothing, if that is no state of such a body.
  bool set_state(std::span<const double> numbers);

  std::string_view file() const noexcept override;
  std::span<const JointInfo> joints() const noexcept override;
  std::span<const ActuatorInfo> actuators() const noexcept override;
  std::span<const FrameInfo> frames() const noexcept override;
  std::span<const std::string_view> sensors() const noexcept override;
  std::span<const CameraInfo> cameras() const noexcept override;
  std::span<const RigidPart> parts() const noexcept override;
  Bounds3 bounds() const noexcept override;
  JointState joint(std::size_t joint) const noexcept override;
  double bias_force(std::size_t joint) const noexcept override;
  double control(std::size_t actuator) const noexcept override { return *control_of(actuator); }
  void set_control(std::size_t actuator, double value) noexcept override {
    *control_of(actuator) = value;
  }
  Pose3 pose(std::size_t frame) const noexcept override;
  Pose3 part_pose(std::size_t part) const noexcept override;
  Twist3 twist(std::size_t frame) const noexcept override;
  Twist3 jacobian(std::size_t frame, std::size_t joint) const noexcept override;
  std::span<const double> sensor(std::size_t sensor) const noexcept override;
  Wrench weight(std::size_t frame) const noexcept override;
  Twist3 specific_force(std::size_t frame) const noexcept override;
  Wrench wrench(std::size_t frame) const noexcept override;

  BodyPlan plan;
  Slices slices;
  Own own;
  /// Of a kinematic body in the last step, which MuJoCo doesn't know: x, y and spin.
  std::array<double, 3> carried_velocity{};
  std::array<double, 3> carried_acceleration{};  ///< Since the step before.

 private:
  int joint_id(std::size_t joint) const {
    return slices.joints.first + plan.robot->joint_ids[joint];
  }
  double* control_of(std::size_t actuator) const;
  /// The link that a frame is on; 0 for what is a part of the world.
  int link_of(std::size_t frame) const;
  /// From the point that MuJoCo's spatial vectors of that link are about.
  Vec3 lever_of(std::size_t frame) const;
  /// Calls `visit` with each run of its numbers in MuJoCo's data.
  template <class Visit>
  void for_each_array(const Visit& visit) const;

  const Engine& engine_;
  std::vector<std::vector<Solid>> person_solids_;
  std::vector<RigidPart> person_parts_;
};

}  // namespace mujoco3d
