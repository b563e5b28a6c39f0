#include "servos.hpp"

namespace mujoco3d {
namespace {

/// The most that a joint may have to move, with its links in any pose: kg or kg m^2.
double greatest_load(const mjModel& model, int joint) {
  const int link = model.jnt_bodyid[joint];
  if (model.jnt_type[joint] == mjJNT_SLIDE) return model.body_subtreemass[link];
  double load = 0;
  for (int body = link; body < model.nbody && hangs_on(model, body, link); ++body) {
    double reach = length3(vec3_at(model.body_ipos, body));
    for (int between = body; between != link; between = model.body_parentid[between])
      reach += length3(vec3_at(model.body_pos, between));
    const Vec3 own = vec3_at(model.body_inertia, body);
    load += model.body_mass[body] * reach * reach + std::max({own.x, own.y, own.z});
  }
  return load;
}

bool is_last_joint(const mjModel& model, int joint) {
  return joint + 1 == model.njnt ||
         !hangs_on(model, model.jnt_bodyid[joint + 1], model.jnt_bodyid[joint]);
}

bool is_follower(const mjModel& model, int joint) {
  for (int k = 0; k < model.neq; ++k) {
    if (model.eq_type[k] == mjEQ_JOINT && model.eq_obj1id[k] == joint) return true;
  }
  return false;
}

struct Gains {
  double kp = 0, kv = 0;
};

/// Stiff enough to give its whole effort at a small error, and critically damped.
Gains position_gains(const mjModel& model, int joint, double effort) {
  const bool slides = model.jnt_type[joint] == mjJNT_SLIDE;
  const double full_effort_error = slides ? 0.005 : 0.02;  // m or rad
  const double least_load = slides ? 0.5 : 0.05;           // kg or kg m^2, for what it may pick up
  constexpr double highest_frequency = 100;                // rad/s; sub-steps of 5 ms can follow it
  const double load = std::max(greatest_load(model, joint), least_load);
  const double kp =
      std::min(effort / full_effort_error, load * highest_frequency * highest_frequency);
  return {kp, 2 * std::sqrt(kp * load)};
}

Gains wheel_gains(const mjModel& model, double effort) {
  constexpr double full_effort_error = 0.5;  // rad/s
  constexpr double gain_per_kg = 0.5;  // N m s/rad; with wheels of 0.1 m, a lag of about 10 ms
  return {0, std::min(effort / full_effort_error, gain_per_kg * mj().mj_getTotalmass(&model))};
}

mjsActuator& add_actuator(mjSpec& spec, mjsJoint& joint) {
  const std::string name = name_of(joint.element);
  mjsActuator& actuator = *mj().mjs_addActuator(&spec, nullptr);
  set_name(actuator.element, name);
  actuator.trntype = mjTRN_JOINT;
  mj().mjs_setString(actuator.target, name.c_str());
  std::ranges::copy(joint.actfrcrange, actuator.forcerange);
  return actuator;
}

void add_motor(mjSpec& spec, mjsJoint& joint, double own_inertia) {
  // URDF leaves out a motor's rotor, without which a controller's damping would shake a light link.
  constexpr double least_inertia = 0.005;  // kg m^2; stable up to a kd of 5, with sub-steps of 2 ms
  joint.armature += std::max(least_inertia - own_inertia, 0.0);
  add_actuator(spec, joint);
}

void add_servo(mjSpec& spec, mjsJoint& joint, Gains gains, double own_inertia) {
  // A servo at its effort limit isn't damped implicitly, and would shake a joint lighter than this.
  constexpr double usual_substep = 0.002;  // s
  joint.armature += std::max(gains.kv * usual_substep - own_inertia, 0.0);

  mjsActuator& servo = add_actuator(spec, joint);
  servo.biastype = mjBIAS_AFFINE;
  servo.gainprm[0] = gains.kp > 0 ? gains.kp : gains.kv;
  servo.biasprm[1] = -gains.kp;
  servo.biasprm[2] = -gains.kv;
}

}  // namespace

std::set<std::string> add_servos(mjSpec& spec, const mjModel& model,
                                 std::span<const Part* const> parts, Mount mount, bool has_motors) {
  std::set<std::string> bare{rail_name}, on_the_ground, wheels, with_motors;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (!parts[k]->is_urdf) continue;
    for (const std::string& name : parts[k]->joints) {
      bare.insert(prefix_of(k) + name);
      if (k == 0 && has_motors) with_motors.insert(prefix_of(k) + name);
      if (k == 0 && mount == Mount::free) on_the_ground.insert(prefix_of(k) + name);
    }
  }
  for (int joint = 0; joint < model.njnt; ++joint) {
    const std::string name = name_of(model, mjOBJ_JOINT, joint);
    if (!bare.contains(name) || is_follower(model, joint)) continue;
    const bool has_effort = model.jnt_actfrclimited[joint];
    const double effort = has_effort ? model.jnt_actfrcrange[2 * joint + 1] : infinity;
    const bool spins = on_the_ground.contains(name) && model.jnt_type[joint] == mjJNT_HINGE &&
                       !model.jnt_limited[joint];
    const bool is_wheel = spins && is_last_joint(model, joint);
    if (spins && !is_wheel && !has_effort) continue;  // a caster's swivel
    const bool moves_base = mount == Mount::planar && joint < 3;
    mjsJoint& own = *mj().mjs_asJoint(mj().mjs_findElement(&spec, mjOBJ_JOINT, name.c_str()));
    const double own_inertia = 1 / model.dof_invweight0[model.jnt_dofadr[joint]];
    if (with_motors.contains(name) && !moves_base) {
      add_motor(spec, own, own_inertia);
      continue;
    }
    Gains gains = is_wheel ? wheel_gains(model, effort) : position_gains(model, joint, effort);
    if (moves_base) gains.kp = 0;
    if (is_wheel) wheels.insert(name);
    add_servo(spec, own, gains, own_inertia);
  }
  return wheels;
}

}  // namespace mujoco3d
