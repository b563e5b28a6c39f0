// What controllers need of a robot's model: its joints and its actuators.
#include <algorithm>
#include <paddock/rotation.hpp>

#include "hulls.hpp"
#include "robot_model.hpp"
#include "servos.hpp"

namespace mujoco3d {
namespace {

/// How far the colliding geoms of a hinge's link, and of what is welded to it, reach from its axis.
double wheel_radius(const mjModel& model, const mjData& data, int joint) {
  double radius = 0;
  for (int geom = 0; geom < model.ngeom; ++geom) {
    const int link = model.geom_bodyid[geom];
    if (!geom_collides(model, geom) || model.body_weldid[link] != model.jnt_bodyid[joint]) continue;
    const Pose3 place{vec3_at(data.geom_xpos, geom) - vec3_at(data.xanchor, joint),
                      quaternion_at(data.xquat, link) * quaternion_at(model.geom_quat, geom)};
    for (const Vec3 point : surface_points(model, geom)) {
      const Vec3 across = perpendicular(vec3_at(data.xaxis, joint), place.to_world(point));
      radius = std::max(radius, length3(across));
    }
  }
  return radius;
}

/// How much a tendon's length changes if its first joint moves by 1, and the others pull along.
double tendon_ratio(const mjModel& model, int tendon) {
  const int first = model.tendon_adr[tendon];
  if (model.wrap_type[first] != mjWRAP_JOINT) return 1;
  double sum = 0;
  for (int k = 0; k < model.tendon_num[tendon]; ++k) sum += std::abs(model.wrap_prm[first + k]);
  return std::copysign(sum, model.wrap_prm[first]);
}

/// Fills in how an actuator on the free joint of the base, or on a site of it, drives the base.
bool describe_push(const mjModel& model, int actuator, int base, ActuatorInfo& info) {
  const int target = model.actuator_trnid[2 * actuator], type = model.actuator_trntype[actuator];
  const bool is_on_joint =
      (type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT) && model.jnt_type[target] == mjJNT_FREE;
  const bool is_on_site = type == mjTRN_SITE && model.actuator_trnid[2 * actuator + 1] < 0 &&
                          model.site_bodyid[target] == base;
  if (!is_on_joint && !is_on_site) return false;
  const int output = model.actuator_outadr[actuator];
  info.push = vec3_at(model.actuator_gear, 2 * output);
  info.twist = vec3_at(model.actuator_gear, 2 * output + 1);
  if (is_on_site) {
    const Quaternion turn = quaternion_at(model.site_quat, target);
    info.push = turn.turn(info.push);
    info.twist = turn.turn(info.twist) + perpendicular(vec3_at(model.site_pos, target), info.push);
    info.push_turns_with_base = true;
  }
  return true;
}

/// Fills in what actuator k's control stands for, and its scale and range.
void describe_control(const mjModel& m, const mjData& data, int k, int base, ActuatorInfo& info) {
  using Mode = ActuatorInfo::Mode;
  // Its force is gain * control + bias[0] + bias[1] * length + bias[2] * velocity.
  const int control = m.actuator_ctrladr[k], output = m.actuator_outadr[k];
  const double gain = m.actuator_gainprm[mjNGAIN * k];
  double gear = describe_push(m, k, base, info) ? 1 : m.actuator_gear[6 * output];
  if (m.actuator_trntype[k] == mjTRN_TENDON) gear *= tendon_ratio(m, m.actuator_trnid[2 * k]);
  const Vec3 bias =
      m.actuator_biastype[k] == mjBIAS_AFFINE ? vec3_at(&m.actuator_biasprm[mjNBIAS * k]) : Vec3{};
  const bool is_linear = m.actuator_gaintype[k] == mjGAIN_FIXED && gain != 0 && gear != 0 &&
                         m.actuator_dyntype[k] != mjDYN_INTEGRATOR;
  if (is_linear && bias.y < 0) {
    info.mode = Mode::position;
    info.scale = -bias.y * gear / gain;
    info.home = -(bias.x + bias.y * data.actuator_length[output]) / gain;
  } else if (is_linear && bias.z < 0) {
    info.mode = Mode::velocity;
    info.scale = -bias.z * gear / gain;
  } else if (is_linear) {
    info.mode = Mode::force;
    info.scale = 1 / (gain * gear);
  }
  if (m.actuator_ctrllimited[control]) {
    info.low = m.actuator_ctrlrange[2 * control];
    info.high = m.actuator_ctrlrange[2 * control + 1];
    info.home = std::clamp(info.home, info.low, info.high);
  }
}

}  // namespace

void RobotModel::describe_joints(const mjData& data) {
  const mjModel& m = *model;
  for (const int joint : joint_ids) {
    const int dof = m.jnt_dofadr[joint];
    JointInfo info{
        .name = keep(shown_name(mjOBJ_JOINT, joint)),
        .type = m.jnt_type[joint] == mjJNT_SLIDE ? JointInfo::Type::slide : JointInfo::Type::hinge,
        .home = home[static_cast<std::size_t>(m.jnt_qposadr[joint])],
        .inertia = data.M[m.M_rowadr[dof] + m.M_rownnz[dof] - 1],  // the diagonal ends a row
        .is_attached = split_name(name_of(m, mjOBJ_JOINT, joint)).first > 0};
    if (m.jnt_limited[joint]) {
      info.low = m.jnt_range[2 * joint];
      info.high = m.jnt_range[2 * joint + 1];
    }
    locate_joint(data, joint, info);
    joints.push_back(info);
  }
}

void RobotModel::locate_joint(const mjData& data, int joint, JointInfo& info) const {
  const mjModel& m = *model;
  const int link = m.jnt_bodyid[joint];
  // Links come before sites among the frames.
  info.link = static_cast<std::size_t>(std::ranges::find(frame_ids, link) - frame_ids.begin());
  for (std::size_t k = 0; joint_ids[k] < joint; ++k) {
    if (hangs_on(m, link, m.jnt_bodyid[joint_ids[k]])) info.parent = k;
  }
  const Pose3 to_base = base_at_home.inverse();
  info.anchor = to_base.to_world(vec3_at(data.xanchor, joint));
  info.axis = to_base.rotation.turn(vec3_at(data.xaxis, joint));

  Vec3 sum;
  int count = 0;
  for (int geom = 0; geom < m.ngeom; ++geom) {
    if (!hangs_on(m, m.geom_bodyid[geom], link)) continue;
    sum = sum + vec3_at(data.geom_xpos, geom);
    ++count;
  }
  info.center = to_base.to_world(count > 0 ? 1.0 / count * sum : vec3_at(data.subtree_com, link));
  if (info.type == JointInfo::Type::hinge && !m.jnt_limited[joint])
    info.radius = wheel_radius(m, data, joint);
}

void RobotModel::describe_actuators(const mjData& data, const std::set<std::string>& wheels) {
  const mjModel& m = *model;
  for (int k = 0; k < m.nactuator; ++k) {
    ActuatorInfo info{.name = keep(shown_name(mjOBJ_ACTUATOR, k))};
    std::vector<std::size_t>& moved = moved_joints_.emplace_back();
    const auto add_moved = [&](int joint) {
      const auto found = std::ranges::find(joint_ids, joint);
      if (found != joint_ids.end())
        moved.push_back(static_cast<std::size_t>(found - joint_ids.begin()));
    };
    const int target = m.actuator_trnid[2 * k];
    if (m.actuator_trntype[k] == mjTRN_JOINT || m.actuator_trntype[k] == mjTRN_JOINTINPARENT) {
      add_moved(target);
      if (!moved.empty()) info.joint = moved.front();
    } else if (m.actuator_trntype[k] == mjTRN_TENDON) {
      for (int wrap = m.tendon_adr[target]; wrap < m.tendon_adr[target] + m.tendon_num[target];
           ++wrap) {
        if (m.wrap_type[wrap] == mjWRAP_JOINT) add_moved(m.wrap_objid[wrap]);
      }
    }
    info.moved_joints = moved;

    describe_control(m, data, k, frame_ids[0], info);
    if (wheels.contains(name_of(m, mjOBJ_ACTUATOR, k))) idle_wheels.push_back(actuators.size());
    actuators.push_back(info);
  }
}

}  // namespace mujoco3d
