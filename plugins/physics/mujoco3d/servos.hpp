// Servos for the joints that have no actuator in their file: a URDF's, and a rail's.
#pragma once

#include "assembly.hpp"

namespace mujoco3d {

/// Whether a link is `ancestor`, or lies beyond it.
inline bool hangs_on(const mjModel& model, int body, int ancestor) {
  while (body > ancestor) body = model.body_parentid[body];
  return body == ancestor;
}

/// `model` is the compiled `spec`. A joint that mimics another gets none. Gives the names of the
/// joints that it takes for wheels, whose servos set a velocity. With `has_motors`, the first
/// part's joints get torque motors instead.
std::set<std::string> add_servos(mjSpec& spec, const mjModel& model,
                                 std::span<const Part* const> parts, Mount mount, bool has_motors);

}  // namespace mujoco3d
