#include "roqsim_manifest.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace mujoco3d {
namespace {

using namespace paddock;

/// Collects the object keys that a manifest's plugins stand for. Values are handed on as they are,
/// so the controllers check them.
class RoqsimManifest {
 public:
  RoqsimManifest(const Node& manifest, bool is_attached, Translation& translation)
      : tree_(translation.tree),
        messages_(translation.messages),
        reader_(translation.reader),
        is_attached_(is_attached),
        location_(manifest.location) {}

  /// `entry` is `TYPE: {keys}`, perhaps with a `name` beside it, or just `TYPE`.
  void read_plugin(const Node& entry) {
    location_ = entry.location;
    if (entry.is_scalar()) return read_plugin(entry.text, mapping({}));
    if (!entry.is_mapping())
      return messages_.error(location_, "a manifest's plugin must be 'TYPE: {keys}'");
    for (std::size_t i = 0; i < entry.size(); ++i) {
      const std::string_view type = entry.key(i).text;
      const Node& keys = entry.value(i);
      if (type == "name") continue;
      if (keys.is_mapping() || keys.is_null()) read_plugin(type, keys);
      else messages_.error(keys.location, "the keys of " + quote(type) + " must be a mapping");
    }
  }

  const Node& finish() {
    if (!left_out_.empty())
      messages_.notice(first_left_out_, "these plugins of the manifest are left out: " + left_out_);
    if (joints_) {
      if (!joint_names_.empty()) put(*joints_, "joints", list(joint_names_));
      controllers_.insert(controllers_.begin(), &mapping(*joints_));
    }
    if (!controllers_.empty()) put(object_, "controllers", list(controllers_));
    if (!home_.empty()) put(object_, "home", mapping(home_));
    return mapping(object_);
  }

 private:
  using Items = std::vector<const Node*>;

  void read_plugin(std::string_view type, const Node& keys) {
    if (type == "arm_controller") read_arm(keys);
    else if (type == "diff_drive") read_diff_drive(keys);
    else if (type == "omni_drive") read_omni_drive(keys);
    else if (type == "oli_locomotion") read_oli_locomotion(keys);
    else leave_out(type);
  }

  void leave_out(std::string_view type) {
    if (left_out_.empty()) first_left_out_ = location_;
    const std::string name = quote(type);
    if (left_out_.find(name) == std::string::npos)
      left_out_ += left_out_.empty() ? name : ", " + name;
  }

  /// A robot with several arms has one `joints` for them all, and a `gripper` for each.
  void read_arm(const Node& keys) {
    const Node* const joints = keys.find("joints");
    const bool names_gripper =
        keys.find("gripper_joint") != nullptr || keys.find("gripper_actuator") != nullptr;
    // A hand's manifest looks like that of an arm with a hand.
    const bool may_be_just_a_hand = names_gripper && joints == nullptr;
    if (!may_be_just_a_hand || !is_attached_) {
      if (!joints_) joints_ = controller("joints");
      if (may_be_just_a_hand) put(*joints_, "optional", word("true"));
      for (const Node* name : as_list(joints)) joint_names_.push_back(name);
      copy(*joints_, "velocity_timeout", keys.find("velocity_timeout_s"));
    }
    if (names_gripper || joints == nullptr) read_gripper(keys, names_gripper);

    const Node* const rest = keys.find("rest");
    if (rest == nullptr) return;
    if (rest->is_mapping()) home_.insert(home_.end(), rest->items.begin(), rest->items.end());
    else messages_.error(rest->location, "'rest' must be a mapping from joints to positions");
  }

  void read_gripper(const Node& keys, bool is_named) {
    Items gripper = controller("gripper");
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
    if (grippers_ > 1) put(gripper, "prefix", word("hand" + std::to_string(grippers_) + "_"));
    controllers_.push_back(&mapping(gripper));
  }

  /// roqsim's defaults are those of the TurtleBot 4.
  void read_diff_drive(const Node& keys) {
    Items drive = controller("diff_drive");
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
    set_kinematics("diff", {&value_or(keys, "max_linear_vel", "0.31"),
                            &value_or(keys, "max_angular_vel", "1.9")});
  }

  void read_omni_drive(const Node& keys) {
    Items drive = controller("omni_drive");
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
    set_kinematics("omni_angular", {&forward, leftward != nullptr ? leftward : &forward,
                                    &value_or(keys, "max_angular_vel", "2.09")});
  }

