#include "model_file.hpp"

#include <paddock/text.hpp>

namespace mujoco {

ModelFile read_model_file(const std::string& path, std::span<const std::string> /*model_path*/) {
  std::array<char, 1000> problem{};
  SpecPtr spec(mj().mj_parseXML(path.c_str(), nullptr, problem.data(), problem.size()));
  if (!spec)
    throw paddock::Error(
        "MuJoCo can't read " + path + ": " + paddock::printable(paddock::trim(problem.data())),
        "name");
  return {.spec = std::move(spec), .inputs = {path}};
}

void add_missing_floor(mjSpec& spec) {
  if (mj().mjs_findElement(&spec, mjOBJ_GEOM, floor_name) != nullptr) return;
  mjsGeom* const floor = mj().mjs_addGeom(world_body(spec), nullptr);
  set_name(floor->element, floor_name);
  floor->type = mjGEOM_PLANE;
  put(paddock::Vec3{0, 0, 1}, floor->size);
}

}  // namespace mujoco
