// Random starts and goals for the agents of one layout.
#pragma once

#include <paddock/host.hpp>

#include "regions.hpp"

namespace paddock::python {

struct PlacementRules {
  std::vector<ObjectId> agents;
  std::vector<ObjectId> parked;  // could move, but have no behavior; in order
  double clearance = 0, least_distance = 0, most_distance = 0;  // m
};

/// Each agent is taken as the disc that it sweeps by turning on the spot. What never moves, or is
/// parked, is in its way.
class Placement {
 public:
  /// `rules` must outlast it.
  Placement(const World& layout, const PlacementRules& rules);

  /// Gives the agents of a copy of the layout their starts, and goals that a way leads to.
  void apply(Simulation& world, Random random) const;

 private:
  struct Footprint {
    Vec2 center;
    double radius = 0;
  };

  bool never_moves(const World& world, Index i) const;
  std::vector<Wall> walls_of(const World& layout, double margin) const;
  /// Adds a start and a goal, apart from those so far.
  void draw(const World& world, std::size_t agent, Random& random, std::vector<Footprint>& starts,
            std::vector<Footprint>& goals) const;

  const PlacementRules* rules_;
  std::vector<Regions> regions_;
  std::vector<std::size_t> regions_of_agent_;
};

}  // namespace paddock::python
