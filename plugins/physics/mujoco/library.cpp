// All that calls MuJoCo is in this one library, as each that does costs a linker namespace, and a
// process has room for only a few. stand_in.cpp has the same names.
#include "../mujoco3d/physics.hpp"
#include "bench.hpp"
#include "export.hpp"
#include "model_info.hpp"
#include "mujoco.hpp"

PADDOCK_EXPORT(extruded::mujoco_physics, mujoco3d::physics_plugin, extruded::export_tool,
               mujoco::model_info_tool, mujoco3d::bench_tool)
