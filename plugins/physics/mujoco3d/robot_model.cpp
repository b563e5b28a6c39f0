#include "robot_model.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <paddock/rotation.hpp>

#include "../mujoco_library/geom_solids.hpp"
#include "contact_bits.hpp"
#include "hulls.hpp"
#include "servos.hpp"

namespace mujoco3d {
namespace {

/// Writes each link's mass and inertia into the specification, so that they stay when the geoms
/// that they came from go.
void fix_inertias(const mjSpec& spec, const mjModel& model, double factor) {
  for (mjsElement* element : elements(spec, mjOBJ_BODY)) {
    if (mj().mjs_getId(element) == 0) continue;  // the world
    mj().mjs_getCompiler(element)->inertiafromgeom = mjINERTIAFROMGEOM_FALSE;
    set_explicit_inertia(*mj().mjs_asBody(element), model, factor);
  }
}

/// A geom of a higher priority decides a contact's friction alone.
void set_friction(const mjSpec& spec, double friction) {
  for (mjsElement* element : elements(spec, mjOBJ_GEOM)) {
    mjsGeom& geom = *mj().mjs_asGeom(element);
    if (name_of(element) == floor_name) continue;
    geom.friction[0] = friction;
    geom.condim = contact_dimension(friction, geom.condim);
    geom.priority = std::max(geom.priority, 1);
  }
  for (mjsElement* element : elements(spec, mjOBJ_PAIR)) {
    mjsPair& pair = *mj().mjs_asPair(element);
    std::fill_n(pair.friction, 2, friction);
    pair.condim = contact_dimension(friction, pair.condim);
  }
}

/// They are most of a model's bytes, and every copy of the robot would bring its own. MuJoCo's
/// `discardvisual` fails on a specification that has been compiled before.
void drop_visual_meshes(mjSpec& spec) {
  std::set<std::string> sensed, used;
  for (mjsElement* element : elements(spec, mjOBJ_SENSOR)) {
    const mjsSensor& sensor = *mj().mjs_asSensor(element);
    sensed.insert({text_of(sensor.objname), text_of(sensor.refname)});
  }
  used = sensed;
  sensed.erase("");
  for (mjsElement* element : elements(spec, mjOBJ_GEOM)) {
    const mjsGeom& geom = *mj().mjs_asGeom(element);
    if (geom.type == mjGEOM_MESH && !collides(geom) && !sensed.contains(name_of(element)))
      mj().mjs_delete(&spec, element);
    else used.insert(text_of(geom.meshname));
  }
  for (mjsElement* mesh : elements(spec, mjOBJ_MESH)) {
    if (!used.contains(name_of(mesh))) mj().mjs_delete(&spec, mesh);
  }
}

/// A spec that has been compiled remembers its materials' textures, but a copy of it doesn't.
SpecPtr without_textures(mjSpec& spec) {
  for (mjsElement* material : elements(spec, mjOBJ_MATERIAL)) {
    for (int role = 0; role < mjNTEXROLE; ++role)
      mj().mjs_setInStringVec(mj().mjs_asMaterial(material)->textures, role, "");
  }
  for (mjsElement* texture : elements(spec, mjOBJ_TEXTURE)) mj().mjs_delete(&spec, texture);
  return copy_of(spec);
}

DataPtr data_at(const mjModel& model, std::span<const double> positions) {
  DataPtr data(mj().mj_makeData(&model));
  std::ranges::copy(positions, data->qpos);
  mj().mj_step1(&model, data.get());
  return data;
}

}  // namespace

RobotModel::RobotModel(const Recipe& recipe, std::span<const Part* const> parts, Mount own_mount)
    : file(recipe.file), mount(own_mount), spec(assemble(recipe, parts, mount)) {
  for (const Part* part : parts) {
    stems_.push_back(std::filesystem::path(part->path).stem());
    inputs.insert(part->inputs.begin(), part->inputs.end());
    notices.insert(notices.end(), part->notices.begin(), part->notices.end());
  }
  const std::string& what = parts.front()->path;
  model = compile(*spec, what);
  const double own_mass = mj().mj_getTotalmass(model.get());
  fix_inertias(*spec, *model, recipe.mass && own_mass > 0 ? *recipe.mass / own_mass : 1);
  if (recipe.friction) set_friction(*spec, *recipe.friction);
  const std::set<std::string> wheels = add_servos(*spec, *model, parts, mount, recipe.has_motors);

  choose_home(recipe, parts);
  describe_frames();
  DataPtr data = data_at(*model, home);
  describe_shape(*data);
  describe_rigid_parts(*data);
  describe_cameras();
  exclude_overlapping_links(*data, parts);

  drop_visual_meshes(*spec);
  spec = without_textures(*spec);
  model = compile(*spec, what);
  data = data_at(*model, home);
  describe_joints(*data);
  describe_actuators(*data, wheels);
  for (int k = 0; k < model->nsensor; ++k) sensors.push_back(keep(shown_name(mjOBJ_SENSOR, k)));
}

std::string RobotModel::shown_name(mjtObj type, int id) const {
  const auto [part, name] = split_name(name_of(*model, type, id));
  std::size_t twins = 0;  // earlier parts from a file of this name
  bool is_taken = false;
  for (std::size_t earlier = 0; earlier < part; ++earlier) {
    is_taken =
        is_taken || mj().mj_name2id(model.get(), type, (prefix_of(earlier) + name).c_str()) >= 0;
    if (stems_[earlier] == stems_[part]) ++twins;
  }
  if (!is_taken) return name;
  return fmt::format("{}{}/{}", stems_[part], twins == 0 ? "" : std::to_string(twins + 1), name);
}

void RobotModel::describe_frames() {
  int base = 1;
  if (mount == Mount::planar) base = model->jnt_bodyid[2];
  if (mount == Mount::hinged) base = model->jnt_bodyid[0];
  const auto add = [&](mjtObj type, int id) {
    frames.push_back({keep(shown_name(type, id)), type == mjOBJ_SITE});
    frame_ids.push_back(id);
  };
  add(mjOBJ_BODY, base);
  for (int link = 1; link < model->nbody; ++link) {
    if (link != base) add(mjOBJ_BODY, link);
  }
  for (int site = 0; site < model->nsite; ++site) add(mjOBJ_SITE, site);
}

void RobotModel::describe_shape(const mjData& data) {
  constexpr int first_hidden_group = 3;  // as in MuJoCo's viewer
  const mjModel& m = *model;
  base_at_home = {vec3_at(data.xpos, frame_ids[0]), quaternion_at(data.xquat, frame_ids[0])};
  std::vector<Vec3> colliding, only_seen;
  std::vector<Look> hidden;
  for (int geom = 0; geom < m.ngeom; ++geom) {
    const int link = m.geom_bodyid[geom];
    if (link == 0) continue;
    const Pose3 in_link{vec3_at(m.geom_pos, geom), quaternion_at(m.geom_quat, geom)};
    const Pose3 link_pose{vec3_at(data.xpos, link) - base_at_home.position,
                          quaternion_at(data.xquat, link)};
    std::vector<Vec3> points = surface_points(m, geom);
    for (Vec3& point : points) point = in_link.to_world(point);
    const Look look{link, color_of(m, geom), extremes_of(points)};
    if (geom_collides(m, geom)) {
      for (const Vec3 point : points) colliding.push_back(link_pose.to_world(point));
    } else {
      for (const Vec3 point : look.extremes) only_seen.push_back(link_pose.to_world(point));
    }
    std::vector<Look>& group = m.geom_group[geom] < first_hidden_group ? looks : hidden;
    if (look.color.a > 0) group.push_back(look);
  }
  if (looks.empty()) looks = std::move(hidden);
  outline = extremes_of(colliding.empty() ? only_seen : colliding);
  for (const Vec3 point : outline) bounds.include(base_at_home.rotation.inverse().turn(point));
  if (outline.empty()) bounds.include({});
}

/// A URDF doesn't say which of its links may overlap, so those that do at home are taken to. An
/// MJCF file does say so, and then its `home` is at fault.
void RobotModel::exclude_overlapping_links(const mjData& data, std::span<const Part* const> parts) {
  constexpr double deep = 0.005;  // m
  std::set<std::pair<int, int>> seen;
  for (const mjContact& contact : std::span(data.contact, static_cast<std::size_t>(data.ncon))) {
    if (contact.geom[0] < 0 || contact.geom[1] < 0) continue;
    const int a = model->geom_bodyid[contact.geom[0]], b = model->geom_bodyid[contact.geom[1]];
    if (a == 0 || b == 0) continue;
    const std::string name_a = name_of(*model, mjOBJ_BODY, a),
                      name_b = name_of(*model, mjOBJ_BODY, b);
    const std::size_t part_a = split_name(name_a).first, part_b = split_name(name_b).first;
    const bool may_overlap = part_a == part_b ? parts[part_a]->is_urdf : contact.dist < 0;
    if (may_overlap && seen.insert(std::minmax(a, b)).second) {
      mjsExclude& exclude = *mj().mjs_addExclude(spec.get());
      mj().mjs_setString(exclude.bodyname1, name_a.c_str());
      mj().mjs_setString(exclude.bodyname2, name_b.c_str());
    } else if (!may_overlap && contact.dist < -deep && warnings.empty()) {
      warnings.push_back(
          fmt::format("{} starts with its links '{}' and '{}' in each other; give it a 'home'",
                      parts[part_a]->path, shown_name(mjOBJ_BODY, a), shown_name(mjOBJ_BODY, b)));
    }
  }
}

std::vector<Vec2> footprint_of(const RobotModel& robot, Quaternion tilt) {
  std::vector<Vec2> points;
  for (const Vec3 point : robot.outline) {
    const Vec3 tilted = tilt.turn(point);
    points.push_back({tilted.x, tilted.y});
  }
  return convex_hull(points);
}

}  // namespace mujoco3d
