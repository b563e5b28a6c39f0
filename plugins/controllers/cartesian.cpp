// Moves an arm's tool toward a pose, or lets it give way to forces.
#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <paddock/rotation.hpp>

#include "controller.hpp"
#include "held_joint.hpp"
#include "parts.hpp"

namespace {

using namespace paddock;
using namespace controllers;

/// Along the world's x, y and z, and then about them.
using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;
using Six = std::array<double, 6>;

constexpr std::size_t pose_size = 7;

Vector6 stack(Vec3 linear, Vec3 angular) {
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

Eigen::Map<const Vector6> as_vector6(std::span<const double> numbers) {
  return Eigen::Map<const Vector6>(numbers.data());
}

void store(const Vector6& vector, std::span<double> row) {
  std::copy(vector.begin(), vector.end(), row.begin());
}

class Cartesian : public Controller {
 public:
  std::string site, force_site, prefix;
  std::vector<std::string> names;
  std::vector<double> target;
  std::optional<Six> wrench;
  double rate = 100, gain = 2, max_speed = 0.1, max_turn_rate = 1, ik_damping = 0.01;
  Six mass{1, 1, 1, 0.6, 0.6, 0.6}, damping{80, 80, 80, 160, 160, 160}, stiffness{};
  Six axes{1, 1, 1, 1, 1, 1};
  bool subtract_weight = true;
  GainKeys gain_keys;

  using K = Cartesian;
  static constexpr std::array params{
      param<&K::site>("site", "The tool's site or link; by default the link at the arm's end"),
      param<&K::names>(
          "joints",
          "The joints to control; by default the arm's joints between the base and the tool")
          .items(1, 4096),
      param<&K::target>(
          "target",
          "Target position of the tool in the world frame, optionally followed by a quaternion")
          .or_nan(),
      param<&K::rate>("rate", "Frequency of the control loop").in("Hz").between(1e-3, 1e6),
      param<&K::gain>("gain", "Proportional gain from the tool's pose error to its velocity")
          .in("1/s")
          .above(0),
      param<&K::max_speed>("max_speed", "Maximum speed of the tool").in("m/s").above(0),
      param<&K::max_turn_rate>("max_turn_rate", "Maximum angular speed of the tool")
          .in("rad/s")
          .above(0),
      param<&K::ik_damping>(
          "ik_damping",
          "Damping of the inverse kinematics, which keeps the joints slow near a singularity")
          .between(1e-6, 1e3),
      param<&K::axes>("axes",
                      "Weights of motion along and about the world's x, y and z; 0 stops the tool "
                      "from moving on that axis")
          .between(0, 1),
      param<&K::wrench>("wrench",
                        "Force and torque that the tool applies under admittance control"),
      param<&K::mass>("mass", "Virtual mass of the admittance control, for each axis").above(0),
      param<&K::damping>("damping", "Damping of the admittance control, for each axis").at_least(0),
      param<&K::stiffness>("stiffness", "Stiffness of the admittance control, for each axis")
          .at_least(0),
      param<&K::force_site>("force_site",
                            "The site where forces are measured; by default the last joint"),
      param<&K::subtract_weight>(
          "subtract_weight",
          "Subtract the tool's weight from the force that admittance control measures"),
      include<&K::gain_keys>(),
      param<&K::prefix>("prefix", "Prefix for the names of this controller's channels")};

  void build(Setup& setup) {
    const ControllerList list = begin(setup, "cartesian");
    const std::vector<std::size_t> held_elsewhere = list.held_joints();
    joints_ = find_driven_joints(names, "joints");
    tool_ = site.empty() ? link_at_end(list) : find_frame(site, "site");
    choose_joints(list, held_elsewhere);
    force_frame_ = force_site.empty() ? model().joints()[std::ranges::max(joints_)].link
                                      : find_frame(force_site, "force_site");
    const Gains gains(gain_keys, joints_.size());
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      if (std::ranges::count(held_elsewhere, joints_[k]) != 0) continue;
      own_joints_.push_back(joints_[k]);
      held_.emplace_back(model(), claim_joint(joints_[k]), gains, k);
    }
    check_prefix(list, prefix);
    check_target();
    track_forces();
    declare_channels(setup);
    for (const ControllerList::Entry& joints : list.named("joints")) {
      commanded_.push_back(
          setup.input<std::uint8_t>(joints.prefix + "joints_commanded", Setup::Need::optional));
    }
  }

  /// Takes what has been written.
  void pre_step(World& /*world*/) const {
    for (std::size_t row = 0; row < rows(); ++row) {
      take(row, pose_targets_[row], wrench_targets_[row]);
      std::ranges::fill(pose_targets_[row], no_wish);
      std::ranges::fill(wrench_targets_[row], no_wish);
    }
  }

  /// Gives way if `joints` has a new target for any joint of the arm.
  void update(const Control& control) const {
    for (std::size_t row = control.first_row; row < control.first_row + control.size; ++row) {
      for (const Input<std::uint8_t>& input : commanded_) {
        const std::span<const std::uint8_t> flags = input[row];
        const auto is_commanded = [&](std::size_t joint) { return flags[joint] != 0; };
        if (!flags.empty() && std::ranges::any_of(joints_, is_commanded)) rest(row);
      }
    }
  }

  void control(const Control& control) const {
    const bool has_turn = is_due(control, rate);
    const double period = std::max(1 / rate, control.dt);
    for (std::size_t row = control.first_row; row < control.first_row + control.size; ++row) {
      const bool is_moving = law_[row][0] != resting;
      if (is_moving && has_turn) {
        const bool yields = law_[row][0] == admittance;
        solve(control.world, row, yields ? admit(row, period) : limited(gain * error(row)));
      }
      for (std::size_t k = 0; k < held_.size(); ++k) {
        double& setpoint = setpoints_[row][k];
        if (is_moving)
          setpoint = held_[k].within_range(setpoint + rates_[row][own_joints_[k]] * control.dt);
        held_[k].hold(body(row), setpoint);
      }
    }
  }

  void post_step(World& /*world*/) const {
    for (std::size_t row = 0; row < rows(); ++row) report(row);
  }

 private:
  enum Law : std::uint8_t { resting, position, admittance };

  bool is_arm_joint(const ControllerList& list, std::size_t joint) const {
    return actuator_of(model(), joint) && !list.is_wheel_or_finger(joint);
  }

  std::size_t link_at_end(const ControllerList& list) const {
    const std::span<const JointInfo> all = model().joints();
    std::vector<std::size_t> arm = joints_;
    for (std::size_t joint = 0; joint < all.size() && names.empty(); ++joint) {
      if (is_arm_joint(list, joint)) arm.push_back(joint);
    }
    if (arm.empty()) throw Error(model_name() + " has no arm", "name");
    const std::size_t link = all[std::ranges::max(arm)].link;
    std::ranges::sort(arm);
    if (!std::ranges::includes(chain_to(model(), link), arm))
      throw Error(model_name() + " has more than one limb; name the tool in 'site'", "name");
    return link;
  }

  void choose_joints(const ControllerList& list, const std::vector<std::size_t>& held_elsewhere) {
    std::vector<std::size_t> chain = chain_to(model(), tool_);
    const std::string_view tool = model().frames()[tool_].name;
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      if (std::ranges::count(chain, joints_[k]) != 0) continue;
      throw Error(
          fmt::format("the joint '{}' of {} doesn't move '{}'", names[k], model_name(), tool),
          fmt::format("joints.{}", k));
    }
    if (!names.empty()) return;
    std::erase_if(chain, [&](std::size_t joint) { return !is_arm_joint(list, joint); });
    for (const std::size_t joint : chain) {
      if (std::ranges::count(held_elsewhere, joint) != 0) joints_.push_back(joint);
    }
    if (joints_.empty()) joints_ = chain;
    if (joints_.empty())
      throw Error(fmt::format("no driven joint of {} moves '{}'", model_name(), tool), "site");
  }

