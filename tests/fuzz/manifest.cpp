// The manifest beside a model, which is a small one here.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  static const std::string stem = [] {
    std::string path = std::filesystem::absolute("model");
    std::ofstream(path + ".xml") << R"(<mujoco><worldbody><body name="base"><site name="deck"/>
      <geom size="0.1"/><body name="wheel"><joint name="axle"/><geom size="0.05"/></body></body>
      </worldbody><actuator><velocity name="motor" joint="axle"/></actuator></mujoco>)";
    return path;
  }();
  std::ofstream(stem + ".manifest.yaml") << input;
  load({.text = fmt::format("world: {{step_time: 0.002, collision_mode: mujoco3d}}\n"
                            "robot: {{model_file: {}}}",
                            quote(stem + ".xml"))})
      ->step();
}
