#include "own_model.hpp"

#include <boost/container_hash/hash.hpp>
#include <paddock/text.hpp>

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
    : file(mujoco::read_model_file(path, model_path)) {
  mujoco::add_missing_floor(*file.spec);
  mujoco::compile(*file.spec, path);  // attaching would pass over some of its errors
  for (const mjtObj type : {mjOBJ_KEY, mjOBJ_SENSOR, mjOBJ_LIGHT, mjOBJ_JOINT, mjOBJ_GEOM}) {
    for (mjsElement* const element : mujoco::elements(*file.spec, type)) {
      if (is_left_out(element)) mj().mjs_delete(file.spec.get(), element);
    }
  }
  file.spec->nkey = 0;
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  for (const std::string& input : file.inputs)
    boost::hash_combine(digest, std::hash<std::string>()(paddock::read_file(input, most_bytes)));
}

}  // namespace extruded
