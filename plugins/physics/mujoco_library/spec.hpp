// Owning and walking MuJoCo's specifications, models and data.
#pragma once

#include <memory>
#include <paddock/space.hpp>
#include <string>
#include <vector>

#include "api.hpp"

namespace mujoco {

struct Deleter {
  void operator()(mjSpec* spec) const { mj().mj_deleteSpec(spec); }
  void operator()(mjModel* model) const { mj().mj_deleteModel(model); }
  void operator()(mjData* data) const { mj().mj_deleteData(data); }
};

using SpecPtr = std::unique_ptr<mjSpec, Deleter>;
using ModelPtr = std::unique_ptr<mjModel, Deleter>;
using DataPtr = std::unique_ptr<mjData, Deleter>;

/// Room for one of MuJoCo's messages.
using Problem = std::array<char, 1000>;
/// One of MuJoCo's messages, on one line.
std::string one_line(std::string_view message);

/// An empty one, in radians.
SpecPtr make_spec();
/// MuJoCo silently leaves out whatever names a thing that isn't there, such as a contact pair with
/// a missing floor, or an actuator of an unknown joint. So compile a user's model first.
SpecPtr copy_of(const mjSpec& spec);
/// Here and below, `what` names the model in the message of a failure.
SpecPtr parse_mjcf(const std::string& text, const std::string& what);
ModelPtr compile(mjSpec& spec, const std::string& what);
/// Adds a copy of all of `child` to a frame or a site. Each of its names gets the prefix.
void attach(mjSpec& spec, mjsElement* place, const mjSpec& child, const std::string& prefix,
            const std::string& what);
/// The MJCF of a specification that has been compiled.
std::string to_mjcf(const mjSpec& spec);

inline mjsBody* world_body(const mjSpec& spec) { return mj().mjs_findBody(&spec, "world"); }
std::vector<mjsElement*> elements(const mjSpec& spec, mjtObj type);
/// Those of the body itself, and not of its children.
std::vector<mjsElement*> children(const mjsBody& body, mjtObj type);

inline std::string text_of(const mjString* text) { return mj().mjs_getString(text); }
inline void set_text(mjString* place, const std::string& text) {
  mj().mjs_setString(place, text.c_str());
}
inline std::string name_of(mjsElement* element) { return text_of(mj().mjs_getName(element)); }
inline void set_name(mjsElement* element, const std::string& name) {
  mj().mjs_setName(element, name.c_str());
}
/// Empty if it has none.
inline std::string name_of(const mjModel& model, mjtObj type, int id) {
  const char* const name = mj().mj_id2name(&model, type, id);
  return name != nullptr ? name : "";
}

inline bool geom_collides(const mjModel& model, int geom) {
  return (model.geom_contype[geom] | model.geom_conaffinity[geom]) != 0;
}

/// Writes the mass and inertia that a body has in the compiled `model`, times `factor`, into its
/// specification.
void set_explicit_inertia(mjsBody& body, const mjModel& model, double factor = 1);

/// Adds a mesh. Without triangles, it is the convex hull of the vertices.
mjsMesh* add_mesh(mjSpec& spec, const std::string& name, const paddock::TriangleMesh& mesh);
void fill_mesh(mjsMesh& target, const paddock::TriangleMesh& mesh);
/// Adds a material and its texture, both of this name.
void add_textured_material(mjSpec& spec, const std::string& name, paddock::Texture image);

// Between MuJoCo's arrays and the SDK's types. `row` counts whole vectors.

inline paddock::Vec3 vec3_at(const double* values, int row = 0) {
  values += 3 * static_cast<std::ptrdiff_t>(row);
  return {values[0], values[1], values[2]};
}
inline paddock::Quaternion quaternion_at(const double* values, int row = 0) {
  values += 4 * static_cast<std::ptrdiff_t>(row);
  return {values[0], values[1], values[2], values[3]};
}
inline paddock::Pose3 link_pose(const mjData& data, int link) {
  return {vec3_at(data.xpos, link), quaternion_at(data.xquat, link)};
}
inline void put(paddock::Vec3 vector, double* values, int row = 0) {
  values += 3 * static_cast<std::ptrdiff_t>(row);
  values[0] = vector.x;
  values[1] = vector.y;
  values[2] = vector.z;
}
inline void put(paddock::Quaternion q, double* values, int row = 0) {
  values += 4 * static_cast<std::ptrdiff_t>(row);
  values[0] = q.w;
  put(paddock::Vec3{q.x, q.y, q.z}, values + 1);
}
/// For a body, a geom, a site or a frame.
template <class Element>
void place(Element& element, const paddock::Pose3& pose) {
  put(pose.position, element.pos);
  put(pose.rotation, element.quat);
}

}  // namespace mujoco
