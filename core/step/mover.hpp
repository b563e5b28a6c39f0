// Moves bodies by their kinematics, and serves the calls that a physics plugin makes.
#pragma once

#include "geometry/collider.hpp"
#include "step/live_world.hpp"

namespace paddock::core {

/// Runs one hook of the controllers that have it.
void run_controllers(LiveWorld& live, std::span<Batch* const> controllers,
                     Hook<const Control> Descriptor::*hook, const char* hook_name,
                     std::size_t substep, double dt);

class Mover final : private Motion {
 public:
  explicit Mover(LiveWorld& live) : live_(live) {}

  /// Clips the commands, and moves every body or has the physics do so.
  void move();
  /// Has the physics decide about what touches, and brings the geometry up to date.
  void resolve();
  /// After poses or commands have been changed outside a step.
  void update_velocities();

 private:
  World& world() noexcept override { return live_.view; }
  const Motion::State& state() noexcept override;
  void moved() noexcept override;
  void collide(Flags halting, Flags passing, std::span<const CollisionPair> also) noexcept override;
  void drive() noexcept override;
  void control(std::size_t substep, double dt) noexcept override;
  void report(std::span<const CollisionPair> pairs) noexcept override;
  void collide_others(std::span<const std::uint8_t> is_own, Flags halting,
                      std::span<const CollisionPair> also) noexcept override;

  void hold_still();
  void clip(Range range);
  [[noreturn]] void fail_at_nan_command(Range range);
  void drive(const Batch& batch, const Chunk& chunk, Range range);
  void drive_all();
  void settle(const Batch& mover, Range range);
  void update_scene();
  /// `is_own` is empty, or as `collide_others` takes it.
  void find_collisions(Flags halting, Flags passing, std::span<const CollisionPair> also,
                       std::span<const std::uint8_t> is_own);
  void add_collisions(std::span<const CollisionPair> pairs);
  /// Sets the flags and events for the state's collisions, which have just replaced the old ones.
  void flag_collisions(Flags halting, Flags passing, std::span<const std::uint8_t> is_own = {});
  void call_physics(Hook<Motion> Descriptor::*hook, const char* hook_name);
  template <class Body>
  void deferring_errors(const Body& body) noexcept;

  LiveWorld& live_;
  Motion::State movers_;
  std::uint64_t movers_revision_ = 0;  // of the world whose arrays `movers_` shows
  Collider collider_;
  std::vector<CollisionPair> old_collisions_;
  bool has_moved_ = false;             // since the scene was last brought up to date
  std::exception_ptr deferred_error_;  // thrown under a physics hook, which it may not cross
};

}  // namespace paddock::core
