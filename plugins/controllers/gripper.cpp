// Opens and closes a gripper, and says whether it holds something.
#include <fmt/format.h>

#include <numeric>
#include <paddock/controller_channels.hpp>

#include "controller.hpp"
#include "parts.hpp"
#include "servo.hpp"

namespace {

using namespace paddock;
using namespace controllers;

/// Maps the span between two numbers onto that between two others.
struct LinearMap {
  std::array<double, 2> from{0, 1}, to{0, 1};

  double operator()(double value) const {
    return std::lerp(to[0], to[1], (value - from[0]) / (from[1] - from[0]));
  }
};

/// One actuator of the gripper.
struct Finger {
  std::size_t actuator = 0;
  /// From the gripper's position to what the servo is told, or without one to the control.
  LinearMap command;
  std::optional<Servo> servo;
};

class Gripper : public Controller {
 public:
  std::string actuator, joint, prefix;
  Setting target;
  std::optional<double> open, closed, kp, kd;
  std::optional<std::array<double, 2>> range;
  double tolerance = 0.005, stall_speed = 0.002, stall_time = 0.5, timeout = 5;
  bool optional = false;

  using K = Gripper;
  static constexpr std::array params{
      param<&K::actuator>("actuator",
                          "The gripper's actuator; by default that of the model's only gripper"),
      param<&K::joint>(
          "joint",
          "The finger joint whose position is measured; by default the actuator's first joint"),
      param<&K::target>("target", "Target of the finger joint: a position, open or closed"),
      param<&K::open>(
          "open",
          "Position of the finger joint when the gripper is open; by default one end of its range"),
      param<&K::closed>("closed",
                        "Position of the finger joint when the gripper is closed; by default the "
                        "other end of its range from 'open'"),
      param<&K::range>(
          "range", "Positions of the finger joint at the actuator's minimum and maximum control"),
      param<&K::tolerance>("tolerance",
                           "The finger has reached its target when it is within this distance")
          .above(0),
      param<&K::stall_speed>("stall_speed",
                             "The finger has stalled when it moves more slowly than this")
          .at_least(0),
      param<&K::stall_time>("stall_time", "Time after a new target before a stall can be reported")
          .in("s")
          .at_least(0),
      param<&K::timeout>("timeout", "Time after which the gripper gives up on reaching its target")
          .in("s")
          .above(0)
          .or_infinite(),
      param<&K::kp>("kp",
                    "Stiffness of a torque motor; by default computed from the finger's inertia")
          .at_least(0),
      param<&K::kd>("kd", "Damping of a torque motor; by default critical damping").at_least(0),
      param<&K::prefix>("prefix", "Prefix for the names of this controller's channels"),
      param<&K::optional>("optional",
                          "Accept a model that has no gripper instead of reporting an error")};

  void build(Setup& setup) {
    const ControllerList list = begin(setup, "gripper");
    const std::vector<std::size_t> actuators = choose_actuators();
    if (actuators.empty()) return stay_idle();
    joint_ = joint.empty() ? first_joint(actuators.front()) : find_joint(joint, "joint");
    find_ends();
    for (const std::size_t k : actuators) {
      claim(k);
      fingers_.push_back(make_finger(k));
    }
    check_prefix(list, prefix);
    given_target_ = read_target();

    targets_ = setup.target(prefix + "gripper_target", 1, no_wish);
    setup.shared<double>(prefix + "gripper_ends", ends_);
    status_ = setup.reading<std::int32_t>(prefix + "gripper_status");
    position_ = setup.reading<double>(prefix + "gripper_position");
    setpoint_ = setup.state<double>("gripper_setpoint");
    elapsed_ = setup.state<double>("gripper_time").in("s");
    joint_keys_.declare(setup, "finger_keys_seen");
    joint_keys_.add(std::array{joint_});
    target_keys_.declare(setup, "gripper_target_keys_seen");
    target_keys_.add(std::array{given_target_});
  }

