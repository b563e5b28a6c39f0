// The linear programs of ORCA (van den Berg, Guy, Lin and Manocha, 2011), for one agent.
#pragma once

#include "../crowd/surroundings.hpp"

namespace crowd {

/// Two lines count as parallel if the sine of the angle between them is no more than this.
inline constexpr double parallel_sine = 1e-5;

/// The velocities v with dot(normal, v) >= offset. `normal` is a unit vector.
struct HalfPlane {
  Vec2 normal;
  double offset;

  double violation(Vec2 velocity) const { return offset - dot(normal, velocity); }
};

/// The velocity of at most `speed` that is nearest to `preferred` and in every half-plane. If there
/// is none, it keeps to the first `hard` of them, and breaks the others as little as it can.
Vec2 solve(std::span<const HalfPlane> planes, std::size_t hard, double speed, Vec2 preferred);

/// Appends the half-planes that keep a disc at the origin off the walls for `horizon` seconds.
void add_wall_planes(std::span<const Wall> walls, Vec2 velocity, double radius, double horizon,
                     std::vector<HalfPlane>& planes);

}  // namespace crowd
