#include "pairs.hpp"

#include <algorithm>
#include <unordered_map>

namespace contact {
namespace {

/// Lengthens `wall` by `next` if that goes straight on from it. A body would trip on the joint.
bool join(Wall& wall, const Wall& next) {
  const Vec2 way = wall.b - wall.a, next_way = next.b - next.a;
  if ((wall.b != next.a && wall.a != next.b) ||
      std::abs(cross(way, next_way)) >= 1e-9 * dot(way, next_way))
    return false;
  if (wall.b == next.a) wall.b = next.b;
  else wall.a = next.a;
  return true;
}

bool is_one_piece(const Shape& shape) {
  return shape.parts.size() == 1 && shape.parts[0].form != Part::Form::polyline &&
         shape.parts[0].points.size() <= 64 && is_convex(shape.parts[0].points);
}

}  // namespace

void describe_bodies(Solver& solver, const World& world) {
  const Bodies& bodies = world.bodies();
  std::unordered_map<const Shape*, std::shared_ptr<const Hull>> hulls;
  solver.materials.assign(bodies.size, {});
  for (Index i = 0; i < bodies.size; ++i) {
    const ObjectInfo object = world.object(i);
    const Shape& shape = world.geometry().shape(i);
    const bool moves = i < bodies.moving;
    Material& material = solver.materials[i] = {.centroid = shape.centroid,
                                                .friction = object.friction,
                                                .restitution = object.restitution,
                                                .drive_lag = object.drive_lag,
                                                .layout = object.layout,
                                                .takes_part = !bodies.is(i, flag::unobstructed)};
    if (moves || is_one_piece(shape)) {
      std::shared_ptr<const Hull>& hull = hulls[&shape];
      material.hull = hull ? hull : hull = std::make_shared<Hull>(shape);
      material.reach = hull->reach;
      material.is_disc = hull->points.size() == 1;
    }
    if (!moves) continue;
    material.per_mass = 1 / object.mass;
    material.per_inertia = object.mass == infinity
                               ? 0
                               : 1 / object.inertia.value_or(object.mass * material.hull->gyration);
    material.grip = object.friction > 0 ? object.friction * object.mass * world.gravity() : 0;
    material.passive = is_free_body(*object.layout) && material.per_mass > 0;
    material.driven = !material.passive;
  }
  solver.make_room();
  for (auto i = static_cast<Index>(bodies.moving); i < bodies.size; ++i) {
    solver.bodies[i] = {
        bodies.position(i) + rotate(solver.materials[i].centroid, bodies.heading(i)),
        bodies.heading(i), bodies.theta[i]};
    solver.place(i);
  }
}

void find_pairs(Solver& solver, const World& world, std::span<const double> margins) {
  const Bodies& bodies = world.bodies();
  const Geometry& geometry = world.geometry();
  solver.pairs.clear();
  solver.walls.clear();
  const bool has_walls =
      std::ranges::any_of(std::span(solver.materials).subspan(bodies.moving),
                          [](const Material& material) { return !material.hull; });
  std::span<Index> found = world.scratch<Index>(256);
  std::span<float> squares = world.scratch<float>(256);
  for (Index i = 0; i < bodies.moving; ++i) {
    const Material& material = solver.materials[i];
    if (!material.takes_part) continue;
    const Vec2 center = solver.bodies[i].center;
    const double reach = material.reach + margins[i];
    // Of two that may meet, the one with the wider margin finds the other.
    std::size_t count = 0;
    while ((count = geometry.gather(center, reach + margins[i], {.ignore = i}, found, squares)) +
               16 >
           found.size()) {
      found = world.scratch<Index>(2 * count);
      squares = world.scratch<float>(2 * count);
    }
    for (std::size_t k = 0; k < count; ++k) {
      const Index other = found[k];
      const double margin = other < bodies.moving ? margins[other] : 0,
                   most = reach + bodies.radius[other] + margin;
      if (std::pair(margin, i) < std::pair(margins[i], other) && solver.materials[other].hull &&
          squares[k] <= most * most)
        solver.pairs.push_back({i, other});
    }
    if (!has_walls) continue;
    const double wall_reach = reach + material.reach;
    auto& [clear_center, clear_radius] = solver.clearings[i];
    if (length(center - clear_center) + wall_reach < clear_radius) continue;
    double nearest = clear_radius == 0 ? wall_reach : 4 * wall_reach;
    geometry.walls(center, nearest, {}, [&](const Wall& wall) {
      if (solver.materials[wall.object].hull) return;
      const double distance = length(wall.nearest_to(center) - center) - wall.radius;
      nearest = std::min(nearest, distance);
      if (distance >= wall_reach) return;
      if (solver.pairs.empty() || solver.pairs.back().a != i ||
          solver.pairs.back().b != wall.object) {
        solver.pairs.push_back({i, wall.object, static_cast<std::uint32_t>(solver.walls.size())});
      }
      for (Wall& other : std::span(solver.walls).subspan(solver.pairs.back().first_wall)) {
        if (join(other, wall)) return;
      }
      ++solver.pairs.back().wall_count;
      solver.walls.push_back(wall);
    });
    clear_center = center;
    clear_radius = nearest < wall_reach ? 0 : nearest;
  }
}

}  // namespace contact
