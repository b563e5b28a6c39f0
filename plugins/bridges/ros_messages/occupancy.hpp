// All that stands still, as the cells of a `nav_msgs/OccupancyGrid`.
#pragma once

#include <paddock/sdk.hpp>

namespace ros {

struct Occupancy {
  static constexpr std::int8_t free = 0, occupied = 100, unknown = -1;

  /// By default the cells are the map's, or else 0.05 m wide, and at most 4096 by 4096 in number.
  Occupancy(const paddock::World& world, std::optional<double> cell_size);

  paddock::Vec2 origin;
  double resolution;
  std::size_t columns, rows;
  std::vector<std::int8_t> cells;
};

}  // namespace ros
