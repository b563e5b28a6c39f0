// URDF's links and joints as MuJoCo's. Its own reader merges links, ignores `mimic`, and finds no
// package:// names. docs/guides/models.md says what becomes of each thing.
#include "urdf.hpp"

#include <fmt/format.h>

#include <paddock/rotation.hpp>
#include <paddock/text.hpp>

#include "self_contacts.hpp"
#include "urdf_geoms.hpp"

namespace mujoco {
namespace {

using paddock::Error;
using paddock::quote;
using paddock::Vec3;

/// Sets a body's principal moments, the greatest first, and their axes.
void set_inertia(mjsBody& body, const urdf::Inertial& own) {
  std::array<double, 9> tensor{own.ixx, own.ixy, own.ixz, own.ixy, own.iyy,
                               own.iyz, own.ixz, own.iyz, own.izz};
  const double scale = std::abs(std::ranges::max(tensor, {}, [](double x) { return std::abs(x); }));
  if (scale == 0) return;
  for (double& entry : tensor) entry /= scale;  // MuJoCo's tolerance is absolute
  std::array<double, 9> axes{};
  mj().mju_eig3(body.inertia, axes.data(), body.iquat, tensor.data());
  put(scale * vec3_at(body.inertia), body.inertia);
  put(from_urdf(own.origin).rotation * quaternion_at(body.iquat), body.iquat);
}

/// No real body has a negative moment, or one above the sum of the others. Gives whether this had
/// to change them by more than rounding.
bool make_physical(std::span<double, 3> moments) {
  const Vec3 given = vec3_at(moments.data());
  for (double& moment : moments) moment = std::max(moment, 0.0);
  constexpr double headroom = 1e-9;  // so that it still holds after rounding
  const double lack = moments[0] * (1 + headroom) - moments[1] - moments[2];
  if (lack > 0) {
    moments[1] += lack / 2;
    moments[2] += lack / 2;
  }
  constexpr double rounding = 1e-3;  // files often give only a few digits
  return length3(vec3_at(moments.data()) - given) > rounding * length3(given);
}

bool has_full_inertia(const mjsBody& body) {
  return body.mass >= mjMINVAL && std::ranges::min(body.inertia) >= mjMINVAL;
}

bool has_one_axis(const urdf::Joint& joint) {
  return joint.type == urdf::Joint::REVOLUTE || joint.type == urdf::Joint::CONTINUOUS ||
         joint.type == urdf::Joint::PRISMATIC;
}

class UrdfConverter {
 public:
  UrdfConverter(const UrdfDocument& document, ModelFile& model)
      : document_(document), urdf_(*document.model), model_(model), spec_(*model.spec) {}

  void convert(UrdfGeoms& geoms) {
    set_text(spec_.modelname, urdf_.getName());
    add_root();
    for (const auto& [name, link] : urdf_.links_) {
      if (!seen_.contains(name))
        fail("link", name, "is in a loop of joints that is not connected to the root");
    }
    for (const auto& [link, body] : bodies_) {
      if (link->parent_joint && link->parent_joint->mimic) add_mimic(*link->parent_joint);
      geoms.add_collisions(*link, *body);
    }
    exclude_built_in_contacts(spec_, document_.path);  // before the visuals, which are slow
    for (const auto& [link, body] : bodies_) geoms.add_visuals(*link, *body);
    report_mends();
  }

 private:
  /// What a link and those beyond it have.
  struct Load {
    double mass = 0;
    bool has_full_inertia = false;  // in itself, or in a link that is fixed to it
  };

  [[noreturn]] void fail(const char* kind, const std::string& name, const char* problem) const {
    throw Error(fmt::format("{}: the {} {} {}", document_.path, kind, quote(name), problem));
  }

  /// An empty root from which the robot floats or slides stands for the world.
  void add_root() {
    const urdf::Link& root = *urdf_.getRoot();
    const bool is_empty = (!root.inertial || root.inertial->mass == 0) && !root.visual &&
                          !root.collision && root.child_joints.size() == 1;
    const urdf::Joint* const joint = is_empty ? root.child_joints.front().get() : nullptr;
    if (is_empty && (joint->type == urdf::Joint::FLOATING || joint->type == urdf::Joint::PLANAR)) {
      seen_.insert(root.name);
      add_link(*urdf_.getLink(joint->child_link_name), joint, *world_body(spec_));
    } else {
      add_link(root, nullptr, *world_body(spec_));
    }
  }

