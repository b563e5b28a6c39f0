// A robot's starting pose: its keyframes and the key `home`, as MuJoCo's joint positions.
#include <fmt/format.h>

#include <algorithm>

#include "robot_model.hpp"

namespace mujoco3d {

void RobotModel::choose_home(const Recipe& recipe, std::span<const Part* const> parts) {
  const mjModel& m = *model;
  home.assign(m.qpos0, m.qpos0 + m.nq);
  std::vector<std::vector<int>> by_part(parts.size());
  for (int joint = 0; joint < m.njnt; ++joint) {
    if (m.jnt_type[joint] != mjJNT_HINGE && m.jnt_type[joint] != mjJNT_SLIDE) continue;
    joint_ids.push_back(joint);
    by_part[split_name(name_of(m, mjOBJ_JOINT, joint)).first].push_back(joint);
    double& position = home[static_cast<std::size_t>(m.jnt_qposadr[joint])];
    if (m.jnt_limited[joint])
      position = std::clamp(position, m.jnt_range[2 * joint], m.jnt_range[2 * joint + 1]);
  }
  std::set<int> known;
  for (std::size_t k = 1; k < parts.size(); ++k)
    set_home(recipe.attachments[k - 1].home, by_part[k], *parts[k], prefix_of(k), known);
  set_home(recipe.home, joint_ids, *parts[0], prefix_of(0), known);

  // Of two joints that are coupled, as fingers are, one may be left out.
  for (int k = 0; k < m.neq; ++k) {
    const int first = m.eq_obj1id[k], second = m.eq_obj2id[k];
    if (m.eq_type[k] != mjEQ_JOINT || second < 0) continue;
    const double offset = m.eq_data[mjNEQDATA * k], ratio = m.eq_data[mjNEQDATA * k + 1];
    const int a = m.jnt_qposadr[first], b = m.jnt_qposadr[second];
    double* const q = home.data();
    if (!known.contains(first)) q[a] = m.qpos0[a] + offset + ratio * (q[b] - m.qpos0[b]);
    else if (!known.contains(second) && ratio != 0)
      q[b] = m.qpos0[b] + (q[a] - m.qpos0[a] - offset) / ratio;
  }
}

void RobotModel::set_home(const Home& given, std::span<const int> own_joints, const Part& part,
                          const std::string& prefix, std::set<int>& known) {
  const mjModel& m = *model;
  const auto keyframe = part.keyframes.find(given.keyframe.empty() ? "home" : given.keyframe);
  if (keyframe != part.keyframes.end()) {
    for (const auto& [name, values] : keyframe->second) {
      const int joint = mj().mj_name2id(&m, mjOBJ_JOINT, (prefix + name).c_str());
      if (joint >= 0) std::ranges::copy(values, home.begin() + m.jnt_qposadr[joint]);
    }
  } else if (!given.keyframe.empty()) {
    std::vector<std::string> names;
    for (const auto& [name, positions] : part.keyframes) names.push_back(name);
    throw Error(fmt::format("{} has no keyframe '{}'; it has {}", part.path, given.keyframe,
                            names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))),
                given.key);
  }

  std::vector<std::string> names;
  for (const int joint : own_joints) names.push_back(shown_name(mjOBJ_JOINT, joint));
  const auto set = [&](std::size_t k, double position) {
    const int joint = own_joints[k];
    constexpr double rounding = 1e-3;  // files give limits with few digits
    const double low = m.jnt_range[2 * joint], high = m.jnt_range[2 * joint + 1];
    if (m.jnt_limited[joint] && (position < low - rounding || position > high + rounding))
      throw Error(
          fmt::format(
              "'home' puts the joint '{}' of {} at {}, outside its range of {:.6g} to {:.6g}",
              names[k], part.path, position, low, high),
          given.key);
    home[static_cast<std::size_t>(m.jnt_qposadr[joint])] = position;
    known.insert(joint);
  };
  if (given.in_order.size() > names.size())
    throw Error(fmt::format("'home' has {} numbers, and {} has {} joints: {}",
                            given.in_order.size(), part.path, names.size(), fmt::join(names, ", ")),
                given.key);
  for (std::size_t k = 0; k < given.in_order.size(); ++k) set(k, given.in_order[k]);
  for (const auto& [name, position] : given.by_name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      throw Error(
          fmt::format("{} has no joint '{}'; it has {}", part.path, name, fmt::join(names, ", ")),
          given.key + "." + name);
    set(static_cast<std::size_t>(found - names.begin()), position);
  }
}

}  // namespace mujoco3d
