// Which part of a wall is in sight from the origin, past other walls.
#pragma once

#include "../crowd/surroundings.hpp"

namespace crowd {

class Visibility {
 public:
  /// The walls must outlast the queries. Each runs from its left end to its right one, as seen from
  /// the origin; discs hide nothing.
  void set_walls(std::span<const Wall> walls);

  /// The nearest point of a wall's segment that no other wall hides, if there is one.
  std::optional<Vec2> nearest_in_sight(const Wall& wall) const;

 private:
  std::size_t sector_of(Vec2 point) const;
  const Wall* occluder_of(Vec2 point) const;
  std::optional<Vec2> first_in_sight(Vec2 from, Vec2 to) const;

  // The walls that reach into each of some equal sectors, so that a query tests only a few.
  std::vector<std::vector<const Wall*>> sectors_;
  std::size_t sector_count_ = 1;
};

}  // namespace crowd
