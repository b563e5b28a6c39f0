// What the panel of a live view says about the selected object.
#pragma once

#include <paddock/sdk.hpp>

namespace teleoperation {

/// Its pose, motion, goals and status, and every channel that a plugin has for it.
void add_facts(const paddock::World& world, paddock::Index object, paddock::Frame& frame);

}  // namespace teleoperation
