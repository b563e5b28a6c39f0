// Recognises the wheels, the grippers and the planar joints of a model.
#pragma once

#include <paddock/physics3d.hpp>
#include <vector>

namespace controllers {

/// Whether the joint is a hinge that can turn for ever.
bool is_continuous(const paddock::JointInfo& joint);

/// The joints that move a frame, from the base outward.
std::vector<std::size_t> chain_to(const paddock::Multibody& model, std::size_t frame);

/// The two slides and the hinge on which the base moves over the floor, or none.
std::vector<std::size_t> planar_joints(const paddock::Multibody& model);

/// The driven hinges that roll the base forward, if there are some on either side of it.
std::vector<std::size_t> find_wheels(const paddock::Multibody& model);

/// The actuators of each gripper. Most have one; some have one for each finger.
std::vector<std::vector<std::size_t>> find_grippers(const paddock::Multibody& model);

/// Whether a finger opens as its position grows. None if it has no other finger to move away from.
std::optional<bool> opens_upward(const paddock::Multibody& model, std::size_t finger);

}  // namespace controllers
