// Opt-in: the service through which controllers and sensors reach the joints, actuators and frames
// of 3D physics. It uses no types of any particular physics engine. The easiest way to use it is
// through paddock/multibody_plugin.hpp.
#pragma once

#include <optional>

#include "paddock/error.hpp"
#include "paddock/space.hpp"

namespace paddock {

/// A joint with one coordinate: rad for a hinge, and m for a slide.
struct JointInfo {
  enum class Type : std::uint8_t { hinge, slide };

  std::string_view name;
  Type type = Type::hinge;
  double low = -infinity, high = infinity;
  double home = 0;  ///< The position at which the joint starts.
  /// The inertia that the joint moves at home, in kg m^2 or kg. It helps to choose gains.
  double inertia = 0;
  bool is_attached = false;           ///< True if it belongs to a model in the object's `attach`.
  std::size_t link = 0;               ///< The frame of the link that it carries.
  std::optional<std::size_t> parent;  ///< The next joint toward the base.

  // The next members are in the base's frame, with the joints at home.

  Vec3 anchor, axis;
  Vec3 center;  ///< The middle of the shapes that it moves.
  /// For a hinge without limits, such as a wheel's, the reach of its link in m.
  double radius = 0;
};

/// A joint's position (rad or m), velocity (rad/s or m/s) and effort.
struct JointState {
  double position = 0, velocity = 0;
  double effort = 0;  ///< The effort of its actuators in the last sub-step, in N m or N.
};

/// An actuator, which is driven by a single number called its control.
struct ActuatorInfo {
  /// The quantity that the control sets.
  enum class Mode : std::uint8_t { position, velocity, force, other };

  std::string_view name;
  Mode mode = Mode::other;
  /// The driven joint. It is empty if the actuator pulls a tendon or pushes a site.
  std::optional<std::size_t> joint;
  /// The control is `scale` times the joint's wanted position, velocity or force. For a tendon,
  /// this refers to its first joint, when the other joints move equally far.
  double scale = 1;
  double low = -infinity, high = infinity;  ///< The range of the control.
  double home = 0;                          ///< The control that holds the joints at home.
  /// The joints that it moves: `joint`, or the joints of its tendon.
  std::span<const std::size_t> moved_joints;
  /// These describe an actuator that drives a free base directly. The velocity that it drives is
  /// `push` times the base's velocity plus `twist` times the base's angular velocity. `push` is
  /// along the world's axes, or along the base's if `push_turns_with_base` is set.
  Vec3 push, twist;
  bool push_turns_with_base = false;
};

/// A place on the body: the origin of a link, or a site.
struct FrameInfo {
  std::string_view name;
  bool is_site = false;
  std::size_t part = 0;  ///< The index in `Multibody::parts` of the part that it is fixed to.
};

/// A camera that a model declares.
struct CameraInfo {
  std::string_view name;
  std::size_t frame = 0;
  Camera3 camera;               ///< The camera, with its pose relative to `frame`.
  std::array<int, 2> pixels{};  ///< The width and height, or 0 if the model doesn't give them.
};

/// A link together with the links that are fixed to it.
struct RigidPart {
  std::span<const Solid> solids;  ///< The solids, in the part's own frame.
};

/// A linear (m/s) and an angular (rad/s) velocity along the world's axes. The linear velocity is
/// that of the frame's origin.
struct Twist3 {
  Vec3 linear, angular;
};

/// A force (N) and a torque (N m) along the world's axes. The torque is about the frame's origin.
struct Wrench {
  Vec3 force, torque;
};

/// One object in 3D. Its joints, actuators and frames are numbered in the order of its model.
/// Positions and velocities are current, and forces are from the last sub-step. Several threads may
/// use it at once if they set different controls.
class Multibody {
 public:
  /// The frame whose x, y and yaw are the object's 2D pose.
  static constexpr std::size_t base = 0;

  /// Returns the model's file for use in messages, or an empty string for a plain shape.
  virtual std::string_view file() const noexcept = 0;
  virtual std::span<const JointInfo> joints() const noexcept = 0;
  virtual std::span<const ActuatorInfo> actuators() const noexcept = 0;
  virtual std::span<const FrameInfo> frames() const noexcept = 0;
  /// The names of the sensors that its model declares.
  virtual std::span<const std::string_view> sensors() const noexcept = 0;

