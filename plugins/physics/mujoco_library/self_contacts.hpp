#pragma once

#include "spec.hpp"

namespace mujoco {

/// URDF can't say which links may overlap, and its usual simulators let no links of one robot meet.
/// This excludes the contacts between neighbours, and between links that touch with the joints at
/// zero or as near as their limits allow. The rest still collide.
void exclude_built_in_contacts(mjSpec& spec, const std::string& what);

}  // namespace mujoco
