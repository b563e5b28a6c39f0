// Runs a neural network that sets the joints' targets: default_pose + action_scale × action.
#include <fmt/format.h>

#include <paddock/keys.hpp>
#include <paddock/multibody_plugin.hpp>
#include <paddock/rotation.hpp>

#include "../numbers.hpp"
#include "../servo.hpp"
#include "network.hpp"
#include "observation.hpp"
#include "pose_loop.hpp"

namespace policy {
namespace {

using namespace paddock;
using controllers::Servo;

struct BehaviorKeys {
  static constexpr Section section = Section::object;
  Setting behavior, group_behavior;

  static constexpr std::array params{param<&BehaviorKeys::behavior>("behavior", ""),
                                     param<&BehaviorKeys::group_behavior>("group_behavior", "")};
};

bool moves_with_base(const Multibody& model, std::size_t frame) {
  for (std::size_t joint = 0; joint < model.joints().size(); ++joint) {
    if (model.jacobian(frame, joint).angular != model.jacobian(Multibody::base, joint).angular)
      return false;
  }
  return true;
}

/// The first site on the base with "imu" in its name, or else the base.
std::size_t imu_frame(const Multibody& model) {
  const std::span<const FrameInfo> frames = model.frames();
  for (std::size_t k = 0; k < frames.size(); ++k) {
    const bool is_imu = lower_case(frames[k].name).find("imu") != std::string::npos;
    if (frames[k].is_site && is_imu && moves_with_base(model, k)) return k;
  }
  return Multibody::base;
}

class Policy : public MultibodyPlugin {
 public:
  InputFile file;
  ObservationKeys observation_keys;
  double rate = 50;
  std::string site;
  std::vector<std::string> joints;
  Setting default_pose, action_scale, kp, kd;
  std::optional<double> clip_action;
  std::optional<Command> max_command;
  std::optional<bool> hold_pose;
  PoseLoop pose_loop;

  using P = Policy;
  static constexpr std::array params{
      param<&P::file>("file", "The network's ONNX file").required(),
      include<&P::observation_keys>(),
      param<&P::rate>("rate", "How often the network runs").in("Hz").above(0),
      param<&P::site>(
          "site", "The site or link at which observation terms are measured; by default the IMU's"),
      param<&P::joints>(
          "joints",
          "The joints in the order that the network uses; by default the order of the actuators"),
      param<&P::default_pose>("default_pose",
                              "Joint targets for an action of zero; by default the home pose"),
      param<&P::action_scale>("action_scale",
                              "Scale from actions to joint targets, as one value or one for each "
                              "joint; by default 0.5"),
      param<&P::clip_action>("clip_action", "Clip each action to plus or minus this limit")
          .above(0),
      param<&P::kp>(
          "kp", "Joint stiffness, as one value or one for each joint; required for torque motors"),
      param<&P::kd>(
          "kd", "Joint damping, as one value or one for each joint; required for torque motors"),
      param<&P::max_command>("max_command", "Limits on the forward, sideways and turning commands")
          .at_least(0),
      param<&P::hold_pose>("hold_pose",
                           "Correct the command by feedback from the robot's pose; by default on "
                           "if the robot has a behavior"),
      include<&P::pose_loop>()};

  void build(Setup& setup) {
    connect(setup, "policy");
    members_ = &setup.members();
    const double physics_rate =
        static_cast<double>(physics().substeps()) / setup.world().clock().dt;
    constexpr double rounding = 1e-9;
    if (rate > physics_rate * (1 + rounding)) {
      throw Error(fmt::format("'rate' is {:g} Hz, but the physics takes only {:g} steps a second",
                              rate, physics_rate),
                  "rate");
    }
    choose_joints();
    make_servos();
    warn_of_idle_gains(setup);
    describe_observation();
    open_network(setup);

    observed_ = setup.state<float>("policy_observation", observation_->size());
    action_ = setup.reading<float>("policy_action", joints_.size());
    runs_ = setup.state<std::int64_t>("policy_runs");
    reference_ = setup.state<double>("policy_reference", PoseLoop::state_size);
    last_pose_ = setup.state<double>("policy_last_pose", to_numbers({}).size());
    if (network_->memory_size() > 0)
      memory_ = setup.state<float>("policy_memory", network_->memory_size());
    if (observation_->input_size() > 0)
      input_ = setup.target<double>("policy_input", observation_->input_size(), std::nan(""));
    follow_robots(setup.world());
  }

