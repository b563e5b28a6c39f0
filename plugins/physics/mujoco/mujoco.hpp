// The collision mode `mujoco`: flat bodies, which MuJoCo moves as extruded solids.
#pragma once

#include <cstring>

#include "dynamics.hpp"

namespace extruded {

class Mujoco {
 public:
  SceneKeys keys;

  static constexpr std::array params{include<&Mujoco::keys>()};

  void build(Setup& setup) {
    scene_ = std::make_unique<Scene>(keys);
    for (const std::string& path : scene_->inputs(setup.world())) setup.add_input(path);
    velocities_ = setup.state<double>("mujoco_velocity", slots, std::nan(""));
    contact_store_.build(setup);
    setup.offer(keys);  // to the export
  }

  void reset(World& world) {
    contact_store_.clear();
    joint_states_.clear();
    objects_changed(world);
  }

  void objects_changed(World& world) {
    properties_ = body_properties(world);
    revision_ = world.geometry().revision();
    dynamics_.follow(world, *scene_);
    std::erase_if(joint_states_, [&](const auto& entry) {
      return world.index_of(entry.first) >= world.bodies().moving;
    });
  }

  /// As doubles: the count of movers; each one's id, count and numbers; and then the contacts.
  void save(ByteSink sink) const {
    std::vector<double> numbers{static_cast<double>(joint_states_.size())};
    for (const auto& [id, joint_state] : joint_states_) {
      numbers.insert(numbers.end(),
                     {static_cast<double>(id), static_cast<double>(joint_state.size())});
      numbers.insert(numbers.end(), joint_state.begin(), joint_state.end());
    }
    sink(std::as_bytes(std::span(numbers)));
    contact_store_.save(sink);
  }

  void load(std::span<const std::byte> bytes) {
    const auto next = [&] {
      double number = 0;
      if (bytes.size() < sizeof number) throw Error("its saved state is cut short");
      std::memcpy(&number, bytes.data(), sizeof number);
      bytes = bytes.subspan(sizeof number);
      return number;
    };
    const auto whole = [&] {
      return static_cast<std::uint32_t>(std::fmin(std::fmax(next(), 0), Index{nobody}));
    };
    joint_states_.clear();
    for (std::uint32_t movers = whole(); movers > 0; --movers) {
      std::vector<double>& joint_state = joint_states_[ObjectId{whole()}];
      for (std::uint32_t count = whole(); count > 0; --count) joint_state.push_back(next());
    }
    contact_store_.load(bytes);
  }

  void integrate(Motion& motion) {
    World& world = motion.world();
    if (world.geometry().revision() != revision_) objects_changed(world);
    movers_.resize(world.bodies().moving);
    for (Index i = 0; i < movers_.size(); ++i) movers_[i].pose = world.bodies().pose(i);
    motion.drive();
    for (Index i = 0; i < movers_.size(); ++i) start(motion, i);
    dynamics_.step(world, keys.substeps(world.clock().dt), movers_);
    for (Index i = 0; i < movers_.size(); ++i) finish(motion, i);
    motion.moved();
    contact_store_.record(dynamics_.touching_pairs(), world);
    has_stepped_ = true;
  }

  void resolve(Motion& motion) {
    if (has_stepped_) motion.report(dynamics_.stuck());
    else motion.collide(0);
    has_stepped_ = false;
  }

 private:
  enum Slot : std::uint8_t { actual = 0, lagging = 3, slots = 6 };  // each x, y and spin

  Velocity kept(Index i, Slot slot) const {
    const std::span<const double> own = velocities_[i].subspan(slot);
    return {{own[0], own[1]}, own[2]};
  }
  void keep(Index i, Slot slot, Velocity velocity) const {
    std::ranges::copy(std::array{velocity.linear.x, velocity.linear.y, velocity.spin},
                      velocities_[i].begin() + slot);
  }

  /// A drive wants to go as its kinematics model has just gone.
  void start(Motion& motion, Index i) {
    const Motion::State& state = motion.state();
    const BodyProperties& object = properties_[i];
    const double dt = motion.world().clock().dt;
    Mover& mover = movers_[i];
    mover.joint_state = joint_states_[motion.world().bodies().id[i]];
    if (is_passive(object)) {
      mover.velocity = {{state.last_command[0][i], state.last_command[1][i]},
                        state.last_command[2][i]};
      return;
    }
    if (std::isnan(velocities_[i][0])) std::ranges::fill(velocities_[i], 0);
    const Velocity last = kept(i, lagging);
    const double share = object.drive_lag > dt ? dt / object.drive_lag : 1;
    const Vec2 wanted = 1 / dt * (Vec2{state.x[i], state.y[i]} - mover.pose.position());
    mover.velocity = kept(i, actual);
    mover.wanted = {
        last.linear + share * (wanted - last.linear),
        last.spin + share * (wrap_angle(state.theta[i] - mover.pose.theta) / dt - last.spin)};
    keep(i, lagging, mover.wanted);
  }

  /// The stored command becomes what the body has really done.
  void finish(Motion& motion, Index i) {
    const Motion::State& state = motion.state();
    const BodyProperties& object = properties_[i];
    const auto& [pose, velocity, wanted, joint_state] = movers_[i];
    state.x[i] = pose.x;
    state.y[i] = pose.y;
    state.theta[i] = pose.theta;
    keep(i, actual, velocity);
    if (is_passive(object)) keep(i, lagging, {});
    joint_states_[motion.world().bodies().id[i]] = joint_state;
    const Vec2 own = unrotate(velocity.linear, direction(state.previous_theta[i]));
    for (std::size_t k = 0; k < object.command_size; ++k) {
      const Axis axis = object.layout->axis(k);
      double& command = state.last_command[k][i];
      if (axis == Axis::forward) command = own.x;
      else if (axis == Axis::leftward) command = own.y;
      else if (axis == Axis::turn_rate) command = velocity.spin;
      else if (is_passive(object)) command = k == 0 ? velocity.linear.x : velocity.linear.y;
    }
  }

  std::unique_ptr<Scene> scene_;
  Dynamics dynamics_;
  contact::ContactStore contact_store_;
  Channel<double> velocities_;
  std::vector<BodyProperties> properties_;
  std::map<ObjectId, std::vector<double>> joint_states_;
  std::vector<Mover> movers_;
  std::uint64_t revision_ = 0;
  bool has_stepped_ = false;
};

inline constexpr Descriptor mujoco_physics =
    physics<Mujoco>("mujoco", "Bodies are extruded into 3D, and MuJoCo moves them");

}  // namespace extruded
