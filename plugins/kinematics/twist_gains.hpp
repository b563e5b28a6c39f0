// How a kinematics model with axes of the kind `other` lets a velocity drive it, as ROS's cmd_vel
// does. It declares one of these shared channels, with three doubles for each component of its
// command. The component is the sum of their products with vx, vy and the turn rate.
#pragma once

#include <string_view>

namespace paddock::twist_gains {

/// vx is forward, and vy to the left.
inline constexpr std::string_view in_body = "body_twist_gains";
/// vx and vy are along the world's axes.
inline constexpr std::string_view in_world = "world_twist_gains";

}  // namespace paddock::twist_gains