  void reset(World& world) { objects_changed(world); }
  void objects_changed(World& world) {
    MultibodyPlugin::objects_changed(world);
    follow_robots(world);
  }

  void post_step(World& /*world*/) const {
    for (std::size_t row = 0; row < robots_.size(); ++row)
      std::ranges::copy(to_numbers(body(row).pose(Multibody::base)), last_pose_[row].begin());
  }

  void control(const Control& control) const {
    const bool is_time = is_due(control, rate);
    Buffers buffers;
    for (std::size_t i = 0; i < control.size; ++i) {
      if (control.substep == 0 && was_teleported(control.first_row + i))
        runs_.of(control)[i][0] = 0;
      if (is_time || runs_.of(control)[i][0] == 0) {
        if (buffers.input.empty()) buffers = make_buffers(control.world);
        run_network(control, i, buffers);
      }
      const std::span<const float> action = action_.of(control)[i];
      for (std::size_t k = 0; k < servos_.size(); ++k)
        servos_[k].drive_to(body(control, i), default_pose_[k] + action_scale_[k] * action[k]);
    }
  }

 private:
  /// What may differ between the robots of a batch.
  struct Robot {
    const Layout* layout = nullptr;
    bool has_behavior = false;
  };
  struct Buffers {
    std::span<float> input, output;
  };

  void choose_joints() {
    for (std::size_t k = 0; k < joints.size(); ++k) {
      const std::string key = fmt::format("joints.{}", k);
      const std::size_t joint = find_joint(joints[k], key);
      if (std::ranges::find(joints_, joint) != joints_.end())
        throw Error(fmt::format("the joint '{}' is listed twice", joints[k]), key);
      if (!controllers::actuator_of(model(), joint))
        throw Error(fmt::format("{} has no actuator for the joint '{}'", model_name(), joints[k]),
                    key);
      joints_.push_back(joint);
    }
    if (!joints.empty()) return;
    const std::span<const ActuatorInfo> actuators = model().actuators();
    for (std::size_t k = 0; k < actuators.size(); ++k) {
      const std::optional<std::size_t> joint = actuators[k].joint;
      const bool is_own = joint && !model().joints()[*joint].is_attached;
      if (is_own && controllers::actuator_of(model(), *joint) == k) joints_.push_back(*joint);
    }
    if (joints_.empty()) throw Error(model_name() + " has no joint with an actuator", "name");
  }

  void make_servos() {
    const std::size_t count = joints_.size();
    constexpr double usual_action_scale = 0.5;  // rad; that of MuJoCo Playground
    action_scale_ =
        controllers::numbers_of(node_of(action_scale), count, usual_action_scale, "action_scale");
    default_pose_ = controllers::numbers_of(node_of(default_pose), count, 0, "default_pose");
    const std::vector<double> stiffness = controllers::gains_of(kp, count, "kp");
    const std::vector<double> damping = controllers::gains_of(kd, count, "kd");
    for (std::size_t k = 0; k < count; ++k) {
      const JointInfo& joint = model().joints()[joints_[k]];
      if (!default_pose) default_pose_[k] = joint.home;
      const std::size_t actuator = *controllers::actuator_of(model(), joints_[k]);
      servos_.emplace_back(model(), actuator, kp ? stiffness[k] : 0, kd ? damping[k] : 0);
      // With gains that were guessed, the robot would just fall over.
      if (servos_.back().mode() == Servo::Mode::force && !(kp && kd)) {
        throw Error(fmt::format("the joint '{}' of {} has a torque motor, so it needs the 'kp' and "
                                "'kd' that the network was trained with",
                                joint.name, model_name()),
                    "name");
      }
      claim(actuator);
    }
  }

