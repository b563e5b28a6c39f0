#include "dynamics.hpp"

#include <algorithm>

namespace extruded {
namespace {

using mujoco::mj;

constexpr double deep_overlap = 0.02;  // m; MuJoCo's soft contacts always overlap a little

}  // namespace

void Dynamics::follow(const World& world, Scene& scene) {
  std::shared_ptr<const mjModel> model = scene.model(world);
  if (model != model_) {
    data_.reset(mj().mj_makeData(model.get()));
    model_ = std::move(model);
  }
  find_joints(world);
}

void Dynamics::find_joints(const World& world) {
  const mjModel& m = *model_;
  const std::vector<BodyProperties> properties = body_properties(world);
  joints_.clear();
  object_of_body_.assign(1, nobody);
  Index count = 0;
  int actuator = 0;
  for (int body = 1; body < m.nbody; ++body) {
    const bool is_root = m.body_parentid[body] == 0;
    if (is_root) ++count;
    const Index i = count - 1;
    object_of_body_.push_back(i);
    if (i >= world.bodies().moving) {
      if (m.body_jntnum[body] > 0)
        throw Error("the model_file of " + std::string(world.object(i).name) +
                        " has joints, so the object needs kinematics or a mass",
                    "name");
      continue;
    }
    if (is_root) {
      const BodyProperties& object = properties[i];
      Joints& joints = joints_.emplace_back(
          Joints{.body = body,
                 .first_position = static_cast<std::size_t>(m.jnt_qposadr[m.body_jntadr[body]]),
                 .first_speed = static_cast<std::size_t>(m.body_dofadr[body])});
      if (!is_passive(object)) {
        joints.actuator = actuator;
        actuator += 3;  // x, y and theta
        joints.grip = object.mass == infinity
                          ? infinity
                          : object.friction * m.body_subtreemass[body] * object.gravity /
                                m.actuator_gainprm[mjNGAIN * joints.actuator];
      }
    }
    for (int joint = m.body_jntadr[body]; joint < m.body_jntadr[body] + m.body_jntnum[body];
         ++joint)
      joints_.back().positions += m.jnt_type[joint] == mjJNT_BALL ? 4U : 1U;
    joints_.back().speeds += static_cast<std::size_t>(m.body_dofnum[body]);
  }
}

void Dynamics::put(const Joints& joints, const Mover& mover) const {
  double* const position = data_->qpos + joints.first_position;
  double* const speed = data_->qvel + joints.first_speed;
  if (mover.joint_state.size() == joints.positions + joints.speeds) {
    std::copy_n(mover.joint_state.data(), joints.positions, position);
    std::copy_n(mover.joint_state.data() + joints.positions, joints.speeds, speed);
  } else {
    std::copy_n(model_->qpos0 + joints.first_position, joints.positions, position);
    std::fill_n(speed, joints.speeds, 0);
  }
  position[0] = mover.pose.x;
  position[1] = mover.pose.y;
  position[joints.turn()] = mover.pose.theta;
  speed[0] = mover.velocity.linear.x;
  speed[1] = mover.velocity.linear.y;
  speed[joints.turn()] = mover.velocity.spin;
}

void Dynamics::take(const Joints& joints, Mover& mover) const {
  const double* const position = data_->qpos + joints.first_position;
  const double* const speed = data_->qvel + joints.first_speed;
  mover.pose = {position[0], position[1], wrap_angle(position[joints.turn()])};
  mover.velocity = {{speed[0], speed[1]}, speed[joints.turn()]};
  mover.joint_state.assign(position, position + joints.positions);
  mover.joint_state.insert(mover.joint_state.end(), speed, speed + joints.speeds);
}

/// A force range on each axis would let a robot push harder along a diagonal.
void Dynamics::steer(const Joints& joints, Velocity wanted) const {
  if (joints.actuator < 0) return;
  const Vec2 velocity{data_->qvel[joints.first_speed], data_->qvel[joints.first_speed + 1]};
  const Vec2 lead = wanted.linear - velocity;
  const Vec2 target =
      length(lead) > joints.grip ? velocity + joints.grip / length(lead) * lead : wanted.linear;
  std::ranges::copy(std::array{target.x, target.y, wanted.spin}, data_->ctrl + joints.actuator);
}

void Dynamics::step(const World& world, int substeps, std::span<Mover> movers) {
  mjData& d = *data_;
  met_.clear();
  touching_pairs_.clear();
  stuck_.clear();
  if (movers.empty()) return;
  std::fill_n(d.qacc_warmstart, model_->nv, 0);
  std::fill_n(d.act, model_->na, 0);
  std::fill_n(d.warning, mjNWARNING, mjWarningStat{});
  for (std::size_t i = 0; i < movers.size(); ++i) put(joints_[i], movers[i]);
  for (int k = 1; k <= substeps; ++k) {
    for (std::size_t i = 0; i < movers.size(); ++i) steer(joints_[i], movers[i].wanted);
    mj().mj_step(model_.get(), &d);
    for (int kind = 0; kind < mjNWARNING; ++kind) {
      if (d.warning[kind].number > 0)
        throw Error(
            "MuJoCo failed in step " + std::to_string(world.clock().step + 1) + ": " +
                mj().mju_warningText(kind, static_cast<std::size_t>(d.warning[kind].lastinfo)) +
                " A shorter 'timestep' may help",
            "timestep");
    }
    note_contacts(1.0 / substeps, k == substeps);
  }
  for (std::size_t i = 0; i < movers.size(); ++i) take(joints_[i], movers[i]);
  for (const auto& [pair, touching] : met_) touching_pairs_.push_back(touching);
}

void Dynamics::note_contacts(double share, bool is_last) {
  constexpr double least_level_part = 1e-6;  // of a normal; with less, one body lies on the other
  const auto object_of = [&](int geom) {
    return object_of_body_[static_cast<std::size_t>(model_->geom_bodyid[geom])];
  };
  for (int k = 0; k < data_->ncon; ++k) {
    const mjContact& contact = data_->contact[k];
    const Index first = object_of(contact.geom[0]), second = object_of(contact.geom[1]);
    const Vec2 normal{contact.frame[0], contact.frame[1]};
    if (first == nobody || second == nobody || first == second || contact.efc_address < 0) continue;
    const CollisionPair pair{std::min(first, second), std::max(first, second)};
    if (is_last && contact.dist < -deep_overlap) stuck_.push_back(pair);
    if (length(normal) < least_level_part) continue;
    contact::TouchingPair& touching = met_[pair];
    touching = {pair.a,
                pair.b,
                {contact.pos[0], contact.pos[1]},
                (first < second ? 1 : -1) / length(normal) * normal,
                std::max(touching.depth, -contact.dist),
                touching.force + share * length(normal) * data_->efc_force[contact.efc_address]};
  }
}

}  // namespace extruded
