// A URDF file as a scene, through urdfdom.
#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <mutex>

#include "model_search.hpp"
#include "readers.hpp"
#include "xml_file.hpp"

namespace scene {
namespace {

class UrdfLog final : public console_bridge::OutputHandler {
 public:
  UrdfLog() { console_bridge::useOutputHandler(this); }
  ~UrdfLog() override { console_bridge::restorePreviousOutputHandler(); }

  void log(const std::string& text, console_bridge::LogLevel level, const char*, int) override {
    if (level >= console_bridge::CONSOLE_BRIDGE_LOG_ERROR) errors += " " + text;
  }

  std::string errors;
};

urdf::ModelInterfaceSharedPtr parse_urdf(const std::string& path) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  UrdfLog log;
  urdf::ModelInterfaceSharedPtr model = urdf::parseURDF(read_xml_text(path));
  if (!model || !log.errors.empty())
    throw Error("cannot use " + quote(path) + ":" + printable(log.errors));
  return model;
}

Vec3 from_urdf(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

Pose3 from_urdf(const urdf::Pose& pose) {
  const urdf::Rotation& q = pose.rotation;
  return {from_urdf(pose.position), {q.w, q.x, q.y, q.z}};
}

void add_geometry(const urdf::Geometry* geometry, const Placement& placement, const SceneFile& file,
                  Solids& solids) {
  using Form = Solid::Form;
  if (const auto* box = dynamic_cast<const urdf::Box*>(geometry)) {
    solids.add(Form::box, 0.5 * from_urdf(box->dim), placement);
  } else if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(geometry)) {
    solids.add(Form::sphere, sphere->radius * Vec3{1, 1, 1}, placement);
  } else if (const auto* drum = dynamic_cast<const urdf::Cylinder*>(geometry)) {
    solids.add(Form::cylinder, {drum->radius, drum->radius, drum->length / 2}, placement);
  } else if (const auto* mesh = dynamic_cast<const urdf::Mesh*>(geometry)) {
    const std::string path =
        model_files::resolve_resource("mesh", mesh->filename, file.path, file.model_path);
    solids.add(MeshSource{path, {mesh->scale.x, mesh->scale.y, mesh->scale.z}}, placement);
  }
}

std::optional<Color> color_of(const urdf::Visual& visual) {
  // A material that has only a name or a texture has the colour's defaults, black and opaque.
  if (!visual.material || !visual.material->texture_filename.empty()) return std::nullopt;
  const urdf::Color& color = visual.material->color;
  return Color{color.r, color.g, color.b, color.a};
}

}  // namespace

void read_urdf(const SceneFile& file, Solids& solids) {
  const urdf::ModelInterfaceSharedPtr model = parse_urdf(file.path);
  std::vector<std::pair<const urdf::Link*, Pose3>> links{{model->getRoot().get(), {}}};
  for (std::size_t next = 0; next < links.size(); ++next) {
    if (links.size() > model->links_.size())
      throw Error(quote(file.path) + " has a link that is the child of two joints");
    const auto [link, pose] = links[next];
    for (const urdf::CollisionSharedPtr& collision : link->collision_array) {
      const Placement placement{
          .pose = pose * from_urdf(collision->origin), .collides = true, .name = link->name};
      add_geometry(collision->geometry.get(), placement, file, solids);
    }
    for (const urdf::VisualSharedPtr& visual : link->visual_array) {
      const Placement placement{.pose = pose * from_urdf(visual->origin),
                                .is_visible = true,
                                .color = color_of(*visual),
                                .name = link->name};
      add_geometry(visual->geometry.get(), placement, file, solids);
    }
    for (const urdf::JointSharedPtr& joint : link->child_joints) {
      links.emplace_back(model->getLink(joint->child_link_name).get(),
                         pose * from_urdf(joint->parent_to_joint_origin_transform));
    }
  }
}

}  // namespace scene
