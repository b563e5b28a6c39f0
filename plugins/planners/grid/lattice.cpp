#include "lattice.hpp"

#include <numbers>

namespace planning {

Lattice::Lattice(const ClearanceField& field, double robot_radius)
    : Nodes(field), radius(robot_radius), free(field.radius_limit.size()) {
  // Rounding keeps the order of two numbers or makes them equal, so it frees no node.
  std::ranges::transform(field.radius_limit, free.begin(),
                         [own = static_cast<float>(radius)](float limit) { return own < limit; });
}

void Lattice::add_movers(const World& world, Filter filter) {
  const Bodies& bodies = world.bodies();
  for (Index i = 0; i < bodies.moving; ++i) {
    if (i == filter.ignore || bodies.is(i, filter.skip)) continue;
    for (const Part& part : world.geometry().shape(i).parts) {
      const auto place = [&](std::size_t k) {
        return bodies.position(i) + rotate(part.points[k % part.points.size()], bodies.heading(i));
      };
      // The middle of a diagonal move may be nearer to an edge than its ends are.
      const double reach =
          std::hypot(radius + part.radius + 2 * touch_distance, cell / std::numbers::sqrt2);
      const std::size_t first = part.form == Part::Form::polyline ? 1 : 0;  // it isn't closed
      for (std::size_t k = first; k < part.points.size(); ++k) {
        const Wall edge{place(k + part.points.size() - 1), place(k)};
        near(edge, reach, [&](std::size_t node, double) { free[node] = 0; });
      }
    }
  }
}

}  // namespace planning
