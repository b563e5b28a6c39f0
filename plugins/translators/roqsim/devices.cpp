#include "devices.hpp"

#include <filesystem>

#include "../../maps/scene/model_search.hpp"

namespace roqsim {
namespace {

/// The full path of a file. A name counts from the file in which it stands, and the usual one from
/// the manifest.
std::string file_of(const Entry& keys, std::string_view key, std::string_view usual) {
  const Node* const name = keys.find(key);
  const Location place = name != nullptr       ? name->location
                         : keys.layers.empty() ? keys.location
                                               : keys.layers.back()->location;
  const std::filesystem::path folder = std::filesystem::path(place.source).parent_path();
  const std::string file = model_files::with_slashes(keys.text(key, usual));
  return std::filesystem::absolute(folder / file).lexically_normal();
}

}  // namespace

bool Devices::knows(std::string_view type) {
  return is_sensor(type) || type == "arm_controller" || type == "cartesian_admittance" ||
         type == "diff_drive" || type == "omni_drive" || type == "oli_locomotion";
}

void Devices::read(const Entry& entry) {
  location = entry.location;
  if (entry.type == "arm_controller") read_arm(entry);
  else if (entry.type == "cartesian_admittance") read_cartesian(entry);
  else if (entry.type == "diff_drive") read_diff_drive(entry);
  else if (entry.type == "omni_drive") read_omni_drive(entry);
  else if (entry.type == "oli_locomotion") read_oli_locomotion(entry);
  else if (is_sensor(entry.type)) read_sensor(entry);
  else leave_out(entry.type);
  report_misspelt(entry);
}

Items Devices::finish() {
  if (!left_out_.empty())
    messages.notice(
        first_left_out_,
        "Paddock does not support these plugins of the manifest, and skips them: " + left_out_);
  if (joints_) {
    if (!joint_names_.empty()) put(*joints_, "joints", list(joint_names_));
    controllers_.insert(controllers_.begin(), &mapping(*joints_));
  }
  if (!controllers_.empty()) put(object_, "controllers", list(controllers_));
  if (!sensors_.empty()) put(object_, "sensors", list(sensors_));
  if (!home_.empty()) put(object_, "home", mapping(home_));
  return object_;
}

void Devices::leave_out(std::string_view type) {
  if (left_out_.empty()) first_left_out_ = location;
  const std::string quoted = quote(type);
  if (left_out_.find(quoted) == std::string::npos)
    left_out_ += left_out_.empty() ? quoted : ", " + quoted;
}

/// A robot with several arms has one `joints` for them all, and a `gripper` for each.
void Devices::read_arm(const Entry& keys) {
  const Node* const joints = keys.find("joints");
  const bool names_gripper =
      keys.find("gripper_joint") != nullptr || keys.find("gripper_actuator") != nullptr;
  // A hand's manifest looks like that of an arm with a hand.
  const bool may_be_just_a_hand = names_gripper && joints == nullptr;
  if (!may_be_just_a_hand || !is_attached_) {
    if (!joints_) joints_ = plugin("joints");
    if (may_be_just_a_hand) put(*joints_, "optional", word("true"));
    for (const Node* joint : as_list(joints)) joint_names_.push_back(joint);
    copy(*joints_, "velocity_timeout", keys.find("velocity_timeout_s"));
    copy(*joints_, "target", keys.find("test_target"));
  }
  if (names_gripper || joints == nullptr) read_gripper(keys, names_gripper);

  const Node* const rest = keys.find("rest");
  if (rest == nullptr) return;
  if (rest->is_mapping()) home_.insert(home_.end(), rest->items.begin(), rest->items.end());
  else messages.error(rest->location, "'rest' must be a mapping from joint names to positions");
}

void Devices::read_gripper(const Entry& keys, bool is_named) {
  Items gripper = plugin("gripper");
  if (!is_named) put(gripper, "optional", word("true"));
  copy(gripper, "actuator", keys.find("gripper_actuator"));
  copy(gripper, "joint", keys.find("gripper_joint"));
  // Whatever their names say, these two are the positions at the actuator's low and high ends.
  // The Franka hand is closed at its `gripper_open`.
  if (keys.find("gripper_open") != nullptr || keys.find("gripper_close") != nullptr) {
    put(gripper, "range",
        list({&value_or(keys, "gripper_open", "0"), &value_or(keys, "gripper_close", "0.8")}));
  }
  put(gripper, "target", word("open"));
  ++grippers_;
  if (grippers_ > 1) put(gripper, "prefix", word(fmt::format("hand{}_", grippers_)));
  controllers_.push_back(&mapping(gripper));
}

/// roqsim's law is admittance unless it says otherwise.
void Devices::read_cartesian(const Entry& keys) {
  Items cartesian = plugin("cartesian");
  put(cartesian, "site", value_or(keys, "site", "tool_site"));
  for (const auto& [own, theirs] : {std::pair("rate", "rate_hz"),
                                    {"max_speed", "max_linear_vel"},
                                    {"max_turn_rate", "max_angular_vel"},
                                    {"ik_damping", "ik_damping"},
                                    {"axes", "axes"},
                                    {"mass", "mass"},
                                    {"damping", "damping"},
                                    {"stiffness", "stiffness"}})
    copy(cartesian, own, keys.find(theirs));
  if (const std::vector<double> gains = numbers_of(keys.find("kp"), "kp", 6, 6); !gains.empty()) {
    put(cartesian, "gain", number(gains[0]));
    if (std::ranges::count(gains, gains[0]) != std::ssize(gains))
      messages.warning(
          keys.find("kp")->location,
          "Paddock has one gain for all axes, so it uses only the first number of 'kp'");
  }
  const Node* const wrench = keys.find("target_wrench");
  if (choice_of(keys, "law", "admittance", "position") == "admittance")
    put(cartesian, "wrench",
        wrench != nullptr ? *wrench : numbers(std::array<double, 6>{0, 0, -10}));
  controllers_.push_back(&mapping(cartesian));
}

/// roqsim's defaults are those of the TurtleBot 4.
void Devices::read_diff_drive(const Entry& keys) {
  Items drive = plugin("diff_drive");
  put(drive, "wheel_radius", value_or(keys, "wheel_radius", "0.03575"));
  put(drive, "wheel_separation", value_or(keys, "wheel_separation", "0.233"));
  const Node& accel_limit = value_or(keys, "wheel_accel_limit", "0.9");
  put(drive, "wheel_accel_limit", accel_limit.number() == 0 ? word("inf") : accel_limit);
  copy(drive, "slip_factor", keys.find("slip_factor"));
  for (const std::string side : {"left", "right"}) {
    const Node* wheels = nullptr;
    for (const char* ending : {"_actuators", "_actuator", "_joints", "_joint"}) {
      if (wheels == nullptr) wheels = keys.find(side + ending);
    }
    if (wheels != nullptr) put(drive, side, wheels->is_list() ? *wheels : list({wheels}));
  }
  controllers_.push_back(&mapping(drive));
  set_kinematics(
      keys, "diff",
      {&value_or(keys, "max_linear_vel", "0.31"), &value_or(keys, "max_angular_vel", "1.9")});
}

void Devices::read_omni_drive(const Entry& keys) {
  Items drive = plugin("omni_drive");
  put(drive, "actuators",
      list({&value_or(keys, "vx_actuator", "base_vx"), &value_or(keys, "vy_actuator", "base_vy"),
            &value_or(keys, "wz_actuator", "base_wz")}));
  put(drive, "accel_limit", value_or(keys, "accel_limit", "1"));
  put(drive, "angular_accel_limit", value_or(keys, "angular_accel_limit", "2.09"));
  copy_unless_zero(drive, "max_speed", keys.find("max_combined_linear_vel"));
  copy_unless_zero(drive, "wheel_radius", keys.find("wheel_radius"));
  copy(drive, "wheels", keys.find("wheel_actuators"));
  controllers_.push_back(&mapping(drive));
  const Node& forward = value_or(keys, "max_linear_vel", "1");
  const Node* const leftward = keys.find("max_lateral_vel");
  set_kinematics(keys, "omni_angular",
                 {&forward, leftward != nullptr ? leftward : &forward,
                  &value_or(keys, "max_angular_vel", "2.09")});
}

/// The layout of the observation is LimX's, and its numbers are in their walk_param.yaml.
void Devices::read_oli_locomotion(const Entry& keys) {
  const std::string settings_file = file_of(keys, "config_path", "walk_param.yaml");
  const Node* const settings = reader_.parse_file(settings_file);
  if (settings == nullptr) return;
  const auto setting = [&](const std::string& path) -> const Node& {
    return required(*settings, "HumanoidRobotCfg." + path);
  };
  const auto scaled = [&](std::string_view term, const std::string& scale) {
    Items items = plugin(term);
    put(items, "scale", setting("normalization.obs_scales." + scale));
    return &mapping(items);
  };
  Items policy = plugin("policy");
  put(policy, "file", word(file_of(keys, "policy_path", "policy.onnx")));
  put(policy, "observe",
      list({scaled("gyro", "ang_vel"), &word("gravity"), &word("command"), scaled("q", "dof_pos"),
            scaled("qd", "dof_vel"), &word("action")}));
  put(policy, "history", setting("size.obs_history_length"));
  put(policy, "clip_observation", setting("normalization.clip_scales.clip_observations"));
  put(policy, "clip_action", setting("normalization.clip_scales.clip_actions"));
  put(policy, "default_pose", setting("control.default_angle"));
  for (const std::string key : {"action_scale", "kp", "kd"})
    put(policy, key, setting("control." + key));
  // It counts the periods of LimX's servo loop from one run of the network to the next.
  constexpr double servo_rate = 1000;  // Hz
  const Node& decimation = setting("control.decimation");
  const std::string rate = fmt::format("{}", servo_rate / number_of(&decimation, "decimation", 1));
  put(policy, "rate", tree.scalar(rate, decimation.location));

  const Items limits{&value_or(keys, "max_linear_vel", "0.5"),
                     &value_or(keys, "max_lateral_vel", "0.3"),
                     &value_or(keys, "max_angular_vel", "0.5")};
  put(policy, "max_command", list(limits));
  // roqsim gives this command straight to the network.
  if (keys.find("test_cmd") != nullptr) put(policy, "hold_pose", word("false"));
  controllers_.push_back(&mapping(policy));
  set_kinematics(keys, "omni_angular", limits);
}

/// The value at a dotted path. If there is none, that is an error.
const Node& Devices::required(const Node& root, const std::string& path) {
  const Node* node = &root;
  for (const std::string_view key : split(path, '.')) {
    if (node != nullptr) node = node->find(key);
  }
  if (node != nullptr) return *node;
  messages.error(root.locate(path), quote(path) + " is missing");
  return word("1");
}

/// `limits` has the greatest value of each component of the command.
void Devices::set_kinematics(const Entry& keys, std::string_view model, const Items& limits) {
  if (is_attached_) return;
  Items negated;
  for (const Node* limit : limits) {
    if (!(limit->number() >= 0))
      return messages.error(limit->location, "a speed limit must be a number of at least 0");
    const std::string_view digits = limit->text.substr(limit->text.starts_with('+') ? 1 : 0);
    negated.push_back(&tree.scalar(fmt::format("-{}", digits), limit->location));
  }
  put(object_, "kinematics", word(model));
  put(object_, "vel_min", list(negated));
  put(object_, "vel_max", list(limits));
  const Node* const command = keys.find("test_cmd");
  if (command == nullptr) return;
  Items behavior = plugin("constant");
  put(behavior, "command", *command);
  put(object_, "behavior", mapping(behavior));
}

/// For keys that roqsim switches off with 0.
void Devices::copy_unless_zero(Items& items, std::string_view key, const Node* value) {
  if (value != nullptr && value->number() != 0) put(items, key, *value);
}

const Node& from_manifest(const Node& manifest, bool is_attached, Translation& translation) {
  Devices devices(translation, is_attached);
  for (const Entry& entry : read_manifest(manifest, translation.messages)) devices.read(entry);
  return translation.tree.collection(Node::Form::mapping, devices.finish(), manifest.location);
}

}  // namespace roqsim