  void check_target() {
    if (target.empty()) return;
    if (target.size() != 3 && target.size() != pose_size) {
      throw Error(fmt::format("'target' has {} numbers; give x, y and z, optionally followed by a "
                              "quaternion's w, x, y and z",
                              target.size()),
                  "target");
    }
    target.resize(pose_size, no_wish);
    if (norm_of_quaternion(target) == 0)
      throw Error("the quaternion in 'target' is zero", "target");
  }

  static double norm_of_quaternion(std::span<const double> pose) {
    return Eigen::Map<const Eigen::Vector4d>(pose.subspan(3).data()).norm();
  }

  void declare_channels(Setup& setup) {
    pose_targets_ = setup.target(prefix + "cartesian_target", pose_size, no_wish);
    wrench_targets_ = setup.target(prefix + "wrench_target", Six().size(), no_wish);
    pose_ = setup.reading<double>(prefix + "tool_pose", pose_size);
    error_ = setup.reading<double>(prefix + "cartesian_error", 2);
    measured_ = setup.reading<double>(prefix + "tool_wrench", Six().size());

    rates_ = setup.state(prefix + "cartesian_rates", model().joints().size(), no_wish);
    law_ = setup.state<std::uint8_t>("cartesian_law");
    goal_ = setup.state("tool_goal", pose_size, no_wish);
    wanted_wrench_ = setup.state<double>("wanted_wrench", Six().size());
    twist_ = setup.state<double>("admittance_twist", Six().size());
    if (!held_.empty()) setpoints_ = setup.state<double>("cartesian_setpoints", held_.size());

    joint_keys_.declare(setup, "chain_keys_seen");
    joint_keys_.add(joints_);
    joint_keys_.add(own_joints_);
    joint_keys_.add(std::array{tool_});
    target_keys_.declare(setup, "cartesian_target_keys_seen");
    target_keys_.add(target);
    target_keys_.add(given_wrench());
  }

