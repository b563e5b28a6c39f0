#include "assembly.hpp"

#include <fmt/format.h>

#include <paddock/rotation.hpp>

namespace mujoco3d {
namespace {

/// Masses follow from the volume.
void scale_spec(const mjSpec& spec, double factor) {
  const auto times = [](std::span<double> values, double by) {
    for (double& value : values) value *= by;
  };
  const double volume = std::pow(factor, 3), moment = std::pow(factor, 5);
  for (mjsElement* element : elements(spec, mjOBJ_BODY)) {
    mjsBody& body = *mj().mjs_asBody(element);
    times(body.pos, factor);
    times(body.ipos, factor);
    times(body.inertia, moment);
    times(body.fullinertia, moment);
    body.mass *= volume;
  }
  for (mjsElement* element : elements(spec, mjOBJ_GEOM)) {
    mjsGeom& geom = *mj().mjs_asGeom(element);
    times(geom.pos, factor);
    times(geom.size, factor);
    times(geom.fromto, factor);
    geom.mass *= volume;
  }
  for (mjsElement* site : elements(spec, mjOBJ_SITE)) times(mj().mjs_asSite(site)->pos, factor);
  for (mjsElement* frame : elements(spec, mjOBJ_FRAME)) times(mj().mjs_asFrame(frame)->pos, factor);
  for (mjsElement* mesh : elements(spec, mjOBJ_MESH)) times(mj().mjs_asMesh(mesh)->scale, factor);
}

void attach_part(mjSpec& spec, mjsFrame& frame, const Part& part, std::size_t place,
                 bool keeps_free_joint, double scale) {
  const SpecPtr copy = copy_of(*part.spec);
  if (part.is_free && !keeps_free_joint)
    mj().mjs_delete(copy.get(), elements(*copy, mjOBJ_JOINT).front());
  if (scale != 1) scale_spec(*copy, scale);
  attach(spec, frame.element, *copy, prefix_of(place), part.path);
}

mjsBody* add_rail(mjsBody& holder, const RailKeys& rail) {
  const Vec3 axis{rail.axis[0], rail.axis[1], rail.axis[2]};
  if (length3(axis) == 0) throw Error("a rail's 'axis' must not be zero", "rail.axis");
  if (!(rail.range[0] < rail.range[1]))
    throw Error("a rail's 'range' must run from low to high", "rail.range");
  mjsBody* const carriage = mj().mjs_addBody(&holder, nullptr);
  set_name(carriage->element, "carriage");
  mjsJoint& joint = *mj().mjs_addJoint(carriage, nullptr);
  set_name(joint.element, rail_name);
  joint.type = mjJNT_SLIDE;
  put(axis, joint.axis);
  std::ranges::copy(rail.range, joint.range);
  return carriage;
}

/// A frame at the site or link that an attachment names. The latest part that has the name counts,
/// so a gripper finds the site of the arm before it.
mjsFrame* find_carrier(const mjSpec& spec, std::span<const Part* const> earlier, mjsBody& base,
                       const Attachment& attachment) {
  if (attachment.site.empty()) return mj().mjs_addFrame(&base, nullptr);
  std::vector<std::string> known;
  for (std::size_t k = earlier.size(); k > 0; --k) {
    const std::string name = prefix_of(k - 1) + attachment.site;
    if (mjsElement* const element = mj().mjs_findElement(&spec, mjOBJ_SITE, name.c_str())) {
      const mjsSite& site = *mj().mjs_asSite(element);
      mjsFrame* const frame =
          mj().mjs_addFrame(mj().mjs_getParent(element), mj().mjs_getFrame(element));
      place(*frame, {vec3_at(site.pos), quaternion_at(site.quat)});
      const mjsCompiler& compiler = *mj().mjs_getCompiler(element);
      mj().mjs_resolveOrientation(frame->quat, compiler.degree, compiler.eulerseq, &site.alt);
      return frame;
    }
    if (mjsBody* const link = mj().mjs_findBody(&spec, name.c_str()))
      return mj().mjs_addFrame(link, nullptr);
    for (mjsElement* site : elements(*earlier[k - 1]->spec, mjOBJ_SITE))
      known.push_back(name_of(site));
  }
  throw Error(fmt::format("{} has no site or link '{}'; its sites are: {}", earlier.front()->path,
                          attachment.site, fmt::join(known, ", ")),
              fmt::format("attach.{}.site", earlier.size() - 1));
}

}  // namespace

Mount mount_of(const Recipe& recipe, const Part& main) {
  using Base = ModelKeys::Base;
  if (recipe.door) return Mount::hinged;
  const bool wants_motion = recipe.base == Base::free || recipe.base == Base::kinematic;
  if (recipe.role == Role::still && wants_motion)
    throw Error("an object that is static can't have this 'base'", "base");
  if (recipe.base == Base::kinematic) return Mount::kinematic;
  if (recipe.base == Base::free) return Mount::free;
  if (recipe.base == Base::fixed || recipe.role == Role::still) return Mount::fixed;
  if (recipe.rail) return recipe.role == Role::driven ? Mount::kinematic : Mount::fixed;
  if (main.is_free) return Mount::free;
  if (recipe.role == Role::standing) return Mount::fixed;
  if (main.is_planar) return Mount::planar;
  if (recipe.role == Role::loose) return Mount::free;
  // A URDF has no joint under its root, though its wheels or legs are meant to carry it.
  return main.is_urdf && !main.joints.empty() ? Mount::free : Mount::kinematic;
}

SpecPtr assemble(const Recipe& recipe, std::span<const Part* const> parts, Mount mount) {
  const Part& main = *parts.front();
  if (recipe.scale != 1 && !main.joints.empty())
    throw Error(fmt::format("{} has joints, so it can't be scaled", main.path), "scale");
  if (recipe.rail && mount == Mount::free)
    throw Error("a model with a free base can't stand on a rail", "rail");

  SpecPtr spec = make_spec();
  const bool has_own_root = mount == Mount::free && main.is_free;
  mjsBody* base = world_body(*spec);
  if (!has_own_root) {
    base = mj().mjs_addBody(base, nullptr);
    set_name(base->element, "origin");
    if (mount == Mount::free) mj().mjs_addFreeJoint(base);
    else base->mocap = true;
  }
  if (recipe.rail) base = add_rail(*base, *recipe.rail);
  attach_part(*spec, *mj().mjs_addFrame(base, nullptr), main, 0, has_own_root, recipe.scale);
  if (has_own_root) base = mj().mjs_asBody(children(*base, mjOBJ_BODY).front());
  if (mount == Mount::planar) {
    const std::string last_joint = prefix_of(0) + main.joints[2];
    base = mj().mjs_getParent(mj().mjs_findElement(spec.get(), mjOBJ_JOINT, last_joint.c_str()));
  }

  std::vector<std::string> prefixes{prefix_of(0)};
  for (const Attachment& attachment : recipe.attachments) {
    const std::size_t k = prefixes.size();
    mjsFrame* const carrier = find_carrier(*spec, parts.first(k), *base, attachment);
    place(*carrier, Pose3{vec3_at(carrier->pos), normalized(quaternion_at(carrier->quat))} *
                        attachment.offset);
    attach_part(*spec, *carrier, *parts[k], k, false, 1);
    prefixes.push_back(prefix_of(k));
  }
  share_floor(*spec, prefixes);
  add_missing_floor(*spec);
  return spec;
}

}  // namespace mujoco3d
