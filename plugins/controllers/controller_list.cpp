#include "controller_list.hpp"

#include "parts.hpp"
#include "servo.hpp"

namespace controllers {

using namespace paddock;

namespace {

struct ControllersKey {
  static constexpr Section section = Section::object;
  Setting controllers;

  static constexpr std::array params{param<&ControllersKey::controllers>("controllers", "")};
};

}  // namespace

ControllerList::ControllerList(const World& world, Index object, const Multibody& model)
    : model_(model), is_wheel_or_finger_(model.joints().size()) {
  const Node* const list = node_of(world.keys<ControllersKey>(object).controllers);
  for (const Node* item : as_list(list)) {
    const Node* const name = item->is_mapping() ? item->find("name") : item;
    const Node* const prefix = item->find("prefix");
    if (name == nullptr) continue;
    entries_.push_back(
        {lower_case(name->text), std::string(prefix != nullptr ? prefix->text : ""), item});
  }

  const auto mark = [&](std::span<const std::size_t> joints) {
    for (const std::size_t joint : joints) is_wheel_or_finger_[joint] = true;
  };
  mark(find_wheels(model));
  for (const std::vector<std::size_t>& gripper : find_grippers(model)) {
    for (const std::size_t actuator : gripper) mark(model.actuators()[actuator].moved_joints);
  }
  if (!named("omni_drive").empty()) mark(planar_joints(model));
  for (const Entry& entry : entries_) {
    for (const char* key : {"joint", "actuator", "actuators", "left", "right", "wheels"})
      mark(joints_in(entry, key));
  }
}

std::vector<ControllerList::Entry> ControllerList::named(std::string_view name) const {
  std::vector<Entry> found;
  for (const Entry& entry : entries_) {
    if (entry.name == name) found.push_back(entry);
  }
  return found;
}

std::vector<std::size_t> ControllerList::arm_joints() const {
  std::vector<bool> is_taken = is_wheel_or_finger_;
  for (const Entry& entry : entries_) {
    if (entry.name == "cartesian") continue;  // it works through `joints`
    for (const std::size_t joint : joints_in(entry, "joints")) is_taken[joint] = true;
  }
  std::vector<std::size_t> joints;
  for (std::size_t joint = 0; joint < is_taken.size(); ++joint) {
    if (!is_taken[joint] && actuator_of(model_, joint)) joints.push_back(joint);
  }
  return joints;
}

std::vector<std::size_t> ControllerList::held_joints() const {
  std::vector<std::size_t> held;
  for (const Entry& entry : named("joints")) {
    const std::vector<std::size_t> own =
        entry.keys->find("joints") != nullptr ? joints_in(entry, "joints") : arm_joints();
    held.insert(held.end(), own.begin(), own.end());
  }
  return held;
}

std::vector<std::size_t> ControllerList::joints_in(const Entry& entry, std::string_view key) const {
  std::vector<std::size_t> joints;
  const Node* const names = entry.keys->find(key);
  for (const Node* name : as_list(names)) {
    if (name->text.empty()) continue;
    for (std::size_t joint = 0; joint < model_.joints().size(); ++joint) {
      if (model_.joints()[joint].name == name->text) joints.push_back(joint);
    }
    for (const ActuatorInfo& actuator : model_.actuators()) {
      if (actuator.name != name->text) continue;
      joints.insert(joints.end(), actuator.moved_joints.begin(), actuator.moved_joints.end());
    }
  }
  return joints;
}

}  // namespace controllers