  void warn_of_idle_gains(Setup& setup) const {
    const auto has_motor = [](const Servo& servo) { return servo.mode() == Servo::Mode::force; };
    if (!(kp || kd) || std::ranges::any_of(servos_, has_motor)) return;
    setup.warn(fmt::format("'kp' and 'kd' have no effect, as {} has servos with gains of their "
                           "own; for a URDF, give the object 'motors: true'",
                           model_name()),
               kp ? "kp" : "kd");
  }

  void describe_observation() {
    ObservedRobot robot{
        .model = model(),
        .frame = site.empty() ? imu_frame(model()) : find_frame(site, "site"),
        .joints = joints_,
        .find_frame = [this](auto name, const auto& key) { return find_frame(name, key); },
        .find_joint = [this](auto name, const auto& key) { return find_joint(name, key); }};
    for (const JointInfo& joint : model().joints()) robot.default_pose.push_back(joint.home);
    for (std::size_t k = 0; k < joints_.size(); ++k)
      robot.default_pose[joints_[k]] = default_pose_[k];
    observation_.emplace(observation_keys, robot);
    // The model's accelerometers and force sensors need this.
    if (observation_->has(Observation::Quantity::sensor)) track_forces();
  }

  void open_network(Setup& setup) {
    network_ = Network::open(file);
    const std::string weights = Network::weights_file(file);
    if (!weights.empty()) setup.add_input(weights);
    if (network_->observation_size() != observation_->size()) {
      throw Error(
          fmt::format("{} takes {} numbers, but 'observe' gives {}: {}", file.c_str(),
                      network_->observation_size(), observation_->size(), observation_->describe()),
          "observe");
    }
    if (network_->action_size() != joints_.size()) {
      throw Error(fmt::format("{} gives {} actions, but there are {} joints of {} to drive; list "
                              "the joints that the network drives in 'joints'",
                              file.c_str(), network_->action_size(), joints_.size(), model_name()),
                  "file");
    }
  }

  void follow_robots(const World& world) {
    behaviors_.update(world, *members_);
    robots_.clear();
    for (const Index object : *members_) {
      const BehaviorKeys& keys = behaviors_[robots_.size()];
      const ObjectInfo info = world.object(object);
      if (observation_->has(Observation::Quantity::command)) check_kinematics(info);
      robots_.push_back({.layout = object < world.bodies().moving ? info.layout : nullptr,
                         .has_behavior = keys.behavior || keys.group_behavior});
    }
  }

  static void check_kinematics(const ObjectInfo& object) {
    if (object.layout == nullptr || !object.layout->driven) return;
    if (object.layout->axis(0) == Axis::forward && object.layout->axis(1) != Axis::steer) return;
    throw Error(fmt::format("'{}' has the kinematics {}, whose command is not speeds and a turn "
                            "rate; use omni_angular, omni or diff",
                            object.name, object.kinematics),
                "observe");
  }

  /// A robot that is put down somewhere is at rest there, so its network starts afresh.
  bool was_teleported(std::size_t row) const {
    constexpr double rounding = 1e-6;  // m and rad
    const Pose3 change = to_pose(last_pose_[row]).inverse() * body(row).pose(Multibody::base);
    return length3(change.position) + length3(rotation_vector(change.rotation)) > rounding;
  }

  Buffers make_buffers(const World& world) const {
    return {world.scratch<float>(network_->observation_size() + network_->memory_size()),
            world.scratch<float>(network_->action_size() + network_->memory_size())};
  }

  /// What the object's kinematics model has been told.
  Command wanted_command(const Control& control, std::size_t i) const {
    Command wanted{};
    const Layout* const layout = robots_[control.first_row + i].layout;
    if (layout == nullptr || !layout->driven) return wanted;
    for (std::size_t k = 0; k < layout->command_size(); ++k) {
      for (std::size_t part = 0; part < wanted.size(); ++part) {
        if (layout->axis(k) == command_axes[part])
          wanted[part] = control.command[k][control.objects[i]];
      }
    }
    return wanted;
  }