  void control(const Control& control) const {
    if (is_idle()) return;
    for (std::size_t row = control.first_row; row < control.first_row + control.size; ++row) {
      if (control.substep == 0) {
        take(row, targets_[row][0]);
        targets_[row][0] = no_wish;
      }
      for (const Finger& finger : fingers_) {
        const double command = finger.command(setpoint_[row][0]);
        if (finger.servo) finger.servo->drive_to(body(row), command);
        else body(row).set_control(finger.actuator, command);
      }
    }
  }

  void post_step(World& world) const {
    for (std::size_t row = 0; row < rows(); ++row) {
      elapsed_[row][0] += world.clock().dt;
      report(row);
    }
  }

 private:
  std::size_t first_joint(std::size_t k) const {
    const ActuatorInfo& info = model().actuators()[k];
    if (!info.moved_joints.empty()) return info.moved_joints.front();
    throw Error(fmt::format("the actuator '{}' of {} moves no joint by itself; name the finger "
                            "in 'joint'",
                            info.name, model_name()),
                "actuator");
  }

  bool moves(std::size_t k, std::size_t finger) const {
    return std::ranges::count(model().actuators()[k].moved_joints, finger) != 0;
  }

  std::vector<std::size_t> choose_actuators() const {
    if (!actuator.empty()) return {find_actuator(actuator, "actuator")};
    const std::vector<std::vector<std::size_t>> grippers = find_grippers(model());
    if (!joint.empty()) {
      const std::size_t finger = find_joint(joint, "joint");
      const auto moves_finger = [&](std::size_t k) { return moves(k, finger); };
      for (const std::vector<std::size_t>& gripper : grippers) {
        if (std::ranges::any_of(gripper, moves_finger)) return gripper;
      }
      for (std::size_t k = 0; k < model().actuators().size(); ++k) {
        if (moves_finger(k)) return {k};
      }
    }
    if (grippers.size() == 1) return grippers.front();
    if (grippers.empty() && optional) return {};
    if (grippers.empty())
      throw Error(
          model_name() +
              " seems to have no gripper; if it has one, name the gripper's actuator in 'actuator'",
          "name");
    std::vector<std::string_view> names;
    names.reserve(grippers.size());
    for (const std::vector<std::size_t>& gripper : grippers)
      names.push_back(model().actuators()[gripper.front()].name);
    throw Error(fmt::format("{} has {} grippers; give one of {} as 'actuator'", model_name(),
                            names.size(), fmt::join(names, ", ")),
                "name");
  }

  void find_ends() {
    const JointInfo& info = model().joints()[joint_];
    low_ = range ? std::ranges::min(*range) : info.low;
    high_ = range ? std::ranges::max(*range) : info.high;
    if (open && closed) {
      low_ = std::min(*open, *closed);
      high_ = std::max(*open, *closed);
    }
    if (!std::isnormal(high_ - low_)) {
      throw Error(fmt::format("the finger '{}' of {} needs two ends; give different positions as "
                              "'open' and 'closed'",
                              info.name, model_name()),
                  "name");
    }
    std::optional<bool> upward = opens_upward(model(), joint_);
    const double middle = std::midpoint(low_, high_);
    if (closed) upward = *closed < middle;
    if (open) upward = *open > middle;
    if (!upward) return;
    ends_ = {open.value_or(*upward ? high_ : low_), closed.value_or(*upward ? low_ : high_)};
    low_ = std::ranges::min(ends_);
    high_ = std::ranges::max(ends_);
  }

