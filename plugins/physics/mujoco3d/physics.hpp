// The physics plugin `mujoco3d`: what passes between MuJoCo's bodies and the world's objects.
#pragma once

#include "../common/contact_store.hpp"
#include "../mujoco_library/scene_source.hpp"
#include "dynamics.hpp"

namespace mujoco3d {

class Physics final : private SceneSource {
 public:
  static constexpr std::string_view service_name = "paddock.mujoco3d";  // for this library's tools
  static constexpr bool has_substeps = true;

  PhysicsKeys keys;
  static constexpr std::array params{include<&Physics::keys>()};

  static void translate(Translation& translation);
  void build(Setup& setup);
  void reset(World& world);
  void objects_changed(World& world);
  void pre_step(World& world);
  void integrate(Motion& motion);
  void resolve(Motion& motion);
  void render(const World& world, Frame& frame) const;
  void save(ByteSink sink) const;
  void load(std::span<const std::byte> bytes);

  Dynamics& dynamics() const { return *dynamics_; }

 private:
  std::string_view mjcf() override;
  void apply_targets();
  void write_back(Motion& motion);
  void note_contacts(const World& world);
  void publish_poses() const;

  std::unique_ptr<Dynamics> dynamics_;
  contact::ContactStore contact_store_;
  Channel<double> poses_, twists_, door_positions_, belt_speeds_, door_targets_;
  Channel<std::uint8_t> tipped_;
  std::vector<contact::TouchingPair> touching_pairs_;
  std::vector<CollisionPair> collisions_;
  std::vector<std::uint8_t> is_own_, was_tipped_;  // by index
  std::string mjcf_;
  bool has_stepped_ = false;
};

inline constexpr Descriptor physics_plugin = physics<Physics>(
    "mujoco3d", "Simulates MJCF and URDF robots, props and people in 3D with MuJoCo");

}  // namespace mujoco3d
