// Ray fans against the index.
#pragma once

#include "geometry/fan.hpp"
#include "geometry/sightlines.hpp"

namespace paddock::core {

struct RayQuery {
  /// The map's cells, if it has any.
  struct Map {
    const Grid* grid = nullptr;
    Index index = nobody;
    Flags flags = 0;
    Sightlines* sightlines = nullptr;  // for the fan's range; it may be null
  };

  const Layer *fixed, *moving;
  const Layer* beside_cells;  // `fixed` without the map's cells
  Map map;
  const Fan* fan;
  std::span<const Viewpoint> from;
  std::uint32_t skipped_tags;  // beside those of each viewpoint's filter
  Table<float> ranges;
  Table<Index> hits;
};

void cast_fans(const RayQuery& query);

}  // namespace paddock::core
