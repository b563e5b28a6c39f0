// An object's colours and sprite.
#pragma once

#include "model/model.hpp"

namespace paddock::core {

/// Fills `colors` and `sprite`, once the blueprint's kinematics are known.
void read_looks(Blueprint& blueprint, const WorldPlot& plot, Binder& binder);

}  // namespace paddock::core
