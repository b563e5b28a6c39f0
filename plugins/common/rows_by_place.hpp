// An order in which to work through a large fleet.
#pragma once

#include <algorithm>
#include <numeric>
#include <paddock/sdk.hpp>

namespace paddock {

/// The batch's rows. Taken in an order by place, an agent's neighbours are still in the cache.
inline std::span<const Index> rows_by_place(const Agents& agents) {
  constexpr std::size_t fits_in_cache = 4096;  // agents
  const World& world = agents.world;
  const std::span<Index> order = world.scratch<Index>(std::max(world.bodies().moving, agents.size));
  const std::span<Index> rows = order.first(agents.size);
  if (agents.size < fits_in_cache) {
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }
  world.geometry().sort_by_place(order);
  std::size_t count = 0;
  for (const Index object : order) {
    const Index row = object - agents.first_index;
    if (row >= agents.size) continue;
    rows[count] = row;
    ++count;
  }
  return rows;
}

}  // namespace paddock
