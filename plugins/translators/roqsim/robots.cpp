#include "robots.hpp"

#include <filesystem>
#include <map>

namespace roqsim {
namespace {

/// roqsim has these in its code, and not in the models' files.
std::vector<double> usual_home(const std::string& model) {
  constexpr double quarter = pi / 2;
  static const std::map<std::string, std::vector<double>> homes{
      {"gen3", {0, pi / 12, pi, -2.26892803, 0, 0.95993109, quarter}},
      {"open_manipulator_x", {0, -1, 0.7, 0.3}},
      {"panda", {0, 0, 0, -quarter, 0, quarter, -quarter / 2, 0.04, 0.04}},
      {"ur10e", {-quarter, -quarter, quarter, -quarter, -quarter, 0}},
      {"ur5e", {0, -quarter, quarter, -quarter, -quarter, 0}}};
  const auto found = homes.find(std::filesystem::path(model).stem());
  return found != homes.end() ? found->second : std::vector<double>();
}

}  // namespace

bool Robots::spawns(std::string_view type) {
  return type == "spawn_robot" || type == "spawn_arm" || type == "spawn_sensor";
}

Items Robots::read(std::span<Entry> entries) {
  for (const Entry& entry : entries) {
    if (spawns(entry.type)) spawns_.push_back(read_spawn(entry));
  }
  for (Entry& entry : entries) {
    if (Devices::knows(entry.type)) assign_device(entry);
  }
  for (Spawn& spawn : spawns_) {
    for (Entry& device : spawn.of_manifest) spawn.devices.push_back(&device);
  }
  for (Spawn& arm : spawns_) {
    Spawn* const base = arm.mounted_on != nullptr
                            ? find_spawn(arm.mounted_on->text, arm.mounted_on->location)
                            : nullptr;
    if (base == nullptr) continue;
    if (base->mounted_on != nullptr)
      messages.error(arm.mounted_on->location,
                     "an arm can't be mounted on an arm that has a 'mount' itself");
    base->attachments.push_back(&mapping(arm.keys));
    if (base == &arm) continue;
    base->attachments.insert(base->attachments.end(), arm.attachments.begin(),
                             arm.attachments.end());
    base->devices.insert(base->devices.end(), arm.devices.begin(), arm.devices.end());
  }
  Items robots;
  for (Spawn& spawn : spawns_) {
    if (spawn.mounted_on == nullptr) robots.push_back(&finish(spawn));
  }
  return robots;
}

Robots::Spawn Robots::read_spawn(const Entry& keys) {
  location = keys.location;
  Spawn spawn{keys.text("name", keys.type.substr(keys.type.find('_') + 1))};
  const std::string file = require(keys, "model") ? models_.find(*keys.find("model")) : "";
  const bool takes_manifest = flag_of(keys, "default_plugins", true);
  if (takes_manifest) spawn.of_manifest = models_.manifest_of(file);
  const Node* const mount = keys.type == "spawn_arm" ? keys.find("mount") : nullptr;
  if (mount != nullptr) {
    const Entry mount_keys{"mount", mount->location, {mount}};
    spawn.mounted_on = &value_or(mount_keys, "robot", "robot");
    put(spawn.keys, "model_file", name(file));
    put(spawn.keys, "site", value_or(mount_keys, "body", "base_link"));
    report_unread(mount_keys);
    put(spawn.keys, "pos", numbers(triple_of(keys.find("pos"), "pos")));
    copy(spawn.keys, "rpy", keys.find("rpy"));
  } else {
    const bool is_mobile = keys.type == "spawn_robot";
    const auto [x, y, z] = triple_of(keys.find("pos"), "pos");
    const auto [roll, pitch, yaw] = is_mobile ? std::array{0.0, 0.0, number_of(keys, "yaw", 0)}
                                              : triple_of(keys.find("rpy"), "rpy");
    put(spawn.keys, "name", name(spawn.name));
    if (!file.empty()) put(spawn.keys, "model_file", name(file));
    if (!takes_manifest || !models_.has_own_manifest) put(spawn.keys, "manifest", word("false"));
    put(spawn.keys, "state", numbers(std::array{x, y, yaw}));
    if (z != 0) put(spawn.keys, "z", number(z));
    if (roll != 0 || pitch != 0) put(spawn.keys, "rpy", numbers(std::array{roll, pitch, 0.0}));
  }
  if (keys.type == "spawn_arm") read_arm(keys, file, spawn);
  return spawn;
}

void Robots::read_arm(const Entry& keys, const std::string& file, Spawn& arm) {
  constexpr std::size_t most_joints = 1000;
  std::vector<double> home = keys.find("home") != nullptr
                                 ? numbers_of(keys.find("home"), "home", 0, most_joints)
                                 : usual_home(file);
  if (const Node* const rail = keys.find("rail")) {
    if (arm.mounted_on != nullptr)
      messages.error(rail->location, "an arm can have a 'mount' or a 'rail', but not both");
    const Entry rail_keys{"rail", rail->location, {rail}};
    Items own;
    copy(own, "axis", rail_keys.find("axis"));
    copy(own, "range", rail_keys.find("range"));
    put(arm.keys, "rail", mapping(own));
    home.insert(home.begin(), number_of(rail_keys, "home", 0));
    report_unread(rail_keys);
  }
  if (!home.empty()) put(arm.keys, "home", numbers(home));
  if (const Node* const tool = keys.find("end_effector")) add_end_effector(*tool, arm);
}

/// The keys of its `arm_controller` join those of the arm's.
void Robots::add_end_effector(const Node& given, Spawn& arm) {
  const Entry keys{"end_effector", given.location, {&given}};
  const std::string file = require(keys, "model") ? models_.find(*keys.find("model")) : "";
  if (file.empty()) return;
  Items attachment;
  put(attachment, "model_file", name(file));
  put(attachment, "site", value_or(keys, "site", "attachment_site"));
  copy(attachment, "pos", keys.find("pos"));
  copy(attachment, "rpy", keys.find("rpy"));
  arm.attachments.push_back(&mapping(attachment));
  report_unread(keys);
  for (const Entry& device : models_.manifest_of(file)) {
    const auto same = std::ranges::find(arm.of_manifest, device.type, &Entry::type);
    if (same == arm.of_manifest.end()) arm.of_manifest.push_back(device);
    else same->layers.insert(same->layers.end(), device.layers.begin(), device.layers.end());
  }
}

/// As in roqsim, a world's device takes the place of all its type's in the manifest, whose keys it
/// keeps.
void Robots::assign_device(Entry& device) {
  const bool is_of_arm = device.type == "arm_controller" || device.type == "cartesian_admittance";
  const Node *const arm = device.find("arm"), *const robot = device.find("robot");
  const Node* const owner = arm != nullptr ? arm : robot;
  Spawn* const spawn = owner != nullptr ? find_spawn(owner->text, owner->location)
                                        : find_spawn(is_of_arm ? "arm" : "robot", device.location);
  if (spawn == nullptr) return;
  for (const Entry& usual : spawn->of_manifest) {
    if (usual.type == device.type)
      device.layers.insert(device.layers.end(), usual.layers.begin(), usual.layers.end());
  }
  std::erase_if(spawn->of_manifest, [&](const Entry& usual) { return usual.type == device.type; });
  spawn->devices.push_back(&device);
}

Robots::Spawn* Robots::find_spawn(std::string_view wanted, Location place) {
  const auto found = std::ranges::find(spawns_, wanted, &Spawn::name);
  if (found != spawns_.end()) return &*found;
  messages.error(place, "this world has no robot, arm or sensor named " + quote(wanted));
  return nullptr;
}

const Node& Robots::finish(Spawn& spawn) {
  Devices devices(translation_, false);
  for (const Entry* device : spawn.devices) devices.read(*device);
  location = spawn.keys.front()->location;
  if (!spawn.attachments.empty()) put(spawn.keys, "attach", list(spawn.attachments));
  const Items added = devices.finish();
  for (std::size_t k = 0; k < added.size(); k += 2) put(spawn.keys, added[k]->text, *added[k + 1]);
  fastest_rate = std::max(fastest_rate, devices.fastest_rate);
  return mapping(spawn.keys);
}

}  // namespace roqsim
