// Picks a velocity from a grid of candidates.
#pragma once

#include "../crowd/surroundings.hpp"

namespace crowd {

/// The velocities between two edges. `left` and `right` are unit vectors.
struct Cone {
  Vec2 apex, left, right;
};

struct Candidates {
  static constexpr double spacing = 0.05;  // m/s, as in IR-SIM

  struct Axis {
    double low, step;
    std::size_t count;

    double operator[](std::size_t k) const { return low + static_cast<double>(k) * step; }
  };
  Axis x, y;
};

/// The candidate outside all cones that is nearest to `preferred`. A tie goes to the least x, then
/// y.
std::optional<Vec2> nearest_free(const Candidates& candidates, std::span<const Cone> cones,
                                 Vec2 preferred);

struct Obstacles {
  std::span<const Neighbor> discs;
  std::span<const Wall> segments;
  std::span<const Wall> outlines;  // these count as the half-planes behind their nearest points
  Vec2 velocity;                   // the agent's
  double radius;                   // m, the agent's
  double factor;                   // the weight of a collision's nearness in time
};

/// The candidate with the least sum of `factor` over its time to a collision and its distance from
/// `preferred`.
Vec2 least_penalized(const Candidates& candidates, const Obstacles& obstacles, Vec2 preferred);

}  // namespace crowd
