#include "placement.hpp"

#include <algorithm>
#include <numeric>

#include "disc.hpp"

namespace paddock::python {
namespace {

/// For one agent. If all fail, there is next to no room.
constexpr int most_tries = 100'000;

double turning_radius(const World& world, ObjectId id) {
  const Shape& shape = world.geometry().shape(world.index_of(id));
  return length(shape.center) + shape.radius;
}

void add_outline(const Shape& shape, Pose pose, std::vector<Wall>& walls) {
  const auto placed = [&](Vec2 point) {
    return pose.position() + rotate(point, direction(pose.theta));
  };
  for (const Part& part : shape.parts) {
    const std::size_t count = part.points.size();
    for (std::size_t k = part.form == Part::Form::polyline ? 1 : 0; k < count; ++k) {
      const Vec2 before = part.points[(k + count - 1) % count];
      walls.push_back({placed(before), placed(part.points[k]), part.radius});
    }
  }
}

/// That of the last waypoint; NaN if it has none.
double final_goal_heading(const World& world, Index i) {
  const std::span<const Pose> later = world.waypoints(i);
  return later.empty() ? world.bodies().goal_theta[i] : later.front().theta;
}

}  // namespace

Placement::Placement(const World& layout, const PlacementRules& rules)
    : rules_(&rules), regions_of_agent_(rules.agents.size()) {
  // An agent shares the regions of one that is a little larger.
  constexpr double least_size_to_share = 0.95;
  const auto radius_of = [&](std::size_t agent) {
    return turning_radius(layout, rules.agents[agent]);
  };
  std::vector<std::size_t> by_size(rules.agents.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::sort(by_size, std::greater(), radius_of);
  const std::vector<Wall> walls = walls_of(layout, radius_of(by_size.front()));
  double radius = infinity;
  for (const std::size_t agent : by_size) {
    if (radius_of(agent) < least_size_to_share * radius) {
      radius = radius_of(agent);
      regions_.emplace_back(walls, layout.extent(), radius);
    }
    regions_of_agent_[agent] = regions_.size() - 1;
  }
}

void Placement::apply(Simulation& world, Random random) const {
  std::vector<Footprint> starts, goals;
  for (std::size_t agent = 0; agent < rules_->agents.size(); ++agent) {
    draw(world, agent, random, starts, goals);
    const ObjectId id = rules_->agents[agent];
    const Vec2 start = starts.back().center, goal = goals.back().center;
    const double heading = random.uniform(-pi, pi);
    world.set_pose(id, {start.x, start.y, heading});
    world.post({Request::Kind::set_goals, id,
                std::array{goal.x, goal.y, final_goal_heading(world, world.index_of(id))}});
  }
  world.refresh();
}

bool Placement::never_moves(const World& world, Index i) const {
  return world.bodies().is(i, flag::fixed) ||
         std::ranges::binary_search(rules_->parked, world.bodies().id[i]);
}

/// Those within `margin` of the world, and some more.
std::vector<Wall> Placement::walls_of(const World& layout, double margin) const {
  std::vector<Wall> walls;
  const Box extent = layout.extent();
  layout.geometry().walls(extent.low + 0.5 * extent.size(), length(extent.size()) + 2 * margin, {},
                          [&](const Wall& wall) { walls.push_back(wall); });
  for (const ObjectId id : rules_->parked) {
    const Index i = layout.index_of(id);
    if (!layout.bodies().is(i, flag::unobstructed))
      add_outline(layout.geometry().shape(i), layout.bodies().pose(i), walls);
  }
  return walls;
}

void Placement::draw(const World& world, std::size_t agent, Random& random,
                     std::vector<Footprint>& starts, std::vector<Footprint>& goals) const {
  const Regions& regions = regions_[regions_of_agent_[agent]];
  const ObjectId id = rules_->agents[agent];
  const Index self = world.index_of(id);
  const double reach = std::max(turning_radius(world, id) + rules_->clearance, regions.radius());
  const Vec2 low = world.extent().low + Vec2{reach, reach};
  const Vec2 high = world.extent().high - Vec2{reach, reach};
  const Disc disc(reach);
  const Shape& probe = disc.shape();

  const auto is_inside = [&](Vec2 at) {
    return at.x >= low.x && at.y >= low.y && at.x <= high.x && at.y <= high.y;
  };
  const auto is_apart = [&](Vec2 at, std::span<const Footprint> taken) {
    return std::ranges::all_of(taken, [&](const Footprint& other) {
      return length(other.center - at) >= reach + other.radius;
    });
  };
  const auto stays_free = [&](Vec2 at) {
    bool is_free = true;
    const Flags skip =
        rules_->parked.empty() ? flag::unobstructed | flag::mobile : flag::unobstructed;
    world.geometry().overlaps(probe, {at.x, at.y}, {self, skip}, [&](Index other) {
      is_free = !never_moves(world, other);
      return is_free;
    });
    return is_free;
  };

  // An agent must not start so near its goal that it has all but arrived.
  const double least = std::max(rules_->least_distance, 2 * world.bodies().goal_threshold[self]);
  const double most = std::min(rules_->most_distance, length(high - low));
  for (int tries = 0; tries < most_tries && least <= most; ++tries) {
    const Vec2 start{random.uniform(low.x, high.x), random.uniform(low.y, high.y)};
    // Goals are then spread evenly over the ring round the start.
    const double distance = std::sqrt(random.uniform(least * least, most * most));
    const Vec2 goal = start + distance * direction(random.uniform(-pi, pi));
    if (is_inside(start) && is_inside(goal) && regions.joins(start, goal) &&
        is_apart(start, starts) && is_apart(goal, goals) && stays_free(goal) &&
        world.geometry().is_free(probe, {start.x, start.y}, {self})) {
      starts.push_back({start, reach});
      goals.push_back({goal, reach});
      return;
    }
  }
  throw Error(
      "there is no room for a random start and a goal that the robot can reach from it; lower "
      "'clearance' or change 'goal_distance'");
}

}  // namespace paddock::python
