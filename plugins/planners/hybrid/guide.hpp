// The distances and costs on a grid that lead a hybrid search.
#pragma once

#include "../common/grid_search.hpp"
#include "../common/inflation.hpp"

namespace planning {

/// The grid that guides the search, and tells how near a pose is to obstacles.
class Guide {
 public:
  Guide(const PlanQuery& query, const Footprint& footprint, double cell)
      : footprint_(footprint),
        inflation_{footprint.half_width, footprint.half_width + comfort(), nearness_cost},
        tiles_(query.world, query.filter, cell, footprint.reach + comfort() + 2 * cell,
               {forecast_time, footprint.half_width + cell / 2}),
        // It leaves the robot's origin just the room that this has at any heading, so that it never
        // rules out a way that the robot could take.
        search_(tiles_, std::max(footprint.inscribed - cell, cell / 2), price_) {
    constexpr int reach = 2;  // cells round the goal, whose own node may not be passable
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx) {
        const Cell near = tiles_.cell_at(query.goal.position()) + Cell{dx, dy};
        const double distance = length(tiles_.position(near) - query.goal.position());
        if (distance < tiles_.clearance(near) + cell) search_.add_source(near, distance);
      }
    }
  }

  /// The cost that is left from here, in m; infinite if there is no way.
  double remaining(Vec2 point) {
    const Cell cell = tiles_.cell_at(point);
    double least = search_.cost_of(cell);
    if (search_.is_passable(cell)) return least;
    for (const Cell move : eight_neighbors)
      least = std::min(least, search_.cost_of(cell + move) + tiles_.cell_size);
    return least;
  }

  /// The cost of a metre at this pose, by the room round the robot's two ends and its middle.
  double price(Pose pose) {
    const Shape& shape = footprint_.shape;
    const double half_length =
        std::sqrt(std::max(std::pow(shape.radius, 2) - std::pow(footprint_.half_width, 2), 0.0));
    const Vec2 to_end{std::max(half_length - footprint_.half_width / 2, 0.0), 0};
    const Vec2 heading = direction(pose.theta);
    double least = infinity;
    for (const Vec2 probe : {shape.center - to_end, shape.center, shape.center + to_end})
      least = std::min(least, tiles_.clearance(pose.position() + rotate(probe, heading)));
    return inflation_.price(least);
  }

  /// Whether nothing is near enough to need an exact test.
  bool is_in_the_open(Pose from, Pose to) {
    const double way = length(to.position() - from.position());
    return tiles_.clearance(tiles_.cell_at(from.position())) >
           footprint_.reach + way + tiles_.cell_size;
  }

  static constexpr double nearness_cost = 2;
  static constexpr double forecast_time = 4;  // s of the way of what moves that it shuns

 private:
  struct Price {
    const Inflation& inflation;
    double operator()(Cell, double clearance) const {
      return inflation.price(std::max(clearance, inflation.touching));
    }
  };

  /// m beside the robot that it likes to keep free.
  double comfort() const { return 0.2 + 0.25 * footprint_.reach; }

  const Footprint& footprint_;
  Inflation inflation_;
  Price price_{inflation_};
  ClearanceTiles tiles_;
  GridSearch search_;
};

}  // namespace planning
