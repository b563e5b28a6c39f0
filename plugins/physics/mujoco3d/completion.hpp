// Adds to a world's entries what their models tell: manifests, footprints, and whether they move.
#pragma once

#include <paddock/tree.hpp>

namespace mujoco3d {

void complete_entries(paddock::Translation& translation);

}  // namespace mujoco3d
