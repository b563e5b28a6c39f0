// A world as MJCF. docs/mujoco.md says what becomes of each thing.
#pragma once

#include <map>
#include <paddock/sdk.hpp>
#include <set>

#include "../body_properties.hpp"

namespace extruded {

using namespace paddock;

struct SceneKeys {
  static constexpr std::string_view service_name = "paddock.mujoco.keys";

  double timestep = 0.002, height = 0.4;

  static constexpr std::array params{
      param<&SceneKeys::timestep>("timestep", "The longest step that MuJoCo takes")
          .in("s")
          .between(1e-5, 0.1),
      param<&SceneKeys::height>("height", "Of the bodies; what stands still is half as high again")
          .in("m")
          .between(0.01, 100)};

  int substeps(double dt) const {
    return static_cast<int>(std::fmin(std::fmax(std::ceil(dt / timestep - 1e-9), 1), 1e6));
  }
};

/// The children of MuJoCo's world are the objects, in their order. One that moves has the joints x,
/// y, z if it is passive, and theta; a driven one has a velocity actuator on each, in the same
/// order.
class Scene {
 public:
  explicit Scene(SceneKeys keys) : keys_(keys) {}

  /// Unless they are `in_place`, bodies that move stand apart, so that the text doesn't change as
  /// they do.
  std::string mjcf(const World& world, std::size_t contacts, bool in_place);
  /// All that the objects' own model files read.
  std::set<std::string> further_files(const World& world);

 private:
  const std::string& model_text(const std::string& path);

  SceneKeys keys_;
  std::map<std::string, std::string, std::less<>> files_;  // as they were first read
};

/// Whether it is left to slide on the floor. If it moves and is not, actuators drive it.
bool is_passive(const BodyProperties& object);
/// Room for a scene's usual contacts.
std::size_t usual_contacts(const World& world);

}  // namespace extruded
