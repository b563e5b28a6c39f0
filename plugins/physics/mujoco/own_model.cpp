#include "own_model.hpp"

namespace extruded {
namespace {

using mujoco::mj;

bool is_left_out(mjsElement* element) {
  if (const mjsGeom* const geom = mj().mjs_asGeom(element)) return geom->type == mjGEOM_PLANE;
  if (const mjsJoint* const joint = mj().mjs_asJoint(element)) return joint->type == mjJNT_FREE;
  return true;
}

}  // namespace

OwnModel::OwnModel(const std::string& path, std::span<const std::string> model_path)
    : file(mujoco::read_model_file(path, model_path)), digest(mujoco::digest_of(file)) {
  mujoco::add_missing_floor(*file.spec);
  mujoco::compile(*file.spec, path);  // attaching would pass over some of its errors
  for (const mjtObj type : {mjOBJ_KEY, mjOBJ_SENSOR, mjOBJ_LIGHT, mjOBJ_JOINT, mjOBJ_GEOM}) {
    for (mjsElement* const element : mujoco::elements(*file.spec, type)) {
      if (is_left_out(element)) mj().mjs_delete(file.spec.get(), element);
    }
  }
  file.spec->nkey = 0;
}

}  // namespace extruded
