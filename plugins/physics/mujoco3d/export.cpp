#include "export.hpp"

#include "model_store.hpp"

namespace mujoco3d {

std::string scene_as_mjcf(const Engine& engine) {
  const std::scoped_lock lock(compiler_mutex());
  const mjModel& m = *engine.model;
  const mjData& d = *engine.data;
  const SpecPtr spec = copy_of(*engine.scene().spec);
  for (mjsElement* element : children(*world_body(*spec), mjOBJ_BODY)) {
    const int id = mj().mj_name2id(&m, mjOBJ_BODY, name_of(element).c_str());
    mjsBody& root = *mj().mjs_asBody(element);
    place(root, {vec3_at(d.xpos, id), quaternion_at(d.xquat, id)});
    root.alt.type = mjORIENTATION_QUAT;
  }
  mjsKey& start = *mj().mjs_addKey(spec.get());
  set_name(start.element, "start");
  mj().mjs_setDouble(start.qpos, d.qpos, static_cast<int>(m.nq));
  mj().mjs_setDouble(start.ctrl, d.ctrl, static_cast<int>(m.nu));
  compile(*spec, "the scene");
  return to_mjcf(*spec);
}

}  // namespace mujoco3d
