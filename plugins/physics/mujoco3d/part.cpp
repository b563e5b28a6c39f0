#include "part.hpp"

#include <fmt/format.h>

#include "contact_bits.hpp"

namespace mujoco3d {
namespace {

void name_the_nameless(const mjSpec& spec, mjtObj type, const char* word) {
  std::size_t count = 0;
  for (mjsElement* element : elements(spec, type)) {
    if (name_of(element).empty()) set_name(element, fmt::format("{}#{}", word, count));
    ++count;
  }
}

bool has_free_joint(const mjsBody& body) {
  return std::ranges::any_of(children(body, mjOBJ_JOINT), [](mjsElement* joint) {
    return mj().mjs_asJoint(joint)->type == mjJNT_FREE;
  });
}

void redirect_geoms(const mjSpec& spec, const std::set<std::string>& names) {
  const auto redirect = [&](mjString* name) {
    if (names.contains(text_of(name))) mj().mjs_setString(name, floor_name);
  };
  for (mjsElement* element : elements(spec, mjOBJ_PAIR)) {
    redirect(mj().mjs_asPair(element)->geomname1);
    redirect(mj().mjs_asPair(element)->geomname2);
  }
  for (mjsElement* element : elements(spec, mjOBJ_SENSOR)) {
    const mjsSensor& sensor = *mj().mjs_asSensor(element);
    if (sensor.objtype == mjOBJ_GEOM) redirect(sensor.objname);
    if (sensor.reftype == mjOBJ_GEOM) redirect(sensor.refname);
  }
}

/// Replaces the file's planes by a plain floor, and drops its lights.
void strip_surroundings(mjSpec& spec) {
  std::set<std::string> names;
  std::vector<mjsElement*> dropped = elements(spec, mjOBJ_LIGHT);
  for (mjsElement* geom : elements(spec, mjOBJ_GEOM)) {
    if (mj().mjs_asGeom(geom)->type != mjGEOM_PLANE && name_of(geom) != floor_name) continue;
    dropped.push_back(geom);
    if (!name_of(geom).empty()) names.insert(name_of(geom));
  }
  redirect_geoms(spec, names);
  for (mjsElement* element : dropped) mj().mjs_delete(&spec, element);
  add_missing_floor(spec);
}

/// An object has one pose, so what moves apart from its first link can't be a part of it.
void keep_one_tree(Part& part) {
  mjSpec& spec = *part.spec;
  const std::vector<mjsElement*> roots = children(*world_body(spec), mjOBJ_BODY);
  part.is_free = !roots.empty() && has_free_joint(*mj().mjs_asBody(roots.front()));
  std::vector<mjsElement*> apart;
  for (mjsElement* root : roots) {
    const mjsBody& body = *mj().mjs_asBody(root);
    const bool is_apart = part.is_free || has_free_joint(body) || body.mocap;
    if (root != roots.front() && is_apart) apart.push_back(root);
  }
  if (part.is_free) {
    for (const mjtObj type : {mjOBJ_GEOM, mjOBJ_SITE}) {
      for (mjsElement* element : children(*world_body(spec), type)) {
        if (name_of(element) != floor_name) apart.push_back(element);
      }
    }
  }
  for (mjsElement* element : apart) {
    part.notices.push_back(fmt::format("'{}' in {} is left out, as it is no part of the first body",
                                       name_of(element), part.path));
    mj().mjs_delete(&spec, element);
  }
}

void note_joints(Part& part, const mjModel& model) {
  for (int key = 0; key < model.nkey; ++key) {
    JointPositions& positions = part.keyframes[name_of(model, mjOBJ_KEY, key)];
    for (int joint = 0; joint < model.njnt; ++joint) {
      if (model.jnt_type[joint] == mjJNT_FREE) continue;
      const double* const first = model.key_qpos + key * model.nq + model.jnt_qposadr[joint];
      positions[name_of(model, mjOBJ_JOINT, joint)].assign(
          first, first + (model.jnt_type[joint] == mjJNT_BALL ? 4 : 1));
    }
  }
  constexpr int planar_joints = 3;
  int level_slides = 0, upright_hinges = 0;
  for (int joint = 0; joint < std::min<mjtSize>(model.njnt, planar_joints); ++joint) {
    const double upward = std::abs(vec3_at(model.jnt_axis, joint).z);
    constexpr double slack = 1e-6;
    if (model.jnt_type[joint] == mjJNT_SLIDE && upward < slack) ++level_slides;
    if (model.jnt_type[joint] == mjJNT_HINGE && upward > 1 - slack) ++upright_hinges;
  }
  part.is_planar = level_slides == 2 && upright_hinges == 1;
}

/// Geoms that collide only as listed pairs would pass through walls. If a model has no others,
/// those of its remaining links collide too. None of them meets its own model in a new way.
void let_pairs_collide(const mjSpec& spec) {
  std::set<std::string> paired;
  for (mjsElement* element : elements(spec, mjOBJ_PAIR)) {
    const mjsPair& pair = *mj().mjs_asPair(element);
    paired.insert({text_of(pair.geomname1), text_of(pair.geomname2)});
  }
  std::vector<mjsGeom*> idle;
  std::set<const mjsBody*> covered;
  bool has_others = false;
  for (mjsElement* element : elements(spec, mjOBJ_GEOM)) {
    mjsGeom* const geom = mj().mjs_asGeom(element);
    if (name_of(element) == floor_name) continue;
    if (collides(*geom)) {
      has_others = true;
    } else if (paired.contains(name_of(element))) {
      geom->conaffinity = floor_bit;
      covered.insert(mj().mjs_getParent(element));
    } else {
      idle.push_back(geom);
    }
  }
  if (has_others || covered.empty()) return;
  for (mjsGeom* geom : idle) {
    if (!covered.contains(mj().mjs_getParent(geom->element))) geom->conaffinity = floor_bit;
  }
}

void finish_part(Part& part) {
  mjSpec& spec = *part.spec;
  name_the_nameless(spec, mjOBJ_BODY, "link");
  name_the_nameless(spec, mjOBJ_JOINT, "joint");
  name_the_nameless(spec, mjOBJ_ACTUATOR, "actuator");
  spec.compiler.fusestatic = false;  // sensors and attachments name links
  spec.compiler.discardvisual = false;
  add_missing_floor(spec);
  note_joints(part, *compile(spec, part.path));
  for (mjsElement* key : elements(spec, mjOBJ_KEY)) mj().mjs_delete(&spec, key);
  spec.nkey = 0;

  strip_surroundings(spec);
  keep_one_tree(part);
  let_pairs_collide(spec);
  compile(spec, part.path);  // a copy looks names up in tables that only this renews
  for (mjsElement* joint : elements(spec, mjOBJ_JOINT)) {
    const mjtJoint type = mj().mjs_asJoint(joint)->type;
    if (type == mjJNT_HINGE || type == mjJNT_SLIDE) part.joints.push_back(name_of(joint));
  }
}

}  // namespace

Part read_part(const std::string& path, std::span<const std::string> model_path) {
  Part part{read_model_file(path, model_path), path};
  finish_part(part);
  return part;
}

double open_angle(const DoorKeys& door) {
  const bool is_left = door.hinge_side == DoorKeys::Side::left;
  const bool pushes = door.swing == DoorKeys::Swing::push;
  return is_left == pushes ? door.max_angle : -door.max_angle;
}

Part make_door(const DoorKeys& door, double height) {
  constexpr double thickness = 0.04, gap = 0.01;  // m; the gap is under it
  constexpr double area_density = 8;              // kg/m^2, of a hollow door
  const double across = door.hinge_side == DoorKeys::Side::left ? -door.width / 2 : door.width / 2;
  const std::string mjcf = fmt::format(
      R"(<mujoco><compiler angle="radian"/><worldbody><body name="leaf">
<joint name="hinge" axis="0 0 1" range="{} {}"/>
<geom name="leaf" type="box" pos="0 {} {}" size="{} {} {}" mass="{}" rgba="0.6 0.42 0.25 1"/>
</body></worldbody><actuator><position name="hinge" joint="hinge" kp="{}" kv="{}"/></actuator></mujoco>)",
      std::min(open_angle(door), 0.0), std::max(open_angle(door), 0.0), across, gap + height / 2,
      thickness / 2, door.width / 2, height / 2, area_density * door.width * height, door.kp,
      door.kd);
  Part part{{parse_mjcf(mjcf, "the door")}, "the door"};
  finish_part(part);
  return part;
}

void share_floor(mjSpec& spec, std::span<const std::string> prefixes) {
  std::set<std::string> names;
  for (const std::string& prefix : prefixes) names.insert(prefix + floor_name);
  redirect_geoms(spec, names);
  for (mjsElement* geom : elements(spec, mjOBJ_GEOM)) {
    if (names.contains(name_of(geom))) mj().mjs_delete(&spec, geom);
  }
}

}  // namespace mujoco3d