  Command limited(Command command) const {
    for (std::size_t k = 0; max_command && k < command.size(); ++k)
      command[k] = std::clamp(command[k], -(*max_command)[k], (*max_command)[k]);
    return command;
  }

  /// What the network is told.
  Command next_command(const Control& control, std::size_t i, bool is_first) const {
    const Robot& robot = robots_[control.first_row + i];
    Command wanted = limited(wanted_command(control, i));
    const Pose3 base = body(control, i).pose(Multibody::base);
    const Pose pose{base.position.x, base.position.y, yaw_of(base.rotation)};
    const std::span<double> reference = reference_.of(control)[i];
    const bool holds_pose = hold_pose.value_or(robot.has_behavior);
    if (is_first || !holds_pose) PoseLoop::restart(reference, pose);
    if (!holds_pose) return wanted;

    const Index object = control.objects[i];
    const Vec2 goal{control.bodies.goal_x[object], control.bodies.goal_y[object]};
    const Vec3 velocity = body(control, i).twist(Multibody::base).linear;
    const bool has_arrived = control.bodies.is(object, flag::arrived);
    if (robot.has_behavior && !std::isnan(goal.x))
      wanted =
          pose_loop.near_goal(reference, pose, {velocity.x, velocity.y}, goal, has_arrived, wanted);
    return limited(pose_loop.correct(reference, pose, wanted, 1 / rate));
  }

  void run_network(const Control& control, std::size_t i, const Buffers& buffers) const {
    const std::size_t row = control.first_row + i;
    const std::span<float> action = action_[row], observed = observed_[row];
    const std::span<float> memory = memory_ ? memory_[row] : std::span<float>();
    std::int64_t& runs = runs_[row][0];
    const bool is_first = runs == 0;
    if (is_first) {
      std::ranges::fill(action, 0.0F);
      std::ranges::fill(memory, 0.0F);
    }
    const Situation now{.body = body(row),
                        .command = next_command(control, i, is_first),
                        .last_action = action,
                        .input = input_ ? input_[row] : std::span<double>(),
                        .time = static_cast<double>(runs) / rate};
    observation_->update(now, is_first, observed);
    std::ranges::copy(observed, buffers.input.begin());
    std::ranges::copy(memory, buffers.input.subspan(observed.size()).begin());

    network_->run(buffers.input, buffers.output);

    const double limit = clip_action.value_or(infinity);
    for (std::size_t k = 0; k < action.size(); ++k) {
      const double value = buffers.output[k];
      if (!std::isfinite(value)) {
        throw Error(fmt::format("{} gave the action {} for the joint '{}' of '{}' at {:.3f} s",
                                file.c_str(), std::isnan(value) ? "NaN" : "infinity",
                                model().joints()[joints_[k]].name,
                                control.world.object(control.objects[i]).name, time(control)),
                    "file");
      }
      action[k] = static_cast<float>(std::clamp(value, -limit, limit));
    }
    std::ranges::copy(buffers.output.subspan(action.size()), memory.begin());
    ++runs;
  }

  // One for each action.
  std::vector<std::size_t> joints_;
  std::vector<Servo> servos_;
  std::vector<double> default_pose_, action_scale_;

  std::optional<Observation> observation_;
  std::shared_ptr<const Network> network_;
  const std::span<const Index>* members_ = nullptr;
  KeyRows<BehaviorKeys> behaviors_;
  std::vector<Robot> robots_;
  Channel<float> observed_, action_, memory_;
  Channel<double> reference_, last_pose_, input_;
  Channel<std::int64_t> runs_;
};

}  // namespace
}  // namespace policy

PADDOCK_EXPORT(paddock::controller<policy::Policy>(
    "policy", "Runs an ONNX network that sets the joints' targets, such as a walking policy"))
