// A world's bodies in MuJoCo: keeping them in step with its objects, and moving them.
#pragma once

#include <functional>

#include "body.hpp"
#include "touches.hpp"

namespace mujoco3d {

/// Between sub-steps, all that follows from positions and velocities has been worked out, so that
/// controllers and sensors see the present moment. That is MuJoCo's step, begun at its middle.
class Dynamics final : public Physics3d {
 public:
  Dynamics(const World& world, const PhysicsKeys& keys) : world_(world), keys_(keys) {}

  /// Takes in edits, teleports and moved walls. Gives whether there were any.
  bool follow_world();
  /// Puts every body where its object is, as at the start.
  void restart();
  /// For a teleport that has left the 2D pose as it was, which `follow_world` can't notice.
  void put_back(Index object);
  /// These set a belt's speed and a door's opening from the next sub-step on.
  void set_belt(Index object, double speed);
  void set_door(Index object, double open);
  /// Takes the sub-steps of one step. Kinematic bodies go to where `motion.drive` takes them.
  void step(Motion& motion);

  std::vector<double> save() const;
  void load(std::span<const double> numbers);

  /// By index.
  std::span<const std::unique_ptr<Body>> bodies() const { return bodies_; }
  const TouchGatherer& contacts() const { return contacts_; }
  const Engine& engine() const { return engine_; }

  std::size_t substeps() const noexcept override { return keys_.substeps(world_.clock().dt); }
  bool has_floor() const noexcept override { return keys_.floor; }
  std::span<const Touch> touches() const noexcept override { return contacts_.touches(); }
  void track_forces() noexcept override;

  /// If set, it is called in each sub-step, once the controls are known.
  std::function<void(const mjData&)> on_substep;

 private:
  struct Claim {
    const void* owner = nullptr;
    std::string name;
  };

  Multibody* try_body(Index object, Faults& faults) noexcept override;
  void try_claim(Index object, std::size_t actuator, const void* owner, std::string_view name,
                 Faults& faults) noexcept override;

  void rebuild(bool keeps_state);
  bool place_moved_bodies();
  /// Works out what follows from positions and velocities.
  void derive() const { mj().mj_step1(engine_.model, engine_.data); }
  void find_forces();
  void free_idle_wheels();
  void carry_kinematic_bodies(double share);
  void check_stability() const;

  const World& world_;
  const PhysicsKeys& keys_;
  Engine engine_;
  std::vector<std::unique_ptr<Body>> bodies_;
  TouchGatherer contacts_;
  std::vector<Claim> claims_;        // by the scene's actuators
  std::vector<double> belt_speeds_;  // by index, as the model has them
  std::vector<Index> kinematic_, with_idle_wheels_;
  std::vector<person::Gait> next_gaits_;  // by index
  std::uint64_t revision_ = 0, wall_revision_ = 0;
  bool tracks_forces_ = false, is_stepping_ = false;
};

}  // namespace mujoco3d
