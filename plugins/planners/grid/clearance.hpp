// How large a robot fits on each node, among what never moves. Robots of all sizes share it.
#pragma once

#include "nodes.hpp"

namespace planning {

struct ClearanceField : Nodes {
  /// It serves robots with a radius of up to `largest_radius`.
  ClearanceField(const World& world, Filter filter, double largest_radius,
                 std::optional<double> resolution);

  double largest;
  /// A robot whose radius is less than this can stand on the node, and move on to any next one on
  /// which it can stand too.
  std::vector<float> radius_limit;

 private:
  void lay_out(const World& world, std::optional<double> resolution);
  void mark_cells(const Grid& grid);
  void mark_walls(const World& world, Filter filter);
};

}  // namespace planning
