// MuJoCo's compiler, with errors as exceptions.
#pragma once

#include <mujoco/mujoco.h>

#include <memory>
#include <string>

namespace extruded {

using ModelPtr = std::shared_ptr<const mjModel>;

/// Equal texts share one model while it is in use, so a clone compiles nothing.
ModelPtr compile(const std::string& mjcf);

/// A user's file as MuJoCo writes it: with what it includes, and in radians and quaternions.
std::string normalized(const std::string& path);

}  // namespace extruded
