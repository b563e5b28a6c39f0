// Parsing URDF with urdfdom, as leniently as the simulators that such files are written for.
#pragma once

#include <tinyxml2.h>
#include <urdf_model/model.h>
#include <urdf_world/types.h>

#include <map>
#include <optional>
#include <paddock/space.hpp>

namespace model_files {

/// What urdfdom doesn't keep of a <visual> or a <collision>.
struct ShapeDetails {
  int line = 0;
  bool is_capsule = false;  // urdfdom has it as a cylinder
  std::optional<paddock::Color> color;
};

struct LinkDetails {
  std::vector<ShapeDetails> visuals, collisions;  // as in urdfdom's arrays
};

struct UrdfDocument {
  /// It changes `xml`. Each link's `child_joints` are in the file's order.
  UrdfDocument(tinyxml2::XMLDocument& xml, std::string full_path);

  std::string path;
  urdf::ModelInterfaceSharedPtr model;
  std::map<std::string, LinkDetails> links;
  std::string mesh_folder;  // from MuJoCo's extension of URDF; often empty
  bool has_xacro = false;   // elements that are passed over
};

inline paddock::Vec3 from_urdf(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

inline paddock::Pose3 from_urdf(const urdf::Pose& pose) {
  const urdf::Rotation& q = pose.rotation;
  return {from_urdf(pose.position), {q.w, q.x, q.y, q.z}};
}

}  // namespace model_files
