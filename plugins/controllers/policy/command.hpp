#pragma once

#include <paddock/kinds.hpp>

namespace policy {

/// What a walking robot is told: forward and leftward speed (m/s), and turn rate (rad/s).
using Command = std::array<double, 3>;

inline constexpr std::array command_axes{paddock::Axis::forward, paddock::Axis::leftward,
                                         paddock::Axis::turn_rate};

}  // namespace policy
