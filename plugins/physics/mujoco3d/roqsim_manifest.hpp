// Reads the manifests that roqsim keeps beside its models.
#pragma once

#include <paddock/tree.hpp>

namespace mujoco3d {

/// Gives a mapping of object keys: `controllers`, and where they apply `home`, `kinematics`,
/// `vel_min` and `vel_max`. Its nodes have their places in the manifest. `is_attached` says that
/// the model is in an object's `attach`.
const paddock::Node& from_roqsim_manifest(const paddock::Node& manifest, bool is_attached,
                                          paddock::Translation& translation);

}  // namespace mujoco3d
