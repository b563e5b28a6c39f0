// Drives a base in any direction, by three actuators that push it. Its wheels only spin for show.
#include <fmt/format.h>

#include <paddock/rotation.hpp>

#include "base_drive.hpp"
#include "parts.hpp"
#include "servo.hpp"

namespace {

using namespace paddock;
using namespace controllers;

class OmniDrive : public BaseDrive {
 public:
  std::vector<std::string> actuators;
  std::optional<std::vector<std::string>> wheels;
  std::optional<double> wheel_radius;
  double max_speed = infinity, accel_limit = infinity, angular_accel_limit = infinity;

  using K = OmniDrive;
  static constexpr std::array params{
      param<&K::actuators>(
          "actuators", "The three actuators that move the base; by default taken from the model")
          .items(3, 3),
      param<&K::wheels>("wheels",
                        "The mecanum wheels' joints or actuators; by default the model's"),
      param<&K::wheel_radius>("wheel_radius",
                              "Radius of the wheels; by default taken from the model")
          .in("m")
          .at_least(1e-6),
      param<&K::max_speed>("max_speed", "Maximum speed in any direction")
          .in("m/s")
          .above(0)
          .or_infinite(),
      param<&K::accel_limit>(
          "accel_limit", "Maximum acceleration, applied separately to forward and sideways motion")
          .in("m/s^2")
          .above(0)
          .or_infinite(),
      param<&K::angular_accel_limit>("angular_accel_limit", "Maximum angular acceleration")
          .in("rad/s^2")
          .above(0)
          .or_infinite()};

  void build(Setup& setup) {
    begin(setup, "omni_drive");
    for (const std::size_t actuator : choose_actuators()) add_pusher(actuator);
    for (const std::size_t joint :
         wheels ? find_driven_joints(*wheels, "wheels") : find_wheels(model()))
      add_wheel(joint);
    connect_command(setup, {}, {Axis::forward, Axis::leftward, Axis::turn_rate}, "omni_angular");
    declare_odometry(setup);
    ramped_ = setup.state<double>("ramped_command", 3);
    pose_before_ = setup.state<double>("base_pose_before", 3);
  }

  void control(const Control& control) const {
    for (std::size_t i = 0; i < control.size; ++i) {
      const std::size_t row = control.first_row + i;
      Multibody& base = body(row);
      const Pose pose = planar_pose(base);
      if (control.substep == 0)
        std::ranges::copy(std::array{pose.x, pose.y, pose.theta}, pose_before_[row].begin());
      const PlanarMotion velocity = ramp_to(row, command(control, i), control.dt);
      push(base, velocity, pose.theta, control.dt);
      for (const Wheel& wheel : wheels_) {
        const double rate = wheel.gear.forward * velocity.forward +
                            wheel.gear.leftward * velocity.leftward +
                            wheel.gear.turn * velocity.turn;
        wheel.servo.drive_at(base, rate, control.dt);
      }
    }
  }

  /// The wheels don't slip in this model, so the odometry is the base's true motion.
  void post_step(World& world) const {
    for (std::size_t row = 0; row < rows(); ++row) {
      const std::span<const double> before = pose_before_[row];
      const Pose now = planar_pose(body(row));
      const double turn = wrap_angle(now.theta - before[2]);
      const Vec2 chord =
          unrotate(now.position() - Vec2{before[0], before[1]}, direction(before[2] + turn / 2));
      const Vec2 arc = 1 / chord_over_arc(turn) * chord;
      advance_odometry(row, {arc.x, arc.y, turn}, world.clock().dt);
    }
  }

 private:
  struct Wheel {
    Servo servo;
    PlanarMotion gear;  ///< Its rate for a unit of each of the base's velocities.
  };

  static Pose planar_pose(const Multibody& base) {
    const Pose3 pose = base.pose(Multibody::base);
    return {pose.position.x, pose.position.y, yaw_of(pose.rotation)};
  }

  bool drives_base(std::size_t actuator) const {
    const ActuatorInfo& info = model().actuators()[actuator];
    if (info.joint) {
      return info.mode != ActuatorInfo::Mode::other &&
             std::ranges::count(planar_joints(model()), *info.joint) != 0;
    }
    return info.mode == ActuatorInfo::Mode::velocity &&
           (info.push != Vec3{} || info.twist != Vec3{});
  }

