// A URDF file as a scene.
#include "model_search.hpp"
#include "readers.hpp"
#include "urdf_document.hpp"
#include "xml_file.hpp"

namespace scene {
namespace {

using model_files::from_urdf;
using model_files::ShapeDetails;

void add_shape(const urdf::Geometry* geometry, const ShapeDetails& details, Placement placement,
               const SceneFile& file, Solids& solids) {
  using Form = Solid::Form;
  placement.color = details.color;
  if (const auto* box = dynamic_cast<const urdf::Box*>(geometry)) {
    solids.add(Form::box, 0.5 * from_urdf(box->dim), placement);
  } else if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(geometry)) {
    solids.add(Form::sphere, sphere->radius * Vec3{1, 1, 1}, placement);
  } else if (const auto* rod = dynamic_cast<const urdf::Cylinder*>(geometry)) {
    const Form form = details.is_capsule ? Form::capsule : Form::cylinder;
    solids.add(form, {rod->radius, rod->radius, rod->length / 2}, placement);
  } else if (const auto* mesh = dynamic_cast<const urdf::Mesh*>(geometry)) {
    const std::string path =
        model_files::resolve_resource("mesh", mesh->filename, file.path, file.model_path);
    solids.add(MeshSource{path, {mesh->scale.x, mesh->scale.y, mesh->scale.z}}, placement);
  }
}

}  // namespace

void read_urdf(const SceneFile& file, Solids& solids) {
  const model_files::UrdfDocument document(*read_xml(file.path), file.path);
  if (document.has_xacro)
    solids.notices.push_back("the xacro in " + quote(file.path) + " is skipped");
  const urdf::ModelInterface& model = *document.model;
  std::vector<std::pair<const urdf::Link*, Pose3>> links{{model.getRoot().get(), {}}};
  for (std::size_t next = 0; next < links.size(); ++next) {
    if (links.size() > model.links_.size())
      throw Error(quote(file.path) + " has a link that is the child of two joints");
    const auto [link, pose] = links[next];
    const model_files::LinkDetails& details = document.links.at(link->name);
    for (std::size_t k = 0; k < link->collision_array.size(); ++k) {
      const urdf::Collision& shape = *link->collision_array[k];
      add_shape(shape.geometry.get(), details.collisions[k],
                {.pose = pose * from_urdf(shape.origin), .collides = true, .name = link->name},
                file, solids);
    }
    for (std::size_t k = 0; k < link->visual_array.size(); ++k) {
      const urdf::Visual& shape = *link->visual_array[k];
      add_shape(shape.geometry.get(), details.visuals[k],
                {.pose = pose * from_urdf(shape.origin), .is_visible = true, .name = link->name},
                file, solids);
    }
    for (const urdf::JointSharedPtr& joint : link->child_joints) {
      links.emplace_back(model.getLink(joint->child_link_name).get(),
                         pose * from_urdf(joint->parent_to_joint_origin_transform));
    }
  }
}

}  // namespace scene
