#include "parts.hpp"

#include <paddock/text.hpp>

#include "servo.hpp"

namespace controllers {
namespace {

using namespace paddock;

/// The cosine of the greatest angle at which two axes still count as parallel: about 8 degrees.
constexpr double cos_parallel = 0.99;

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  const std::string text = lower_case(name);
  return std::ranges::any_of(
      words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
}

bool is_driven(const Multibody& model, std::size_t joint) {
  return std::ranges::any_of(model.actuators(), [&](const ActuatorInfo& actuator) {
    return std::ranges::count(actuator.moved_joints, joint) != 0;
  });
}

/// Whether no other actuator drives anything beyond this one's joints.
bool is_outermost(const Multibody& model, const ActuatorInfo& actuator) {
  const std::span<const JointInfo> joints = model.joints();
  const auto is_own = [&](std::size_t j) {
    return std::ranges::count(actuator.moved_joints, j) != 0;
  };
  for (std::size_t j = 0; j < joints.size(); ++j) {
    if (is_own(j) || !is_driven(model, j)) continue;
    for (auto inner = joints[j].parent; inner; inner = joints[*inner].parent) {
      if (is_own(*inner)) return false;
    }
  }
  return true;
}

/// Whether another slide of the same hand runs along the same line, as in a parallel gripper.
bool has_opposite_slide(const Multibody& model, const JointInfo& finger) {
  return finger.type == JointInfo::Type::slide &&
         std::ranges::any_of(model.joints(), [&](const JointInfo& other) {
           return &other != &finger && other.type == finger.type && other.link != finger.link &&
                  other.parent == finger.parent &&
                  std::abs(dot3(other.axis, finger.axis)) > cos_parallel;
         });
}

bool drives_fingers(const Multibody& model, const ActuatorInfo& actuator) {
  if (actuator.moved_joints.empty()) return false;
  const JointInfo& joint = model.joints()[actuator.moved_joints.front()];
  if (!std::isfinite(joint.high - joint.low) || !is_outermost(model, actuator)) return false;
  // The tips of a hand with jointed fingers are joints like any other.
  if (joint.parent && mentions(model.joints()[*joint.parent].name, {"finger", "knuckle", "thumb"}))
    return false;
  const std::initializer_list<std::string_view> words{"finger", "grip", "jaw", "knuckle", "claw"};
  const bool pulls_tendon = !actuator.joint;
  return pulls_tendon || has_opposite_slide(model, joint) || mentions(joint.name, words) ||
         mentions(actuator.name, words);
}

}  // namespace

bool is_continuous(const JointInfo& joint) {
  return joint.type == JointInfo::Type::hinge && !std::isfinite(joint.high - joint.low);
}

std::vector<std::size_t> chain_to(const Multibody& model, std::size_t frame) {
  std::vector<std::size_t> chain;
  for (std::size_t j = 0; j < model.joints().size(); ++j) {
    const Twist3 column = model.jacobian(frame, j);
    if (column.linear != Vec3{} || column.angular != Vec3{}) chain.push_back(j);
  }
  return chain;
}

std::vector<std::size_t> planar_joints(const Multibody& model) {
  std::vector<std::size_t> chain = chain_to(model, Multibody::base);
  const auto is_slide = [&](std::size_t j) {
    return model.joints()[j].type == JointInfo::Type::slide;
  };
  if (chain.size() != 3 || std::ranges::count_if(chain, is_slide) != 2) chain.clear();
  return chain;
}

std::vector<std::size_t> find_wheels(const Multibody& model) {
  const std::span<const JointInfo> joints = model.joints();
  std::vector<std::size_t> wheels;
  for (std::size_t j = 0; j < joints.size(); ++j) {
    const JointInfo& joint = joints[j];
    const std::optional<std::size_t> actuator = actuator_of(model, j);
    if (!actuator || !is_continuous(joint) || std::abs(joint.axis.y) < cos_parallel) continue;
    const bool is_on_base = !joint.parent || joints[*joint.parent].link == Multibody::base;
    const bool is_axle = is_on_base && is_outermost(model, model.actuators()[*actuator]);
    if (is_axle || mentions(joint.name, {"wheel"})) wheels.push_back(j);
  }
  const auto is_left = [&](std::size_t j) { return joints[j].center.y > 0; };
  if (std::ranges::all_of(wheels, is_left) || std::ranges::none_of(wheels, is_left)) wheels.clear();
  return wheels;
}

std::vector<std::vector<std::size_t>> find_grippers(const Multibody& model) {
  const std::span<const ActuatorInfo> actuators = model.actuators();
  const auto wrist_of = [&](std::size_t k) {
    return model.joints()[actuators[k].moved_joints.front()].parent;
  };
  std::vector<std::vector<std::size_t>> grippers;
  for (std::size_t k = 0; k < actuators.size(); ++k) {
    if (!drives_fingers(model, actuators[k])) continue;
    // A tendon closes a whole gripper, while the actuators of single fingers share one.
    const auto shares_hand = [&](const std::vector<std::size_t>& gripper) {
      const std::size_t other = gripper.front();
      return actuators[k].joint && actuators[other].joint && wrist_of(k) == wrist_of(other);
    };
    const auto gripper = std::ranges::find_if(grippers, shares_hand);
    if (gripper == grippers.end()) grippers.push_back({k});
    else gripper->push_back(k);
  }
  return grippers;
}

std::optional<bool> opens_upward(const Multibody& model, std::size_t finger) {
  const JointInfo& joint = model.joints()[finger];
  const Vec3 motion = joint.type == JointInfo::Type::slide
                          ? joint.axis
                          : perpendicular(joint.axis, joint.center - joint.anchor);
  Vec3 away;
  for (const JointInfo& other : model.joints()) {
    const bool is_of_same_hand =
        other.parent == joint.parent && other.is_attached == joint.is_attached;
    if (is_of_same_hand) away = away + (joint.center - other.center);
  }
  constexpr double least_cos = 0.05;  // below this, it moves past the others
  const double parting = dot3(motion, away);
  if (std::abs(parting) <= least_cos * length3(motion) * length3(away)) return std::nullopt;
  return parting > 0;
}

}  // namespace controllers
