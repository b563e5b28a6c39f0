// A flat world as a scene for MuJoCo. docs/guides/mujoco.md says what becomes of each thing.
#pragma once

#include <map>
#include <paddock/sdk.hpp>
#include <set>

#include "../body_properties.hpp"
#include "../common/substeps.hpp"
#include "own_model.hpp"

namespace extruded {

using namespace paddock;

struct SceneKeys {
  static constexpr std::string_view service_name = "paddock.mujoco.keys";

  double timestep = 0.002, height = 0.4;

  static constexpr std::array params{
      param<&SceneKeys::timestep>("timestep", "Maximum length of a MuJoCo sub-step")
          .in("s")
          .between(1e-5, 0.1),
      param<&SceneKeys::height>("height",
                                "Height of moving bodies; static bodies are 1.5 times as high")
          .in("m")
          .between(0.01, 100)};

  int substeps(double dt) const { return contact::substep_count(dt, timestep); }
};

/// The MJCF of all but the objects' own models.
struct Extrusion {
  /// More geoms of one object. MuJoCo takes time by the square of those in a text.
  struct Batch {
    Index object = 0;
    std::string mjcf;
  };

  std::string mjcf;
  std::vector<Batch> batches;
};

/// The children of MuJoCo's world are the objects, in their order. One that moves has the joints x,
/// y, z if it is passive, and theta; a driven one has a velocity actuator on each, in the same
/// order.
class Scene {
 public:
  explicit Scene(SceneKeys keys) : keys_(keys) {}

  /// Equal scenes share one model while it is in use, so a clone compiles nothing. Bodies that move
  /// stand apart in it, so that it doesn't change as they do.
  std::shared_ptr<const mjModel> model(const World& world);
  /// With each body in its place.
  std::string mjcf(const World& world);
  /// All that the objects' own model files read.
  std::set<std::string> inputs(const World& world);

 private:
  const OwnModel& own_model(const World& world, const std::string& path);
  /// Parses the extruded shapes, and attaches the objects' own models.
  mujoco::SpecPtr assemble(const World& world, const Extrusion& shapes);

  SceneKeys keys_;
  std::map<std::string, OwnModel> own_models_;  // as they were first read
};

/// Whether it is left to slide on the floor. If it moves and is not, actuators drive it.
bool is_passive(const BodyProperties& object);

}  // namespace extruded
