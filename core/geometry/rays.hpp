// Ray fans against the index.
#pragma once

#include "geometry/fan.hpp"

namespace paddock::core {

struct RayQuery {
  std::array<const Layer*, 2> layers;
  const Grid* grid;
  const Fan* fan;
  std::span<const Viewpoint> from;
  std::uint32_t skipped_tags;  // beside those of each viewpoint's filter
  Table<float> ranges;
  Table<Index> hits;
};

void cast_fans(const RayQuery& query);

}  // namespace paddock::core
