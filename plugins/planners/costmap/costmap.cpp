// A* on costs that rise near obstacles, as Nav2's grid planners have, and then an elastic band.
#include "../common/grid_search.hpp"
#include "../space.hpp"
#include "smoothing.hpp"

namespace planning {
namespace {

using Turning = Mobility::Turning;

/// Gives each point the heading that the robot has there, with turns on the spot at the ends.
std::vector<Pose> with_headings(std::span<const Vec2> points, const PlanQuery& query,
                                Turning turning) {
  std::vector<Pose> path{query.start};
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Vec2 way = points[std::min(k + 1, points.size() - 1)] - points[k > 0 ? k - 1 : 0];
    const bool keeps_heading = turning == Turning::never || way == Vec2{};
    const Pose pose{points[k].x, points[k].y,
                    keeps_heading ? path.back().theta : std::atan2(way.y, way.x)};
    if (k > 0 || !keeps_heading) path.push_back(pose);
  }
  if (turning == Turning::on_the_spot && !std::isnan(query.goal.theta)) path.push_back(query.goal);
  return path;
}

class Attempt {
 public:
  Attempt(const PlanQuery& query, ClearanceTiles& tiles, const Inflation& inflation, double room)
      : query_(query), tiles_(tiles), inflation_(inflation), room_(room) {}

  /// Empty if there is no way with that room.
  std::vector<Vec2> search() {
    constexpr double greed = 1.15;
    const auto price = [&](Cell, double clearance) { return inflation_.price(clearance); };
    GridSearch forward(tiles_, room_, price), backward(tiles_, room_, price);
    const Vec2 start = query_.start.position(), goal = query_.goal.position();
    const std::optional<Cell> first = cell_for(start, forward), last = cell_for(goal, forward);
    if (!first || !last) return {};
    forward.head_for(*last, greed);
    forward.add_source(*first, 0);
    // A slow search from the goal finds out soon if that is walled in, however large the world is.
    constexpr std::size_t steps_per_backward_step = 16;
    backward.add_source(*last, 0);
    for (std::size_t count = 1;; ++count) {
      const std::optional<Cell> cell = forward.advance();
      if (!cell) return {};
      if (query_.show)
        query_.show(tiles_.position(forward.parent_of(*cell)), tiles_.position(*cell));
      if (*cell == *last) break;
      if (count % steps_per_backward_step == 0 && !backward.advance() &&
          backward.cost_of(*first) == infinity)
        return {};
    }
    std::vector<Vec2> points{goal};
    for (const Cell cell : forward.way_from(*last)) points.push_back(tiles_.position(cell));
    points.push_back(start);
    std::ranges::reverse(points);
    return points;
  }

 private:
  /// The nearest passable node that is in sight of an end of the path.
  std::optional<Cell> cell_for(Vec2 end, GridSearch& search) {
    const int reach = 2 + static_cast<int>(std::min(room_ / tiles_.cell_size, 16.0));
    std::optional<Cell> best;
    double least = infinity;
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx) {
        const Cell cell = tiles_.cell_at(end) + Cell{dx, dy};
        const double distance = length(tiles_.position(cell) - end);
        const bool is_in_sight = distance < tiles_.clearance(cell) + tiles_.clearance(end);
        if (distance >= least || !is_in_sight || !search.is_passable(cell)) continue;
        best = cell;
        least = distance;
      }
    }
    return best;
  }

  const PlanQuery& query_;
  ClearanceTiles& tiles_;
  const Inflation& inflation_;
  double room_;
};

struct Costmap {
  std::optional<double> resolution;
  double inflation_distance = 0.35, cost_factor = 4, forecast_time = 3;

  static constexpr std::array params{
      param<&Costmap::resolution>("resolution",
                                  "Size of a cell; by default a fifth of the robot's width")
          .in("m")
          .at_least(1e-3),
      param<&Costmap::inflation_distance>(
          "inflation",
          "Distance beyond the robot's turning circle within which obstacles make a path cost more")
          .in("m")
          .above(0),
      param<&Costmap::cost_factor>(
          "cost_factor", "Extra cost of each metre of path that lies right beside an obstacle")
          .in("m")
          .at_least(0),
      param<&Costmap::forecast_time>(
          "forecast",
          "When planning round a moving object, how many seconds of its predicted path to avoid")
          .in("s")
          .between(0, 60)};

  void plan(const PlanQuery& query) const {
    if (!Space(query).has_free_ends()) return;
    const Footprint footprint(query.shape);
    const Turning turning =
        query.mobility != nullptr ? query.mobility->turning : Turning::on_the_spot;
    const double side = turning == Turning::never ? footprint.inscribed : footprint.half_width;
    constexpr double finest = 0.02;  // m
    const double cell = resolution.value_or(std::max(0.4 * side, finest));
    const Inflation inflation{side, footprint.reach + inflation_distance, cost_factor};
    ClearanceTiles tiles(query.world, query.filter, cell, inflation.comfortable + 2 * cell,
                         {forecast_time, side + cell / 2});

    // The first try may lead through a gap that only the robot's width fits, as the band then finds
    // the middle of it. If the true shape doesn't pass, the second try leaves room to turn
    // anywhere.
    const double never_through_a_wall = 0.75 * cell;
    for (const double room : {side - cell / 4, footprint.reach + cell / 2}) {
      const std::vector<Vec2> steps =
          Attempt(query, tiles, inflation, std::max(room, never_through_a_wall)).search();
      if (steps.empty()) return;
      const std::vector<Pose> path =
          with_headings(smoothed(steps, tiles, inflation, 1.5 * cell), query, turning);
      if (!is_free(path, query, footprint, tiles)) continue;
      for (const Pose pose : path) query.add(pose);
      return;
    }
  }

  static bool is_free(std::span<const Pose> path, const PlanQuery& query,
                      const Footprint& footprint, ClearanceTiles& tiles) {
    for (std::size_t k = 1; k < path.size(); ++k) {
      const Vec2 from = path[k - 1].position(), to = path[k].position();
      const Cell cell = tiles.cell_at(0.5 * (from + to));
      const double furthest =
          std::max(length(from - tiles.position(cell)), length(to - tiles.position(cell)));
      if (tiles.clearance(cell) > furthest + footprint.reach + touch_distance) continue;
      const Geometry& geometry = query.world.geometry();
      if (geometry.sweep(query.shape, path[k - 1], path[k], query.filter).object != nobody)
        return false;
    }
    return true;
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::Costmap>(
    "costmap", "Smooth paths for the robot's true shape that keep clear of obstacles if possible"))
