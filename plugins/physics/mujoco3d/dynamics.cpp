#include "dynamics.hpp"

#include <fmt/format.h>

#include <paddock/rotation.hpp>

#include "faults.hpp"

namespace mujoco3d {
namespace {

bool is_same_place(Pose a, Pose b) { return a.x == b.x && a.y == b.y && a.theta == b.theta; }

/// It keeps the velocity that was last written back, so that this is not taken for a new one.
void place_at_rest(Body& body, Pose pose) {
  const std::array<double, 3> last_written = body.own.velocity;
  body.place(pose);
  body.own.velocity = last_written;
}

}  // namespace

bool Dynamics::follow_world() {
  if (is_stepping_) return false;
  const bool is_stale =
      revision_ != world_.revision() || wall_revision_ != world_.geometry().revision();
  if (is_stale) rebuild(true);
  const bool has_moved = place_moved_bodies();
  if (has_moved) derive();
  return is_stale || has_moved;
}

void Dynamics::restart() {
  is_stepping_ = false;
  if (revision_ != world_.revision() || wall_revision_ != world_.geometry().revision())
    rebuild(false);
  mj().mj_resetData(engine_.model, engine_.data);
  contacts_.clear(bodies_.size());
  for (Index i = 0; i < bodies_.size(); ++i) bodies_[i]->place(world_.bodies().pose(i));
  place_moved_bodies();  // for the velocities that loose things start with
  derive();
  if (tracks_forces_) find_forces();
}

void Dynamics::rebuild(bool keeps_state) {
  std::vector<BodyPlan> plans = plan_bodies(world_);
  const std::shared_ptr<const CompiledScene> scene = compile_scene(world_, plans, keys_);

  // Plugins hold on to bodies while walls move, so an object keeps its own.
  struct Past {
    std::unique_ptr<Body> body;
    std::vector<double> state;
  };
  std::map<ObjectId, Past> past;
  for (std::unique_ptr<Body>& body : bodies_) {
    Past& own = past[body->plan.id];
    own.state = body->state();
    own.body = std::move(body);
  }
  const double time = engine_.data != nullptr ? engine_.data->time : 0;
  bodies_.clear();
  kinematic_.clear();
  with_idle_wheels_.clear();
  engine_.start(scene);
  for (Index i = 0; i < plans.size(); ++i) {
    Past& own = past[plans[i].id];
    if (!own.body) own.body = std::make_unique<Body>(engine_);
    if (!keeps_state || own.body->plan.structure() != plans[i].structure()) own.state.clear();
    Body& body = *bodies_.emplace_back(std::move(own.body));
    body.take(std::move(plans[i]), scene->slices[i]);
    if (body.plan.mount == Mount::kinematic) kinematic_.push_back(i);
    if (body.plan.robot && !body.plan.robot->idle_wheels.empty()) with_idle_wheels_.push_back(i);
  }
  for (const std::unique_ptr<Body>& body : bodies_) apply_faults(*body, engine_);
  mj().mj_resetData(engine_.model, engine_.data);
  engine_.data->time = time;
  for (Index i = 0; i < bodies_.size(); ++i) {
    if (!bodies_[i]->set_state(past[bodies_[i]->plan.id].state))
      bodies_[i]->place(world_.bodies().pose(i));
  }

  if (revision_ != world_.revision()) {
    claims_.assign(static_cast<std::size_t>(engine_.model->nactuator), {});
    tracks_forces_ = false;
  }
  revision_ = world_.revision();
  wall_revision_ = world_.geometry().revision();
  belt_speeds_.assign(bodies_.size(), 0);
  next_gaits_.resize(bodies_.size());
  contacts_.clear(bodies_.size());
  derive();
}

bool Dynamics::place_moved_bodies() {
  const Bodies& objects = world_.bodies();
  bool has_moved = false;
  for (Index i = 0; i < objects.size; ++i) {
    Body& body = *bodies_[i];
    if (body.plan.is_scenery()) continue;
    const Pose pose = objects.pose(i);
    if (!is_same_place(pose, body.own.pose) || body.own.z != body.plan.z ||
        body.own.rpy != body.plan.keys.rpy) {
      has_moved = true;
      if (body.plan.mount == Mount::kinematic || body.plan.mount == Mount::fixed) {
        // An arm keeps its joints, as when its 2D base is put back from a wall.
        body.own = {pose, body.plan.z, body.plan.keys.rpy, {}, body.own.gait};
        body.carry_to(pose, body.own.gait);
      } else {
        place_at_rest(body, pose);
      }
    }
    if (body.plan.mount != Mount::free || body.plan.is_driven) continue;
    const std::array velocity{objects.last_command[0][i], objects.last_command[1][i],
                              objects.last_command[2][i]};
    if (velocity == body.own.velocity) continue;
    has_moved = true;
    body.set_planar_velocity(velocity);
  }
  return has_moved;
}

/// For sensors, before the first sub-step.
void Dynamics::find_forces() {
  const Api& api = mj();
  api.mj_fwdActuation(engine_.model, engine_.data);
  api.mj_fwdAcceleration(engine_.model, engine_.data);
  api.mj_fwdConstraint(engine_.model, engine_.data);
  api.mj_rnePostConstraint(engine_.model, engine_.data);
}

void Dynamics::track_forces() noexcept { tracks_forces_ = true; }

void Dynamics::put_back(Index object) {
  Body& body = *bodies_[object];
  if (body.plan.mount != Mount::free) return;
  const Pose pose = world_.bodies().pose(object);
  const std::array<double, 7> wanted = to_numbers(body.plan.root_pose(pose));
  const double* const present = engine_.data->qpos + body.slices.positions.first;
  if (std::equal(wanted.begin(), wanted.end(), present)) return;
  place_at_rest(body, pose);
  derive();
}

void Dynamics::set_belt(Index object, double speed) {
  if (belt_speeds_[object] == speed) return;
  belt_speeds_[object] = speed;
  set_belt_speed(*bodies_[object], engine_, speed);
  derive();
}

void Dynamics::set_door(Index object, double open) {
  Body& door = *bodies_[object];
  door.set_control(0, std::clamp(open, 0.0, 1.0) * open_angle(*door.plan.keys.door));
}

void Dynamics::step(Motion& motion) {
  const Api& api = mj();
  const mjModel* const model = engine_.model;
  mjData* const data = engine_.data;
  const double dt = world_.clock().dt;
  is_stepping_ = true;
  motion.drive();
  for (const Index i : kinematic_) {
    Body& body = *bodies_[i];
    const Vec2 way = world_.bodies().position(i) - body.own.pose.position();
    const std::array<double, 3> before = body.carried_velocity;
    body.carried_velocity = {way.x / dt, way.y / dt,
                             wrap_angle(world_.bodies().theta[i] - body.own.pose.theta) / dt};
    for (std::size_t k = 0; k < before.size(); ++k)
      body.carried_acceleration[k] = (body.carried_velocity[k] - before[k]) / dt;
    if (body.plan.form == BodyPlan::Form::person)
      next_gaits_[i] = body.own.gait.after(way, dt, body.plan.height);
  }
  contacts_.clear(bodies_.size());

  const std::size_t count = substeps();
  for (std::size_t k = 0; k < count; ++k) {
    motion.control(k, model->opt.timestep);
    free_idle_wheels();
    if (on_substep) on_substep(*data);
    // This is mj_step2, with a look at the forces before they are used up.
    api.mj_fwdActuation(model, data);
    api.mj_fwdAcceleration(model, data);
    api.mj_fwdConstraint(model, data);
    data->flg_rnepost = false;
    api.mj_sensorAcc(model, data);
    api.mj_checkAcc(model, data);
    check_stability();
    if (tracks_forces_ && !data->flg_rnepost) api.mj_rnePostConstraint(model, data);
    contacts_.gather(engine_, k);
    if (model->opt.integrator == mjINT_EULER) api.mj_Euler(model, data);
    else api.mj_implicit(model, data);
    carry_kinematic_bodies(static_cast<double>(k + 1) / static_cast<double>(count));
    api.mj_step1(model, data);
  }
  check_stability();
  contacts_.finish();
  for (const Index i : kinematic_) {
    bodies_[i]->own.pose = world_.bodies().pose(i);
    if (bodies_[i]->plan.form == BodyPlan::Form::person) bodies_[i]->own.gait = next_gaits_[i];
  }
  is_stepping_ = false;
}

/// A servo that is told the speed that its wheel has gives no torque.
void Dynamics::free_idle_wheels() {
  for (const Index i : with_idle_wheels_) {
    Body& body = *bodies_[i];
    for (const std::size_t k : body.plan.robot->idle_wheels) {
      if (claims_[static_cast<std::size_t>(body.slices.actuators.first) + k].owner == nullptr)
        body.set_control(k, body.joint(*body.actuators()[k].joint).velocity);
    }
  }
}

void Dynamics::carry_kinematic_bodies(double share) {
  for (const Index i : kinematic_) {
    Body& body = *bodies_[i];
    const Pose from = body.own.pose, to = world_.bodies().pose(i);
    const Vec2 place = from.position() + share * (to.position() - from.position());
    const double theta = from.theta + share * wrap_angle(to.theta - from.theta);
    body.carry_to({place.x, place.y, theta}, body.own.gait.toward(next_gaits_[i], share));
  }
}

void Dynamics::check_stability() const {
  const mjModel& m = *engine_.model;
  for (int kind = 0; kind < mjNWARNING; ++kind) {
    const mjWarningStat& warning = engine_.data->warning[kind];
    if (warning.number == 0) continue;
    const std::string when = fmt::format("at {:.6g} s", engine_.data->time);
    const int place = warning.lastinfo;
    for (const std::unique_ptr<Body>& body : bodies_) {
      const Slices& own = body->slices;
      const auto has = [&](Slice slice) { return place >= slice.first && place < slice.end(); };
      const std::string who =
          body->plan.name + (body->file().empty() ? "" : fmt::format(" ({})", body->file()));
      if (kind == mjWARN_BADCTRL && has(own.controls))
        throw Error(fmt::format("{}, a controller gave {} a control that is not finite or is huge",
                                when, who),
                    "name");
      const bool is_of_dof =
          kind == mjWARN_INERTIA || kind == mjWARN_BADQVEL || kind == mjWARN_BADQACC;
      const bool is_at_fault =
          (is_of_dof && has(own.dofs)) || (kind == mjWARN_BADQPOS && has(own.positions));
      if (!is_at_fault) continue;
      const int* const starts = is_of_dof ? m.jnt_dofadr : m.jnt_qposadr;
      const auto joint =
          static_cast<int>(std::upper_bound(starts, starts + m.njnt, place) - starts) - 1;
      const std::string what =
          m.jnt_type[joint] == mjJNT_FREE
              ? "its base"
              : fmt::format("its joint '{}'",
                            body->plan.robot->shown_name(mjOBJ_JOINT, joint - own.joints.first));
      throw Error(fmt::format("{}, {} blew up at {}; a shorter 'timestep' or lower gains may help",
                              when, who, what),
                  "timestep");
    }
    throw Error(fmt::format("{}, MuJoCo failed: {}", when,
                            mj().mju_warningText(kind, static_cast<std::size_t>(place))),
                "name");
  }
}

/// MuJoCo's time, and then each object's id, count and numbers, in the order of the ids.
std::vector<double> Dynamics::save() const {
  std::vector<double> numbers{engine_.data->time};
  for (const Index i : world_.in_id_order()) {
    if (bodies_[i]->plan.is_scenery()) continue;
    const std::vector<double> state = bodies_[i]->state();
    numbers.insert(numbers.end(),
                   {static_cast<double>(bodies_[i]->plan.id), static_cast<double>(state.size())});
    numbers.insert(numbers.end(), state.begin(), state.end());
  }
  return numbers;
}

void Dynamics::load(std::span<const double> numbers) {
  follow_world();
  if (numbers.empty()) throw Error("its saved state is cut short");
  engine_.data->time = numbers[0];
  numbers = numbers.subspan(1);
  while (!numbers.empty()) {
    if (numbers.size() < 2 ||
        !(numbers[1] >= 0 && numbers[1] <= static_cast<double>(numbers.size() - 2)))
      throw Error("its saved state is cut short");
    const std::span<const double> state = numbers.subspan(2, static_cast<std::size_t>(numbers[1]));
    const Index i =
        world_.index_of(static_cast<ObjectId>(std::fmin(std::fmax(numbers[0], 0), Index{nobody})));
    // When the physics' keys are set, an object may go or change in the same edit.
    if (i != nobody) bodies_[i]->set_state(state);
    numbers = numbers.subspan(2 + state.size());
  }
  contacts_.clear(bodies_.size());
  derive();
}

Multibody* Dynamics::try_body(Index object, Faults& faults) noexcept {
  return detail::guard(faults, [&] {
    follow_world();
    if (object >= bodies_.size()) throw Error("there is no such object");
    return bodies_[object].get();
  });
}

void Dynamics::try_claim(Index object, std::size_t actuator, const void* owner,
                         std::string_view name, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    follow_world();
    const Body& body = *bodies_.at(object);
    if (actuator >= body.actuators().size()) throw Error("there is no such actuator");
    Claim& claim = claims_[static_cast<std::size_t>(body.slices.actuators.first) + actuator];
    if (claim.owner != nullptr && claim.owner != owner) {
      throw Error(fmt::format("the actuator '{}' of {} has two owners, '{}' and '{}'; give each "
                              "controller joints of its own, or turn one off with 'enabled: false'",
                              body.actuators()[actuator].name, body.file(), claim.name, name),
                  "name");
    }
    claim = {owner, std::string(name)};
  });
}

}  // namespace mujoco3d