  /// The layout of the observation is LimX's, and its numbers are in their walk_param.yaml.
  void read_oli_locomotion(const Node& keys) {
    const std::string settings_file = beside(value_or(keys, "config_path", "walk_param.yaml"));
    const Node* const settings = reader_.parse_file(settings_file);
    if (settings == nullptr) return;
    const auto setting = [&](const std::string& path) -> const Node& {
      return required(*settings, "HumanoidRobotCfg." + path);
    };
    const auto scaled = [&](std::string_view term, const std::string& scale) {
      Items items = controller(term);
      put(items, "scale", setting("normalization.obs_scales." + scale));
      return &mapping(items);
    };
    Items policy = controller("policy");
    put(policy, "file", word(beside(value_or(keys, "policy_path", "policy.onnx"))));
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
    const std::string rate = fmt::format("{}", servo_rate / decimation.number().value_or(0));
    put(policy, "rate", tree_.scalar(rate, decimation.location));

    const Items limits{&value_or(keys, "max_linear_vel", "0.5"),
                       &value_or(keys, "max_lateral_vel", "0.3"),
                       &value_or(keys, "max_angular_vel", "0.5")};
    put(policy, "max_command", list(limits));
    controllers_.push_back(&mapping(policy));
    set_kinematics("omni_angular", limits);
  }

  /// The full path of a file that the manifest names.
  static std::string beside(const Node& name) {
    const std::filesystem::path manifest = name.location.source;
    return std::filesystem::absolute(manifest.parent_path() / name.text).lexically_normal();
  }

  /// The value at a dotted path. If there is none, that is an error.
  const Node& required(const Node& root, const std::string& path) {
    const Node* node = &root;
    for (const std::string_view key : split(path, '.')) {
      if (node != nullptr) node = node->find(key);
    }
    if (node != nullptr) return *node;
    messages_.error(root.locate(path), quote(path) + " is missing");
    return word("1");
  }

  /// `limits` has the greatest value of each component of the command.
  void set_kinematics(std::string_view name, const Items& limits) {
    if (is_attached_) return;
    Items negated;
    for (const Node* limit : limits) {
      if (!(limit->number() >= 0))
        return messages_.error(limit->location, "a speed limit must be a number of at least 0");
      const std::string_view digits = limit->text.substr(limit->text.starts_with('+') ? 1 : 0);
      negated.push_back(&tree_.scalar("-" + std::string(digits), limit->location));
    }
    put(object_, "kinematics", word(name));
    put(object_, "vel_min", list(negated));
    put(object_, "vel_max", list(limits));
  }

  // New nodes stand at the plugin that is being read.

  const Node& word(std::string_view text) { return tree_.scalar(text, location_); }
  const Node& list(const Items& items) {
    return tree_.collection(Node::Form::list, items, location_);
  }
  const Node& mapping(const Items& items) {
    return tree_.collection(Node::Form::mapping, items,
                            items.empty() ? location_ : items.front()->location);
  }
  Items controller(std::string_view name) { return {&word("name"), &word(name)}; }
  const Node& value_or(const Node& keys, std::string_view key, std::string_view fallback) {
    const Node* const value = keys.find(key);
    return value != nullptr ? *value : word(fallback);
  }

  void put(Items& items, std::string_view key, const Node& value) {
    const Node& changed = with_key(tree_, mapping(items), tree_.scalar(key, value.location), value);
    items.assign(changed.items.begin(), changed.items.end());
  }
  void copy(Items& items, std::string_view key, const Node* value) {
    if (value != nullptr) put(items, key, *value);
  }
  /// For keys that roqsim switches off with 0.
  void copy_unless_zero(Items& items, std::string_view key, const Node* value) {
    if (value != nullptr && value->number() != 0) put(items, key, *value);
  }

  TreeBuilder& tree_;
  Messages& messages_;
  TreeReader& reader_;
  bool is_attached_;
  Location location_, first_left_out_;
  Items object_, controllers_, home_, joint_names_;
  std::optional<Items> joints_;
  int grippers_ = 0;
  std::string left_out_;
};

}  // namespace

const paddock::Node& from_roqsim_manifest(const paddock::Node& manifest, bool is_attached,
                                          paddock::Translation& translation) {
  RoqsimManifest reader(manifest, is_attached, translation);
  const Node* const plugins = manifest.find("plugins");
  for (const Node* entry : as_list(plugins)) reader.read_plugin(*entry);
  return reader.finish();
}

}  // namespace mujoco3d
