// `sim model info`.
#pragma once

#include "tool_options.hpp"

namespace mujoco {

struct ModelInfo : ModelInfoOptions {
  int run(paddock::Host& host) const;
};

inline constexpr paddock::Descriptor model_info_tool =
    paddock::tool<ModelInfo>("model info", "List the joints, actuators and sites of a model file");

}  // namespace mujoco
