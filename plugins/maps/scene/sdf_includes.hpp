// Gathers an SDF file and all that it includes into one world, for SDFormat to read.
//
// SDFormat 12 can follow includes, but it then prints their errors, searches through a callback
// that the whole process shares, overflows its stack on a cycle, and refuses files newer than 1.9.
#pragma once

#include "readers.hpp"

namespace scene {

/// Whether an element within another has a part in placing, shaping or colouring solids.
bool bears_on_solids(std::string_view parent, std::string_view child);

/// The world has only what bears on solids, and names its meshes by their full paths.
/// The files that are read, and notices of what is left out, go to `solids`.
std::string gather_sdf_world(const SceneFile& file, Solids& solids);

}  // namespace scene
