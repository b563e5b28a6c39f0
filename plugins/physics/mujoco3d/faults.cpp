#include "faults.hpp"

#include <fmt/format.h>

#include "contact_bits.hpp"

namespace mujoco3d {
namespace {

/// A name stands for the link with its geoms, the geom, and the actuator or the joint's actuators.
struct FaultyPart {
  std::vector<int> links, geoms, actuators;

  FaultyPart(const Body& body, const mjModel& m, const std::string& name) {
    const Slices& own = body.slices;
    const auto is_named = [&](mjtObj type, int id) {
      return body.plan.robot && body.plan.robot->shown_name(type, id) == name;
    };
    for (int k = 0; k < own.bodies.count; ++k) {
      const bool is_meant = name.empty() ? links.empty() && m.body_mass[own.bodies.first + k] > 0
                                         : is_named(mjOBJ_BODY, k + 1);
      if (is_meant) links.push_back(own.bodies.first + k);
    }
    for (int k = 0; k < own.geoms.count; ++k) {
      const int geom = own.geoms.first + k;
      // The robot's own model has the floor as its first geom.
      if (name.empty() || is_named(mjOBJ_GEOM, k + 1) ||
          std::ranges::count(links, m.geom_bodyid[geom]) > 0)
        geoms.push_back(geom);
    }
    for (int k = own.actuators.first; const ActuatorInfo& actuator : body.actuators()) {
      const auto is_its_joint = [&](std::size_t joint) {
        return body.joints()[joint].name == name;
      };
      if (name.empty() || actuator.name == name ||
          std::ranges::any_of(actuator.moved_joints, is_its_joint))
        actuators.push_back(k);
      ++k;
    }
  }
};

void check_fault(const Body& body, const FaultKeys& fault, const FaultyPart& part) {
  const auto require = [&](bool is_wanted, const std::vector<int>& found, const char* what) {
    if (!is_wanted || !found.empty()) return;
    throw Error(fmt::format("the fault '{}' of {} can't work, as {} has no {}{}", fault.name,
                            body.plan.name, body.file().empty() ? "its shape" : body.file(), what,
                            fault.part.empty() ? "" : " '" + fault.part + "'"),
                "name");
  };
  require(fault.friction || fault.collides, part.geoms, "colliding geom or link");
  require(fault.mass.has_value(), part.links, "moving link");
  require(fault.force_limit.has_value(), part.actuators, "actuator or driven joint");
}

void change_contacts(mjModel& m, const FaultKeys& fault, int geom) {
  constexpr int above_all = 1000;  // a priority, with which this geom alone decides the friction
  constexpr double never = -1e9;   // m; a margin that no pair comes within
  const bool passes = fault.collides == false;
  if (fault.friction) {
    m.geom_friction[3 * geom] = *fault.friction;
    m.geom_condim[geom] = contact_dimension(*fault.friction, m.geom_condim[geom]);
    m.geom_priority[geom] = above_all;
  }
  if (passes) {
    m.geom_contype[geom] = 0;
    m.geom_conaffinity[geom] = 0;
  }
  for (int pair = 0; pair < m.npair; ++pair) {
    if (m.pair_geom1[pair] != geom && m.pair_geom2[pair] != geom) continue;
    if (fault.friction) {
      std::fill_n(&m.pair_friction[5 * pair], 2, *fault.friction);
      m.pair_dim[pair] = contact_dimension(*fault.friction, m.pair_dim[pair]);
    }
    if (passes) m.pair_margin[pair] = never;
  }
}

}  // namespace

void apply_faults(const Body& body, Engine& engine) {
  for (const FaultKeys& fault : body.plan.keys.faults) {
    const FaultyPart part(body, *engine.model, fault.part);
    check_fault(body, fault, part);
    if (!fault.active) continue;
    mjModel& m = engine.own_model();
    for (const int geom : part.geoms) change_contacts(m, fault, geom);
    for (const int actuator : fault.force_limit ? part.actuators : std::vector<int>()) {
      m.actuator_forcelimited[actuator] = true;
      m.actuator_forcerange[2 * actuator] = -*fault.force_limit;
      m.actuator_forcerange[2 * actuator + 1] = *fault.force_limit;
    }
    if (!fault.mass) continue;
    for (const int link : part.links) {
      if (m.body_mass[link] > 0)
        put(*fault.mass / m.body_mass[link] * vec3_at(m.body_inertia, link), m.body_inertia, link);
      m.body_mass[link] = *fault.mass;
    }
    mj().mj_setConst(&m, engine.data);
  }
}

void set_belt_speed(const Body& body, Engine& engine, double speed) {
  mjModel& m = engine.own_model();
  m.flg_surfacevel = true;
  // A geom of the world is turned as its object is, and a mesh's axes are its own besides.
  const Vec3 velocity =
      (body.plan.is_scenery() ? body.pose(Body::base).rotation : Quaternion{}).turn({speed, 0, 0});
  for (int geom = body.slices.geoms.first; geom < body.slices.geoms.end(); ++geom) {
    Quaternion turn = quaternion_at(m.geom_quat, geom);
    for (int link = m.geom_bodyid[geom]; link > body.slices.bodies.first;
         link = m.body_parentid[link])
      turn = quaternion_at(m.body_quat, link) * turn;
    put(turn.inverse().turn(velocity), m.geom_surfacevel, 2 * geom);
  }
}

}  // namespace mujoco3d
