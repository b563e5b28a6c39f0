#include "model_file.hpp"

#include <filesystem>

#include "../../maps/scene/xml_file.hpp"
#include "mjcf.hpp"
#include "urdf.hpp"

namespace mujoco {

ModelFile read_model_file(const std::string& path, std::span<const std::string> model_path) try {
  const std::string full_path = std::filesystem::absolute(path).lexically_normal();
  const std::unique_ptr<tinyxml2::XMLDocument> document = scene::read_xml(full_path);
  const std::string root = paddock::lower_case(document->RootElement()->Name());
  if (root == "mujoco") return read_mjcf(full_path, model_path);
  if (root == "robot") return read_urdf(*document, full_path, model_path);
  throw paddock::Error(fmt::format(
      "{} is neither MJCF nor URDF: its root element is {}, and not \"mujoco\" or \"robot\"", path,
      paddock::quote(root)));
} catch (const paddock::Error& error) {
  throw paddock::Error(error.what(), "name");
}

std::size_t digest_of(const ModelFile& file) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  std::size_t digest = 0;
  for (const std::string& input : file.inputs)
    digest += std::hash<std::string>()(paddock::read_file(input, most_bytes));
  return digest;
}

void add_missing_floor(mjSpec& spec) {
  if (mj().mjs_findElement(&spec, mjOBJ_GEOM, floor_name) != nullptr) return;
  mjsGeom* const floor = mj().mjs_addGeom(world_body(spec), nullptr);
  set_name(floor->element, floor_name);
  floor->type = mjGEOM_PLANE;
  put(paddock::Vec3{0, 0, 1}, floor->size);
}

}  // namespace mujoco