  std::vector<std::size_t> choose_actuators() const {
    std::vector<std::size_t> chosen;
    for (const std::string& name : actuators) {
      const std::string key = fmt::format("actuators.{}", chosen.size());
      const std::size_t actuator = find_actuator(name, key);
      if (!drives_base(actuator)) {
        throw Error(fmt::format("the actuator '{}' of {} doesn't drive the base's velocity", name,
                                model_name()),
                    key);
      }
      if (std::ranges::count(chosen, actuator) != 0)
        throw Error(fmt::format("the actuator '{}' of {} is listed twice", name, model_name()),
                    key);
      chosen.push_back(actuator);
    }
    for (std::size_t k = 0; k < model().actuators().size() && actuators.empty(); ++k) {
      if (drives_base(k)) chosen.push_back(k);
    }
    if (chosen.size() == 3) return chosen;
    throw Error(
        fmt::format("{} has {} actuators that move its base (on planar joints, or as velocity "
                    "servos of a free joint); it needs three, which you can name in 'actuators'",
                    model_name(), chosen.size()),
        "name");
  }

  void add_pusher(std::size_t actuator) {
    claim(actuator);
    if (model().actuators()[actuator].joint) joint_servos_.emplace_back(model(), actuator);
    else free_servos_.push_back(actuator);
  }

  /// The rollers of diagonal wheels lean the same way, and form an X as seen from above.
  void add_wheel(std::size_t joint) {
    const JointInfo& info = model().joints()[joint];
    const double radius = wheel_radius.value_or(info.radius);
    if (radius <= 0) {
      throw Error(fmt::format("the wheel '{}' of {} has no size; give 'wheel_radius'", info.name,
                              model_name()),
                  "name");
    }
    const double rate = std::copysign(1 / radius, info.axis.y);
    const double lean = info.center.x * info.center.y > 0 ? -1 : 1;
    const PlanarMotion gear{rate, lean * rate, (lean * info.center.x - info.center.y) * rate};
    wheels_.push_back({Servo(model(), claim_joint(joint)), gear});
  }

  PlanarMotion ramp_to(std::size_t row, PlanarMotion wanted, double dt) const {
    const double speed = length({wanted.forward, wanted.leftward});
    const double share = speed > max_speed ? max_speed / speed : 1;
    const std::span<double> ramped = ramped_[row];
    ramp(ramped[0], share * wanted.forward, accel_limit * dt);
    ramp(ramped[1], share * wanted.leftward, accel_limit * dt);
    ramp(ramped[2], wanted.turn, angular_accel_limit * dt);
    return {ramped[0], ramped[1], ramped[2]};
  }

  /// Each actuator is given the part of the velocity that lies along it.
  void push(Multibody& base, PlanarMotion velocity, double heading, double dt) const {
    const Vec2 own{velocity.forward, velocity.leftward};
    const Vec2 in_world = rotate(own, direction(heading));
    for (const Servo& servo : joint_servos_) {
      const auto [slide, hinge] = base.jacobian(Multibody::base, servo.joint());
      const double rate =
          hinge == Vec3{} ? dot({slide.x, slide.y}, in_world) : hinge.z * velocity.turn;
      servo.drive_at(base, rate, dt);
    }
    for (const std::size_t actuator : free_servos_) {
      const ActuatorInfo& info = base.actuators()[actuator];
      const Vec2 linear = info.push_turns_with_base ? own : in_world;
      const double rate = dot({info.push.x, info.push.y}, linear) + info.twist.z * velocity.turn;
      base.set_control(actuator, std::clamp(info.scale * rate, info.low, info.high));
    }
  }

  std::vector<Servo> joint_servos_;
  std::vector<std::size_t> free_servos_;
  std::vector<Wheel> wheels_;
  Channel<double> ramped_, pose_before_;
};

}  // namespace

PADDOCK_EXPORT(paddock::controller<OmniDrive>(
    "omni_drive", "Pushes a 3D robot's base in any direction, and spins its mecanum wheels"))