  virtual std::span<const CameraInfo> cameras() const noexcept = 0;
  /// Returns the parts that rays hit and pictures show. A plain shape has no parts, and is extruded
  /// over its `bounds`.
  virtual std::span<const RigidPart> parts() const noexcept = 0;
  /// Returns the bounding box in the base's frame, with the joints at home.
  virtual Bounds3 bounds() const noexcept = 0;

  virtual JointState joint(std::size_t joint) const noexcept = 0;
  /// The force at the joint that would balance gravity and the Coriolis forces.
  virtual double bias_force(std::size_t joint) const noexcept = 0;
  virtual double control(std::size_t actuator) const noexcept = 0;
  /// Sets an actuator's control, which keeps this value until it is set again.
  virtual void set_control(std::size_t actuator, double value) noexcept = 0;

  virtual Pose3 pose(std::size_t frame) const noexcept = 0;
  virtual Pose3 part_pose(std::size_t part) const noexcept = 0;
  virtual Twist3 twist(std::size_t frame) const noexcept = 0;
  /// Returns a column of the Jacobian: the frame's twist if only this joint moves, at a rate of 1.
  virtual Twist3 jacobian(std::size_t frame, std::size_t joint) const noexcept = 0;
  virtual std::span<const double> sensor(std::size_t sensor) const noexcept = 0;
  /// Returns the part of `wrench` that is due to gravity.
  virtual Wrench weight(std::size_t frame) const noexcept = 0;

  // These two need `Physics3d::track_forces`.

  /// Returns the acceleration of the frame's origin minus that of free fall (m/s^2), and the
  /// angular acceleration (rad/s^2).
  virtual Twist3 specific_force(std::size_t frame) const noexcept = 0;
  /// Returns the external wrench on the frame's link and all links that it carries, including
  /// weight.
  virtual Wrench wrench(std::size_t frame) const noexcept = 0;

 protected:
  ~Multibody() = default;
};

/// A contact between two objects in the last step, at the moment of its greatest force.
struct Touch {
  Index a = nobody;
  Index b = nobody;    ///< It is greater than `a`. `nobody` means the floor.
  Vec3 point, normal;  ///< `normal` is a unit vector from `a` to `b`.
  double force = 0;    ///< The force along the normal, in N.
};

/// The service of a 3D physics plugin, which gives access to bodies and contacts.
class Physics3d {
 public:
  static constexpr std::string_view service_name = "paddock.physics3d";

  /// Returns an object's body, which is valid until the next `reset` or `objects_changed`. Call it
  /// on the stepping thread. A plugin's `build` may call it.
  Multibody& body(Index object) {
    return *detail::checked([&](Faults& faults) { return try_body(object, faults); });
  }

  /// Returns the number of sub-steps in each step.
  virtual std::size_t substeps() const noexcept = 0;
  /// Whether there is an endless plane at the height of the ground.
  virtual bool has_floor() const noexcept = 0;
  /// Returns the contacts, sorted by `a` and `b`. They are valid until the next step or edit.
  virtual std::span<const Touch> touches() const noexcept = 0;

  // The next two calls last only until objects change, so make them in `build` and again in
  // `objects_changed`.

  /// Reserves an actuator for `owner`, or throws if another owner has it. `name` identifies the
  /// owner in error messages.
  void claim(Index object, std::size_t actuator, const void* owner, std::string_view name) {
    detail::checked([&](Faults& faults) { try_claim(object, actuator, owner, name, faults); });
  }
  /// Makes the physics compute accelerations and internal forces in each sub-step.
  virtual void track_forces() noexcept = 0;

 protected:
  ~Physics3d() = default;
  virtual Multibody* try_body(Index object, Faults&) noexcept = 0;
  virtual void try_claim(Index object, std::size_t actuator, const void* owner,
                         std::string_view name, Faults&) noexcept = 0;
};

}  // namespace paddock