  Finger make_finger(std::size_t k) const {
    const ActuatorInfo& info = model().actuators()[k];
    const bool leads = moves(k, joint_);
    const bool has_servo = info.mode != ActuatorInfo::Mode::other && !info.moved_joints.empty();
    if (!range && has_servo && (leads || info.joint)) {
      const JointInfo& own = model().joints()[info.moved_joints.front()];
      // A finger is light but has to squeeze, so it is far stiffer than an arm's joint.
      constexpr double bandwidth = 100;  // rad/s
      const Servo servo(model(), k, kp.value_or(own.inertia * bandwidth * bandwidth), kd);
      if (leads) return {k, {}, servo};
      const JointInfo& leader = model().joints()[joint_];
      const bool is_mirrored =
          opens_upward(model(), info.moved_joints.front()) != opens_upward(model(), joint_);
      LinearMap follow{{leader.low, leader.high}, {own.low, own.high}};
      if (is_mirrored) std::swap(follow.to[0], follow.to[1]);
      if (std::isfinite(follow(leader.low))) return {k, follow, servo};
    }
    if (!std::isfinite(info.high - info.low) || (range && (*range)[0] == (*range)[1])) {
      throw Error(fmt::format("the positions of the finger can't be mapped onto the controls of "
                              "the actuator '{}' of {}; both need a range",
                              info.name, model_name()),
                  "range");
    }
    return {k, {range.value_or(std::array{low_, high_}), {info.low, info.high}}};
  }

  double read_target() const {
    const Node* const node = node_of(target);
    if (node == nullptr || node->is_null()) return no_wish;
    if (const std::optional<double> position = node->number()) return *position;
    const bool opens = equal_ignoring_case(node->text, "open");
    if (!opens && !equal_ignoring_case(node->text, "closed"))
      throw Error("'target' must be a number, open or closed", "target");
    if (std::isnan(ends_[0]) && !optional) {
      throw Error(fmt::format("which end of the finger '{}' of {} is open? Give that position as "
                              "'open'",
                              model().joints()[joint_].name, model_name()),
                  "target");
    }
    return ends_[opens ? 0 : 1];
  }

  void follow_keys(const World& /*world*/, std::size_t row) override {
    const bool is_new = joint_keys_.is_news(row);
    if (is_new) take(row, body(row).joint(joint_).position);
    if (!target_keys_.is_news(row) && !is_new) return;
    take(row, given_target_);
    report(row);
  }

  void take(std::size_t row, double position) const {
    if (std::isnan(position)) return;
    const double setpoint = std::clamp(position, low_, high_);
    // A program that repeats its wish in every step must still hear of a stall.
    if (setpoint == setpoint_[row][0] && status(row) == GripperStatus::moving) return;
    setpoint_[row][0] = setpoint;
    elapsed_[row][0] = 0;
    set_status(row, GripperStatus::moving);
  }

  /// An outcome stays until the next target, unless the fingers get there after all.
  void report(std::size_t row) const {
    const JointState finger = body(row).joint(joint_);
    position_[row][0] = finger.position;
    if (std::abs(finger.position - setpoint_[row][0]) <= tolerance)
      return set_status(row, GripperStatus::reached);
    if (status(row) != GripperStatus::moving) return;
    constexpr double rounding = 1e-9;  // s
    const double elapsed = elapsed_[row][0] + rounding;
    if (elapsed >= stall_time && std::abs(finger.velocity) < stall_speed)
      set_status(row, GripperStatus::stalled);
    else if (elapsed >= timeout) set_status(row, GripperStatus::gave_up);
  }

  GripperStatus status(std::size_t row) const {
    return static_cast<GripperStatus>(status_[row][0]);
  }
  void set_status(std::size_t row, GripperStatus value) const {
    status_[row][0] = static_cast<std::int32_t>(value);
  }

  std::size_t joint_ = 0;
  std::vector<Finger> fingers_;
  double low_ = 0, high_ = 0, given_target_ = no_wish;
  std::array<double, 2> ends_{no_wish, no_wish};  // open and closed, if they are known
  KeyWatch joint_keys_, target_keys_;
  Channel<double> targets_, position_, setpoint_, elapsed_;
  Channel<std::int32_t> status_;
};

}  // namespace

PADDOCK_EXPORT(paddock::controller<Gripper>(
    "gripper", "Opens and closes a gripper, and says whether it holds something"))
