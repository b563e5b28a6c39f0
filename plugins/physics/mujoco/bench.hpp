// `sim bench mujoco`.
#pragma once

#include "tool_options.hpp"

namespace mujoco3d {

struct Bench : mujoco::BenchOptions {
  int run(paddock::Host& host) const;
};

inline constexpr paddock::Descriptor bench_tool = paddock::tool<Bench>(
    "bench mujoco", "Time a 3D world beside a bare mj_step loop that makes the same motion");

}  // namespace mujoco3d
