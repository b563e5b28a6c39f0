// A whole world as one MuJoCo model.
#pragma once

#include "body_plan.hpp"

namespace mujoco3d {

struct Slice {
  int first = 0, count = 0;

  int end() const { return first + count; }
};

/// Where one object's things are among the scene's.
struct Slices {
  Slice bodies, joints, positions, dofs, geoms, sites, mocaps;
  Slice actuators, controls, activations, sensors, readings;
};

/// It never changes, so clones share it. But for walls, it doesn't depend on where objects are.
struct CompiledScene {
  SpecPtr spec;
  ModelPtr model;
  std::vector<Slices> slices;         // by index
  std::vector<Index> object_of_geom;  // `nobody` for the floor
};

std::shared_ptr<const CompiledScene> compile_scene(const World& world,
                                                   std::span<const BodyPlan> plans,
                                                   const PhysicsKeys& keys);

}  // namespace mujoco3d