  std::span<const double> given_wrench() const {
    return wrench ? *wrench : std::span<const double>();
  }

  void follow_keys(const World& /*world*/, std::size_t row) override {
    const bool is_new = joint_keys_.is_news(row);
    if (is_new) {
      rest(row);
      std::ranges::fill(goal_[row], no_wish);
      for (std::size_t k = 0; k < held_.size(); ++k)
        setpoints_[row][k] = held_[k].within_range(held_[k].position(body(row)));
    }
    if (!target_keys_.is_news(row) && !is_new) return;
    take(row, target, given_wrench());
    report(row);
  }

  void rest(std::size_t row) const {
    law_[row][0] = resting;
    std::ranges::fill(rates_[row], no_wish);
  }

  /// If both are given, the pose is where the admittance's spring is slack.
  void take(std::size_t row, std::span<const double> pose, std::span<const double> wanted) const {
    const bool has_pose = has_wish(pose), has_wrench = has_wish(wanted);
    if (!has_pose && !has_wrench) return;
    const std::uint8_t law_before = law_[row][0];
    if (has_pose || law_before != admittance) set_goal(row, pose);
    if (law_before == resting) {
      for (const std::size_t joint : joints_) rates_[row][joint] = 0;
    }
    if (law_before != admittance) {
      std::ranges::fill(twist_[row], 0);
      std::ranges::fill(wanted_wrench_[row], 0);
    }
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      if (std::isfinite(wanted[k])) wanted_wrench_[row][k] = wanted[k];
    }
    law_[row][0] = has_wrench ? admittance : position;
  }

  /// What `pose` leaves out stays as the tool was told, or else as it is.
  void set_goal(std::size_t row, std::span<const double> pose) const {
    const std::span<double> goal = goal_[row];
    if (law_[row][0] != position || !has_wish(pose))
      std::ranges::copy(to_numbers(body(row).pose(tool_)), goal.begin());
    if (!has_wish(pose)) return;
    for (std::size_t k = 0; k < 3; ++k) {
      if (std::isfinite(pose[k])) goal[k] = pose[k];
    }
    const double norm = norm_of_quaternion(pose);
    if (std::isnormal(norm)) {
      for (std::size_t k = 3; k < pose_size; ++k) goal[k] = pose[k] / norm;
    } else if (joints_.size() < Six().size()) {
      // So few joints can't reach a position and also keep the orientation.
      std::ranges::fill(goal.subspan(3), no_wish);
    }
  }

  bool has_orientation(std::size_t row) const { return !std::isnan(goal_[row][3]); }

  /// From the tool to its goal; zero before it has had one.
  Vector6 error(std::size_t row) const {
    if (std::isnan(goal_[row][0])) return Vector6::Zero();
    const Pose3 goal = to_pose(goal_[row]), now = body(row).pose(tool_);
    const Vec3 turn =
        has_orientation(row) ? rotation_vector(goal.rotation * now.rotation.inverse()) : Vec3{};
    return stack(goal.position - now.position, turn);
  }

  /// Slowing down keeps the direction.
  Vector6 limited(const Vector6& wanted) const {
    Vector6 twist = wanted.cwiseProduct(as_vector6(axes));
    twist.head<3>() *= max_speed / std::max(twist.head<3>().stableNorm(), max_speed);
    twist.tail<3>() *= max_turn_rate / std::max(twist.tail<3>().stableNorm(), max_turn_rate);
    return twist;
  }

  /// What the tool applies to its surroundings, about the tool's own origin.
  Vector6 measured_wrench(std::size_t row) const {
    const Multibody& arm = body(row);
    const Wrench load = arm.wrench(force_frame_);
    const Wrench weight = subtract_weight ? arm.weight(force_frame_) : Wrench{};
    const Vec3 force = weight.force - load.force;
    const Vec3 lever = arm.pose(force_frame_).position - arm.pose(tool_).position;
    return stack(force, weight.torque - load.torque + perpendicular(lever, force));
  }

  /// A step of M v' = wanted - measured - D v - C dx. The damping acts on the new twist, as it
  /// would otherwise overshoot where D dt is more than M.
  Vector6 admit(std::size_t row, double dt) const {
    const Vector6 push = as_vector6(wanted_wrench_[row]) - measured_wrench(row) +
                         as_vector6(stiffness).cwiseProduct(error(row));
    const Vector6 momentum = as_vector6(mass).cwiseProduct(as_vector6(twist_[row])) + dt * push;
    Vector6 twist = limited(momentum.cwiseQuotient(as_vector6(mass) + dt * as_vector6(damping)));
    store(twist, twist_[row]);
    return twist;
  }

  /// Damped least squares: the joints' rates are J^T (J J^T + lambda^2 I)^-1 times the twist.
  void solve(const World& world, std::size_t row, const Vector6& twist) const {
    const std::span<Twist3> columns = world.scratch<Twist3>(joints_.size());
    Matrix6 damped = ik_damping * ik_damping * Matrix6::Identity();
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      columns[k] = body(row).jacobian(tool_, joints_[k]);
      if (!has_orientation(row)) columns[k].angular = {};
      const Vector6 column = stack(columns[k].linear, columns[k].angular);
      damped += column * column.transpose();
    }
    const Vector6 solved = damped.llt().solve(twist);
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      const double joint_rate = stack(columns[k].linear, columns[k].angular).dot(solved);
      rates_[row][joints_[k]] = std::isfinite(joint_rate) ? joint_rate : 0;
    }
  }

  void report(std::size_t row) const {
    std::ranges::copy(to_numbers(body(row).pose(tool_)), pose_[row].begin());
    const Vector6 left = error(row);
    error_[row][0] = left.head<3>().norm();
    error_[row][1] = left.tail<3>().norm();
    store(measured_wrench(row), measured_[row]);
  }

  std::size_t tool_ = 0, force_frame_ = 0;
  std::vector<std::size_t> joints_;
  std::vector<std::size_t> own_joints_;  // those that no `joints` controller holds
  std::vector<HeldJoint> held_;          // the same
  KeyWatch joint_keys_, target_keys_;

  Channel<double> pose_targets_, wrench_targets_, pose_, error_, measured_;
  Channel<std::uint8_t> law_;
  Channel<double> goal_, wanted_wrench_, twist_, setpoints_;

  // These have a value for each joint of the model.
  Channel<double> rates_;  // for `joints` to follow; NaN for a joint that is left alone
  std::vector<Input<std::uint8_t>> commanded_;
};

}  // namespace

PADDOCK_EXPORT(paddock::controller<Cartesian>(
    "cartesian", "Moves an arm's tool to a pose, or applies a force by admittance control"))
