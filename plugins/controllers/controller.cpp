#include "controller.hpp"

#include <fmt/format.h>

#include "servo.hpp"

namespace controllers {

using namespace paddock;

ControllerList Controller::begin(Setup& setup, std::string_view name) {
  connect(setup, name);
  name_ = name;
  objects_ = &setup.members();
  return {setup.world(), object(0), model()};
}

std::vector<std::size_t> Controller::find_driven_joints(const std::vector<std::string>& names,
                                                        const std::string& key) const {
  const std::span<const ActuatorInfo> actuators = model().actuators();
  std::vector<std::size_t> joints;
  for (const std::string& name : names) {
    const std::string place = fmt::format("{}.{}", key, joints.size());
    const bool is_joint = std::ranges::count(model().joints(), name, &JointInfo::name) != 0;
    const auto actuator = std::ranges::find(actuators, name, &ActuatorInfo::name);
    const std::optional<std::size_t> driven =
        !is_joint && actuator != actuators.end() ? actuator->joint : std::nullopt;
    const std::size_t joint = driven ? *driven : find_joint(name, place);
    if (!actuator_of(model(), joint)) {
      throw Error(
          fmt::format("the joint '{}' of {} has no servo or motor of its own", name, model_name()),
          place);
    }
    if (std::ranges::count(joints, joint) != 0)
      throw Error(fmt::format("the joint '{}' of {} is listed twice", name, model_name()), place);
    joints.push_back(joint);
  }
  return joints;
}

std::size_t Controller::claim_joint(std::size_t joint) {
  const std::optional<std::size_t> actuator = actuator_of(model(), joint);
  if (!actuator) throw Error(describe({&joint, 1}) + " has no servo or motor of its own", "name");
  claim(*actuator);
  return *actuator;
}

void Controller::check_prefix(const ControllerList& list, const std::string& prefix) const {
  if (std::ranges::count(list.named(name_), prefix, &ControllerList::Entry::prefix) > 1) {
    throw Error(fmt::format("the object has several '{}' controllers; give each its own 'prefix', "
                            "to tell their channels apart",
                            name_),
                "prefix");
  }
}

std::string Controller::describe(std::span<const std::size_t> joints) const {
  std::vector<std::string_view> names;
  for (const std::size_t joint : joints) names.push_back(model().joints()[joint].name);
  return fmt::format("{} joint{} of {} ({})", joints.size(), joints.size() == 1 ? "" : "s",
                     model_name(), fmt::join(names, ", "));
}

}  // namespace controllers