  Load add_link(const urdf::Link& link, const urdf::Joint* joint, mjsBody& parent) {
    if (!seen_.insert(link.name).second)
      fail("link", link.name, "is the child of two joints, but URDF has no closed chains");
    mjsBody& body = *mj().mjs_addBody(&parent, nullptr);
    bodies_.emplace_back(&link, &body);
    std::string name = link.name;
    if (name == "world") {  // MuJoCo's own has that name
      while (urdf_.links_.contains(name)) name += "_link";
    }
    set_name(body.element, name);
    set_mass(body, link);
    if (joint != nullptr) add_joints(body, *joint, &parent == world_body(spec_));

    Load load{body.mass, has_full_inertia(body)};
    for (const urdf::JointSharedPtr& next : link.child_joints) {
      const Load beyond = add_link(*urdf_.getLink(next->child_link_name), next.get(), body);
      load.mass += beyond.mass;
      if (next->type == urdf::Joint::FIXED && beyond.has_full_inertia) load.has_full_inertia = true;
    }
    const bool moves = joint != nullptr && joint->type != urdf::Joint::FIXED;
    // A root may be set free later.
    const bool may_move = joint == nullptr && body.mass > 0;
    if ((moves || may_move) && !load.has_full_inertia) make_movable(body, link, load);
    return load;
  }

  void set_mass(mjsBody& body, const urdf::Link& link) {
    body.explicitinertial = true;
    put(Vec3{}, body.ipos);
    if (!link.inertial) return;
    if (link.inertial->mass < 0) fail("link", link.name, "has a negative mass");
    body.mass = link.inertial->mass;
    put(from_urdf(link.inertial->origin.position), body.ipos);
    set_inertia(body, *link.inertial);
    if (make_physical(body.inertia))
      mends_["impossible inertias are mended in"].push_back(link.name);
  }

  /// MuJoCo refuses a moving body that lacks mass or inertia.
  void make_movable(mjsBody& body, const urdf::Link& link, const Load& load) {
    constexpr double token_mass = 1e-6;      // kg
    constexpr double token_gyration = 0.01;  // m
    constexpr double token_armature =
        1e-3;  // kg or kg m^2; it steadies a joint, and weighs nothing
    const bool is_massless = body.mass < mjMINVAL;
    mends_[is_massless ? "a mass of 1 mg is given to the moving links"
                       : "a small inertia is given to"]
        .push_back(link.name);
    if (is_massless) body.mass = token_mass;
    const double least = std::max(body.mass, token_mass) * token_gyration * token_gyration;
    for (double& moment : body.inertia) moment = std::max(moment, least);
    if (load.mass > token_mass) return;
    for (mjsElement* joint : children(body, mjOBJ_JOINT))
      mj().mjs_asJoint(joint)->armature = token_armature;
  }

  void add_joints(mjsBody& body, const urdf::Joint& joint, bool is_on_world) {
    place(body, from_urdf(joint.parent_to_joint_origin_transform));
    const Vec3 axis = from_urdf(joint.axis);
    if (length3(axis) == 0 && (has_one_axis(joint) || joint.type == urdf::Joint::PLANAR))
      fail("joint", joint.name, "has an axis of no length");
    const auto add = [&](const char* suffix, mjtJoint type, Vec3 way) -> mjsJoint& {
      mjsJoint& added = *mj().mjs_addJoint(&body, nullptr);
      set_name(added.element, joint.name + suffix);
      added.type = type;
      put(way, added.axis);
      added.damping[0] = std::max(joint.dynamics->damping, 0.0);
      added.frictionloss = std::max(joint.dynamics->friction, 0.0);
      return added;
    };
    // The suffixes are those of MuJoCo's own reader.
    if (has_one_axis(joint)) {
      const bool slides = joint.type == urdf::Joint::PRISMATIC;
      set_limits(add("", slides ? mjJNT_SLIDE : mjJNT_HINGE, axis), joint);
    } else if (joint.type == urdf::Joint::PLANAR) {
      const paddock::Quaternion plane = paddock::z_toward(axis);
      add("_TX", mjJNT_SLIDE, plane.turn({1, 0, 0}));
      add("_TY", mjJNT_SLIDE, plane.turn({0, 1, 0}));
      add("_RZ", mjJNT_HINGE, axis);
    } else if (joint.type == urdf::Joint::FLOATING && is_on_world) {
      add("", mjJNT_FREE, {0, 0, 1});
    } else if (joint.type == urdf::Joint::FLOATING) {  // only the world's children can be free
      add("_TX", mjJNT_SLIDE, {1, 0, 0});
      add("_TY", mjJNT_SLIDE, {0, 1, 0});
      add("_TZ", mjJNT_SLIDE, {0, 0, 1});
      add("", mjJNT_BALL, {0, 0, 1});
    }
  }

