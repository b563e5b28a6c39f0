// ORCA for several agents at once, one in each lane of a vector.
#pragma once

#include "../crowd/surroundings.hpp"

namespace crowd {

inline constexpr std::size_t lane_count = 16;  // floats in the widest vector
struct alignas(64) Lanes : std::array<float, lane_count> {};

/// Each agent's k-th neighbour.
struct NeighborLanes {
  Lanes x, y;                        // its position relative to the agent
  Lanes vx, vy;                      // the agent's velocity relative to it
  Lanes radius;                      // of both together; 0 if the agent has fewer neighbours
  Lanes normal_x, normal_y, offset;  // the half-plane that results
};

/// The agents themselves.
struct AgentLanes {
  Lanes vx, vy;
  Lanes speed;           // the most that it may choose
  Lanes best_x, best_y;  // the preferred velocity, and then the chosen one
  Lanes failed;          // not 0 where no velocity meets all half-planes
};

/// Makes each neighbour's half-plane, and chooses each agent's velocity. Times are in s.
void solve_lanes(AgentLanes& lanes, std::span<NeighborLanes> neighbors, float horizon, float dt);

/// Reorders both so that the `count` nearest come first, in order.
/// They must have room for 16 more.
void select_nearest(std::span<Index> found, std::span<float> squares, std::size_t count);

}  // namespace crowd
