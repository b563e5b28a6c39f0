// How `sim world export` gets the scene of a physics that builds its own.
#pragma once

#include <string_view>

namespace mujoco {

/// It may throw, as both sides are in one library.
class SceneSource {
 public:
  static constexpr std::string_view service_name = "paddock.mujoco.scene";

  /// The text lasts until the next call.
  virtual std::string_view mjcf() = 0;

 protected:
  ~SceneSource() = default;
};

}  // namespace mujoco