  /// Exporters write zeros for the limits that they weren't told.
  void set_limits(mjsJoint& added, const urdf::Joint& joint) {
    const urdf::JointLimits& limits = *joint.limits;
    if (limits.effort > 0) {
      added.actfrclimited = mjLIMITED_TRUE;
      std::ranges::copy(std::array{-limits.effort, limits.effort}, added.actfrcrange);
    }
    if (joint.type == urdf::Joint::CONTINUOUS) return;
    if (limits.lower < limits.upper) {
      added.limited = mjLIMITED_TRUE;
      std::ranges::copy(std::array{limits.lower, limits.upper}, added.range);
    } else {
      mends_["an empty range is taken as no limit in"].push_back(joint.name);
    }
  }

  void add_mimic(const urdf::Joint& follower) {
    if (!has_one_axis(follower)) return;
    const urdf::JointConstSharedPtr leader = urdf_.getJoint(follower.mimic->joint_name);
    if (!leader || !has_one_axis(*leader) || leader.get() == &follower) {
      mends_["<mimic> names no other moving joint, and is passed over in"].push_back(follower.name);
      return;
    }
    mjsEquality& equality = *mj().mjs_addEquality(&spec_, nullptr);
    set_name(equality.element, follower.name);
    equality.type = mjEQ_JOINT;
    equality.objtype = mjOBJ_JOINT;
    set_text(equality.name1, follower.name);
    set_text(equality.name2, leader->name);
    std::ranges::fill(equality.data, 0);
    equality.data[0] = follower.mimic->offset;
    equality.data[1] = follower.mimic->multiplier;
    // It stands for gears, so it is stiffer than MuJoCo's default.
    constexpr double time_constant = 0.005;  // s
    constexpr std::array impedance{0.95, 0.99};
    equality.solref[0] = time_constant;
    std::ranges::copy(impedance, equality.solimp);
  }

  void report_mends() {
    constexpr std::size_t most_names = 3;
    for (const auto& [mend, names] : mends_) {
      std::string notice = fmt::format("{}: {} ", document_.path, mend);
      for (std::size_t k = 0; k < std::min(names.size(), most_names); ++k)
        notice += (k > 0 ? ", " : "") + quote(names[k]);
      if (names.size() > most_names)
        notice += fmt::format(" and {} more", names.size() - most_names);
      model_.notices.push_back(notice);
    }
  }

  const UrdfDocument& document_;
  const urdf::ModelInterface& urdf_;
  ModelFile& model_;
  mjSpec& spec_;
  std::set<std::string> seen_;
  std::vector<std::pair<const urdf::Link*, mjsBody*>> bodies_;
  std::map<std::string, std::vector<std::string>> mends_;  // the names that each applies to
};

}  // namespace

ModelFile read_urdf(tinyxml2::XMLDocument& xml, const std::string& path,
                    std::span<const std::string> model_path) {
  const UrdfDocument document(xml, path);
  ModelFile model{.spec = make_spec(), .is_urdf = true, .inputs = {path}};
  if (document.has_xacro) model.notices.push_back(path + ": its xacro elements are passed over");
  UrdfGeoms geoms(document, model_path, model);
  UrdfConverter(document, model).convert(geoms);
  return model;
}

}  // namespace mujoco
