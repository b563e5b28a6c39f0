// MuJoCo's models, as they stand before any step.
#include <paddock/text.hpp>

#include "../../physics/mujoco_library/model_file.hpp"
#include "readers.hpp"

namespace scene {
namespace {

constexpr int last_shown_group = 2;  // of geoms, as in MuJoCo's viewer

OwnedMesh mesh_of(const mjModel& model, int id) {
  OwnedMesh mesh;
  const float* vertex = model.mesh_vert + 3 * std::ptrdiff_t{model.mesh_vertadr[id]};
  for (int k = 0; k < model.mesh_vertnum[id]; ++k, vertex += 3)
    mesh.vertices.push_back({vertex[0], vertex[1], vertex[2]});
  const int* face = model.mesh_face + 3 * std::ptrdiff_t{model.mesh_faceadr[id]};
  for (int k = 0; k < model.mesh_facenum[id]; ++k, face += 3) {
    std::array<std::uint32_t, 3>& corners = mesh.triangles.emplace_back();
    std::copy_n(face, corners.size(), corners.begin());
  }
  return mesh;
}

/// The geom's own colour counts unless it is the default one and there is a material.
Color color_of(const mjModel& model, int geom) {
  constexpr std::array<float, 4> unset{0.5F, 0.5F, 0.5F, 1};
  const float* rgba = model.geom_rgba + 4 * std::ptrdiff_t{geom};
  const std::ptrdiff_t material = model.geom_matid[geom];
  if (material >= 0 && std::equal(unset.begin(), unset.end(), rgba))
    rgba = model.mat_rgba + 4 * material;
  return {rgba[0], rgba[1], rgba[2], rgba[3]};
}

Placement placement_of(const mjModel& model, const mjData& data, int geom) {
  const Quaternion rotation = mujoco::quaternion_at(data.xquat, model.geom_bodyid[geom]) *
                              mujoco::quaternion_at(model.geom_quat, geom);
  const Color color = color_of(model, geom);
  const std::string name = mujoco::name_of(model, mjOBJ_GEOM, geom);
  return {.pose = {mujoco::vec3_at(data.geom_xpos, geom), rotation},
          .collides = model.geom_contype[geom] != 0 || model.geom_conaffinity[geom] != 0,
          .is_visible = model.geom_group[geom] <= last_shown_group && color.a > 0,
          .color = color,
          .name = name.empty() ? "geom " + std::to_string(geom) : name};
}

}  // namespace

void read_mjcf(const SceneFile& file, Solids& solids) {
  mujoco::ModelFile read = mujoco::read_model_file(file.path, file.model_path);
  solids.inputs.merge(read.inputs);
  solids.notices = read.notices;
  const mujoco::ModelPtr model = mujoco::compile(*read.spec, file.path);
  const mujoco::DataPtr data(mujoco::mj().mj_makeData(model.get()));
  mujoco::mj().mj_kinematics(model.get(), data.get());

  std::vector<TriangleMesh> meshes;
  for (int id = 0; id < model->nmesh; ++id) meshes.push_back(solids.keep(mesh_of(*model, id)));
  for (int geom = 0; geom < model->ngeom; ++geom) {
    using Form = Solid::Form;
    const Placement placement = placement_of(*model, *data, geom);
    const Vec3 size = mujoco::vec3_at(model->geom_size, geom);
    switch (model->geom_type[geom]) {
      case mjGEOM_PLANE: solids.add_plane({size.x, size.y}, placement); break;
      case mjGEOM_BOX: solids.add(Form::box, size, placement); break;
      case mjGEOM_ELLIPSOID: solids.add(Form::ellipsoid, size, placement); break;
      case mjGEOM_SPHERE: solids.add(Form::sphere, {size.x, size.x, size.x}, placement); break;
      case mjGEOM_CAPSULE: solids.add(Form::capsule, {size.x, size.x, size.y}, placement); break;
      case mjGEOM_CYLINDER: solids.add(Form::cylinder, {size.x, size.x, size.y}, placement); break;
      case mjGEOM_MESH:
        solids.add(meshes[static_cast<std::size_t>(model->geom_dataid[geom])], placement);
        break;
      default:
        solids.notices.push_back("the height or distance field " + quote(placement.name) +
                                 " is skipped");
    }
  }
}

}  // namespace scene
