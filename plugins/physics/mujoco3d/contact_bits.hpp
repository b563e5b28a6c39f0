// Who touches whom. Two geoms collide if the contype of one shares a bit with the conaffinity of
// the other. The low bits are the models' own, and still decide whether a robot touches itself.
#pragma once

#include "../mujoco_library/api.hpp"

namespace mujoco3d {

/// Objects that forces move take these bits in turn, so that any two of them collide.
inline constexpr int first_object_bit = 8, object_bit_count = 22;
inline constexpr int object_bits = ((1 << object_bit_count) - 1) << first_object_bit;
inline constexpr int model_bits = (1 << first_object_bit) - 1;
/// For a geom that meets the floor, and nothing of its own model.
inline constexpr int floor_bit = 1 << 30;

/// A contact's `condim`, given its sliding friction. MuJoCo's solver blows up on a cone of friction
/// that has next to no width, so such a contact has only its normal force.
inline int contact_dimension(double friction, int usual) {
  constexpr double least_friction = 1e-4;
  return friction < least_friction ? 1 : usual;
}

inline bool collides(const mjsGeom& geom) { return (geom.contype | geom.conaffinity) != 0; }

/// For a part of the object that is the `count`-th that forces move.
inline void meet_everything(mjsGeom& geom, int count) {
  const int own = 1 << (first_object_bit + count % object_bit_count);
  geom.contype |= own;
  geom.conaffinity |= object_bits & ~own;
}

/// For walls, doors and 2D robots, which pass through each other in 3D.
inline void meet_only_dynamic_bodies(mjsGeom& geom) {
  geom.contype = 0;
  geom.conaffinity = object_bits;
}

}  // namespace mujoco3d
