#include "body.hpp"

#include <cstring>
#include <paddock/rotation.hpp>

namespace mujoco3d {
namespace {

constexpr std::array<FrameInfo, 1> lone_frame{{{"base"}}};

/// The base, on the ground, and then the joints.
constexpr auto person_frames = [] {
  std::array<FrameInfo, person::joint_count + 1> frames{lone_frame[0]};
  for (std::size_t k = 0; k < person::joint_count; ++k)
    frames[k + 1] = {person::joint_names[k], true};
  return frames;
}();

/// MuJoCo's spatial vectors have the rotation first.
Twist3 moved_by(const double* spatial, int row, Vec3 lever) {
  const Vec3 angular = vec3_at(spatial, 2 * row);
  return {vec3_at(spatial, 2 * row + 1) + perpendicular(angular, lever), angular};
}

}  // namespace

template <class Visit>
void Body::for_each_array(const Visit& visit) const {
  const mjModel& m = *engine_.model;
  const mjData& d = *engine_.data;
  const auto run = [&](double* values, Slice slice, int width = 1) {
    visit(std::span(values + static_cast<std::ptrdiff_t>(slice.first) * width,
                    static_cast<std::size_t>(slice.count * width)));
  };
  // Its share of mjSTATE_INTEGRATION...
  run(d.qpos, slices.positions);
  run(d.qvel, slices.dofs);
  run(d.qacc_warmstart, slices.dofs);
  run(d.act, slices.activations);
  run(d.ctrl, slices.controls);
  run(d.mocap_pos, slices.mocaps, 3);
  run(d.mocap_quat, slices.mocaps, 4);
  // A delay line holds two numbers of its own, and then each sample's time and values.
  for (int k = slices.actuators.first; k < slices.actuators.end(); ++k) {
    if (m.actuator_historyadr[k] >= 0)
      run(d.history,
          {m.actuator_historyadr[k], 2 + m.actuator_history[2 * k] * (1 + m.actuator_ctrlnum[k])});
  }
  for (int k = slices.sensors.first; k < slices.sensors.end(); ++k) {
    if (m.sensor_historyadr[k] >= 0)
      run(d.history, {m.sensor_historyadr[k], 2 + m.sensor_history[2 * k] * (1 + m.sensor_dim[k])});
  }
  // ...and the forces of the last sub-step, which controllers read in the next.
  run(d.qfrc_actuator, slices.dofs);
  run(d.sensordata, slices.readings);
  if (slices.dofs.count == 0 && !plan.robot) return;
  run(d.cacc, slices.bodies, 6);
  run(d.cfrc_int, slices.bodies, 6);
}

std::vector<double> Body::state() const {
  std::vector<double> numbers(sizeof own / sizeof(double));
  std::memcpy(numbers.data(), &own, sizeof own);
  numbers.insert(numbers.end(), carried_velocity.begin(), carried_velocity.end());
  numbers.insert(numbers.end(), carried_acceleration.begin(), carried_acceleration.end());
  for_each_array([&](std::span<double> values) {
    numbers.insert(numbers.end(), values.begin(), values.end());
  });
  return numbers;
}

bool Body::set_state(std::span<const double> numbers) {
  if (numbers.size() != state().size()) return false;
  std::memcpy(static_cast<void*>(&own), numbers.data(), sizeof own);
  numbers = numbers.subspan(sizeof own / sizeof(double));
  const auto take = [&](std::span<double> values) {
    std::ranges::copy(numbers.first(values.size()), values.begin());
    numbers = numbers.subspan(values.size());
  };
  take(carried_velocity);
  take(carried_acceleration);
  for_each_array(take);
  return true;
}

void Body::take(BodyPlan own_plan, const Slices& own_slices) {
  plan = std::move(own_plan);
  slices = own_slices;
  person_parts_.clear();
  if (plan.form != BodyPlan::Form::person) return;
  person_solids_ = person::solids(plan.height);
  for (const std::vector<Solid>& solids : person_solids_) person_parts_.push_back({solids});
}

void Body::place(Pose pose) {
  const mjModel& m = *engine_.model;
  mjData& d = *engine_.data;
  own = {pose, plan.z, plan.keys.rpy, {}, {.facing = pose.theta}};
  carried_velocity = {};
  carried_acceleration = {};
  std::fill_n(d.qvel + slices.dofs.first, slices.dofs.count, 0);
  std::fill_n(d.qacc_warmstart + slices.dofs.first, slices.dofs.count, 0);
  std::fill_n(d.act + slices.activations.first, slices.activations.count, 0);
  double* const positions = d.qpos + slices.positions.first;
  if (plan.robot) std::ranges::copy(plan.robot->home, positions);
  if (plan.keys.door) positions[0] = plan.keys.door->open * open_angle(*plan.keys.door);
  for (std::size_t k = 0; k < actuators().size(); ++k) {
    set_control(k, actuators()[k].home);
    // A servo with a lag starts where it is told to be.
    const int id = slices.actuators.first + static_cast<int>(k);
    if (m.actuator_actnum[id] == 1 && actuators()[k].mode == ActuatorInfo::Mode::position)
      d.act[m.actuator_actadr[id]] = actuators()[k].home;
  }
  if (plan.mount == Mount::free) std::ranges::copy(to_numbers(plan.root_pose(pose)), positions);
  else if (!plan.is_scenery()) carry_to(pose, own.gait);
}

void Body::carry_to(Pose pose, const person::Gait& gait) {
  const auto put_mocap = [&](int k, const Pose3& place) {
    put(place.position, engine_.data->mocap_pos, slices.mocaps.first + k);
    put(place.rotation, engine_.data->mocap_quat, slices.mocaps.first + k);
  };
  if (plan.form != BodyPlan::Form::person) {
    put_mocap(0, plan.root_pose(pose));
    return;
  }
  const Pose3 foot{{pose.x, pose.y, plan.z}, about({0, 0, 1}, gait.facing)};
  const auto at = person::skeleton(gait, plan.height);
  put_mocap(0, foot * Pose3{at[person::pelvis]});
  for (int k = 1; const person::Bone& bone : person::limbs) {
    // Limbs swing only to and fro, so half the angle from upright gives their quaternion.
    const Vec3 up = at[bone.from] - at[bone.to];
    const Quaternion swing = normalized({length3(up) + up.z, 0, up.x, 0});
    put_mocap(k, foot * Pose3{at[bone.to] + 0.5 * up, swing});
    ++k;
  }
}

void Body::set_planar_velocity(std::array<double, 3> velocity) {
  // A free joint has its linear velocity along the world's axes, and its spin along the body's.
  double* const speeds = engine_.data->qvel + slices.dofs.first;
  speeds[0] = velocity[0];
  speeds[1] = velocity[1];
  const Quaternion turn = quaternion_at(engine_.data->qpos + slices.positions.first + 3);
  put(turn.inverse().turn({0, 0, velocity[2]}), speeds, 1);
  own.velocity = velocity;
}

bool Body::has_tipped() const {
  constexpr double cos_tipped = 0.5;  // it leans by more than 60 degrees
  if (plan.mount != Mount::free || !plan.is_driven) return false;
  const Quaternion upright = from_rpy(plan.keys.rpy) * plan.robot->base_at_home.rotation;
  return (pose(base).rotation * upright.inverse()).turn({0, 0, 1}).z < cos_tipped;
}

std::string_view Body::file() const noexcept {
  return plan.robot ? plan.robot->file : std::string_view();
}

std::span<const JointInfo> Body::joints() const noexcept {
  return plan.robot ? plan.robot->joints : std::span<const JointInfo>();
}

std::span<const ActuatorInfo> Body::actuators() const noexcept {
  return plan.robot ? plan.robot->actuators : std::span<const ActuatorInfo>();
}

std::span<const FrameInfo> Body::frames() const noexcept {
  if (plan.robot) return plan.robot->frames;
  if (plan.form == BodyPlan::Form::person) return person_frames;
  return lone_frame;
}

std::span<const std::string_view> Body::sensors() const noexcept {
  return plan.robot ? plan.robot->sensors : std::span<const std::string_view>();
}

std::span<const CameraInfo> Body::cameras() const noexcept {
  return plan.robot ? plan.robot->cameras : std::span<const CameraInfo>();
}

std::span<const RigidPart> Body::parts() const noexcept {
  return plan.robot ? plan.robot->rigid_parts : person_parts_;
}

Bounds3 Body::bounds() const noexcept {
  if (plan.robot) return plan.robot->bounds;
  if (plan.form == BodyPlan::Form::person) {
    constexpr double half_width = 0.14;  // of the height, at the shoulders
    const double side = half_width * plan.height;
    return {{-side, -side, 0}, {side, side, plan.height}};
  }
  Bounds3 bounds{{0, 0, -plan.height / 2}, {0, 0, plan.height / 2}};
  for (const contact::Prism& prism : plan.prisms) {
    for (const Vec2 corner : prism.outline()) bounds.include({corner.x, corner.y, 0});
  }
  return bounds;
}

Pose3 Body::part_pose(std::size_t part) const noexcept {
  const int own_link = plan.robot ? plan.robot->part_links[part] - 1 : static_cast<int>(part);
  return mujoco::link_pose(*engine_.data, slices.bodies.first + own_link);
}

JointState Body::joint(std::size_t joint) const noexcept {
  const mjData& d = *engine_.data;
  const int id = joint_id(joint), dof = engine_.model->jnt_dofadr[id];
  return {d.qpos[engine_.model->jnt_qposadr[id]], d.qvel[dof], d.qfrc_actuator[dof]};
}

double Body::bias_force(std::size_t joint) const noexcept {
  return engine_.data->qfrc_bias[engine_.model->jnt_dofadr[joint_id(joint)]];
}

double* Body::control_of(std::size_t actuator) const {
  return engine_.data->ctrl +
         engine_.model->actuator_ctrladr[slices.actuators.first + static_cast<int>(actuator)];
}

int Body::link_of(std::size_t frame) const {
  if (!plan.robot) return slices.bodies.first;
  const int id = plan.robot->frame_ids[frame];
  if (plan.robot->frames[frame].is_site) return engine_.model->site_bodyid[slices.sites.first + id];
  return slices.bodies.first + id - 1;
}

Pose3 Body::pose(std::size_t frame) const noexcept {
  const mjModel& m = *engine_.model;
  const mjData& d = *engine_.data;
  if (plan.is_scenery()) return plan.root_pose(plan.start);
  const int link = link_of(frame);
  const Pose3 link_pose = mujoco::link_pose(d, link);
  if (plan.form == BodyPlan::Form::person) {
    const Pose3 foot{{link_pose.position.x, link_pose.position.y, plan.z}, link_pose.rotation};
    return frame == base ? foot : foot * Pose3{person::skeleton(own.gait, plan.height)[frame - 1]};
  }
  if (!frames()[frame].is_site) return link_pose;
  const int site = slices.sites.first + plan.robot->frame_ids[frame];
  return {vec3_at(d.site_xpos, site), link_pose.rotation * quaternion_at(m.site_quat, site)};
}

Vec3 Body::lever_of(std::size_t frame) const {
  return pose(frame).position -
         vec3_at(engine_.data->subtree_com, engine_.model->body_rootid[link_of(frame)]);
}

Twist3 Body::twist(std::size_t frame) const noexcept {
  Twist3 twist;
  if (slices.dofs.count > 0) twist = moved_by(engine_.data->cvel, link_of(frame), lever_of(frame));
  if (plan.mount != Mount::kinematic) return twist;
  const Vec3 spin{0, 0, carried_velocity[2]};
  const Vec3 carried = Vec3{carried_velocity[0], carried_velocity[1], 0} +
                       perpendicular(spin, pose(frame).position - pose(base).position);
  return {twist.linear + carried, twist.angular + spin};
}

Twist3 Body::jacobian(std::size_t frame, std::size_t joint) const noexcept {
  const mjModel& m = *engine_.model;
  const int id = joint_id(joint);
  int link = link_of(frame);
  while (link > m.jnt_bodyid[id]) link = m.body_parentid[link];
  if (link != m.jnt_bodyid[id]) return {};
  return moved_by(engine_.data->cdof, m.jnt_dofadr[id], lever_of(frame));
}

std::span<const double> Body::sensor(std::size_t sensor) const noexcept {
  const int id = slices.sensors.first + static_cast<int>(sensor);
  return {engine_.data->sensordata + engine_.model->sensor_adr[id],
          static_cast<std::size_t>(engine_.model->sensor_dim[id])};
}

Wrench Body::weight(std::size_t frame) const noexcept {
  if (plan.is_scenery()) return {};
  const int link = link_of(frame);
  const Vec3 force = engine_.model->body_subtreemass[link] * vec3_at(engine_.model->opt.gravity);
  const Vec3 lever = vec3_at(engine_.data->subtree_com, link) - pose(frame).position;
  return {force, perpendicular(lever, force)};
}

Twist3 Body::specific_force(std::size_t frame) const noexcept {
  Twist3 force{-1 * vec3_at(engine_.model->opt.gravity)};
  Twist3 velocity;  // as MuJoCo knows it, so without a kinematic base's
  if (slices.dofs.count > 0) {
    const Vec3 lever = lever_of(frame);
    const Twist3 spatial = moved_by(engine_.data->cacc, link_of(frame), lever);
    velocity = moved_by(engine_.data->cvel, link_of(frame), lever);
    force = {spatial.linear + perpendicular(velocity.angular, velocity.linear), spatial.angular};
  }
  if (plan.mount != Mount::kinematic) return force;
  const Vec3 spin{0, 0, carried_velocity[2]}, spin_rate{0, 0, carried_acceleration[2]};
  const Vec3 arm = pose(frame).position - pose(base).position;
  const Vec3 carried = Vec3{carried_acceleration[0], carried_acceleration[1], 0} +
                       perpendicular(spin_rate, arm) +
                       perpendicular(spin, perpendicular(spin, arm));
  const Vec3 coriolis = 2 * perpendicular(spin, velocity.linear);
  return {force.linear + carried + coriolis,
          force.angular + spin_rate + perpendicular(spin, velocity.angular)};
}

Wrench Body::wrench(std::size_t frame) const noexcept {
  if (plan.is_scenery()) return {};
  // MuJoCo has what the parent applies to the link.
  const int link = link_of(frame);
  const Vec3 force = -1 * vec3_at(engine_.data->cfrc_int, 2 * link + 1);
  const Vec3 torque = -1 * vec3_at(engine_.data->cfrc_int, 2 * link);
  return {force, torque - perpendicular(lever_of(frame), force)};
}

}  // namespace mujoco3d
