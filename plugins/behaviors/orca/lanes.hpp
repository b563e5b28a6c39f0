// ORCA for several agents at once, one in each lane of a vector.
#pragma once

#include "../crowd/surroundings.hpp"

namespace crowd {

inline constexpr std::size_t lane_count = 16;
struct alignas(64) Lanes : std::array<float, lane_count> {};

/// Each agent's k-th neighbour.
struct Encounters {
  Lanes x, y, vx,
      vy;        // its position relative to the agent, and the agent's velocity relative to it
  Lanes radius;  // of both together; 0 if the agent has fewer neighbours
  Lanes normal_x, normal_y, offset;  // the half-plane that results
};

struct Squad {
  Lanes vx, vy, speed;
  Lanes best_x, best_y;  // the wanted velocity, and then the chosen one
  Lanes failed;          // not 0 where no velocity meets all half-planes
};

void solve_lanes(Squad& squad, std::span<Encounters> neighbors, float horizon, float dt);

/// Reorders both so that the `count` nearest come first, in order.
/// They must have room for 16 more.
void select_nearest(std::span<Index> found, std::span<float> squares, std::size_t count);

}  // namespace crowd
