#include "pairs.hpp"

#include "../body_properties.hpp"

#include <algorithm>
#include <unordered_map>

#include "../common/convex_split.hpp"
#include "heaps.hpp"

namespace contact {
namespace {

constexpr std::size_t crowd = 64;  // with more bodies than this near one, there may be a heap

/// Lengthens `wall` by `next` if that goes straight on from it. A body would trip on the joint.
bool join(Wall& wall, const Wall& next) {
  const Vec2 way = wall.b - wall.a, next_way = next.b - next.a;
  constexpr double straight_tangent = 1e-9;  // of the angle between them
  if (wall.b != next.a && wall.a != next.b) return false;
  if (std::abs(cross(way, next_way)) >= straight_tangent * dot(way, next_way)) return false;
  if (wall.b == next.a) wall.b = next.b;
  else wall.a = next.a;
  return true;
}

/// Joins `next` to the first of `walls` that it goes straight on from, and tells whether there is
/// one. If they are `in_order`, as a shape's are, then among many only the first and the last can
/// be.
bool join_any(std::span<Wall> walls, const Wall& next, bool in_order) {
  constexpr std::size_t few = 64;
  if (in_order && walls.size() > few) return join(walls.front(), next) || join(walls.back(), next);
  return std::ranges::any_of(walls, [&](Wall& wall) { return join(wall, next); });
}

bool is_one_piece(const Shape& shape) {
  constexpr std::size_t most_corners = 64;  // with more, it is faster to meet it wall by wall
  return shape.parts.size() == 1 && shape.parts[0].form != Part::Form::polyline &&
         shape.parts[0].points.size() <= most_corners && is_convex(shape.parts[0].points);
}

/// Beyond these bounds, a mass or an inertia would overflow the solver's sums and act no otherwise.
double clamp_inertia(double inertia) {
  constexpr double least = 1e-50, most = 1e50;  // kg, or kg m²
  return inertia == infinity ? inertia : std::clamp(inertia, least, most);
}

/// Pairs a body with the walls within `reach` of its centroid, plus the reach of its hull.
void pair_with_walls(Solver& solver, const World& world, Index i, double reach) {
  const Vec2 center = solver.bodies[i].center;
  const double wall_reach = reach + solver.defs[i].reach;
  auto& [clear_center, clear_radius] = solver.wall_free_discs[i];
  if (length(center - clear_center) + wall_reach < clear_radius) return;
  // In the open it looks further, so that it need not look again for some steps.
  constexpr double look_further = 4;
  double nearest = clear_radius == 0 ? wall_reach : look_further * wall_reach;
  world.geometry().walls(center, nearest, {}, [&](const Wall& wall) {
    if (solver.defs[wall.object].hull) return;
    const double distance = length(wall.nearest_to(center) - center) - wall.radius;
    nearest = std::min(nearest, distance);
    if (distance >= wall_reach) return;
    if (solver.pairs.empty() || solver.pairs.back().a != i ||
        solver.pairs.back().b != wall.object) {
      solver.pairs.push_back({i, wall.object, static_cast<std::uint32_t>(solver.walls.size())});
    }
    const std::span<Wall> known = std::span(solver.walls).subspan(solver.pairs.back().first_wall);
    const bool joined = join_any(known, wall, !world.bodies().is(wall.object, flag::map));
    if (joined) return;
    ++solver.pairs.back().wall_count;
    solver.walls.push_back(wall);
  });
  clear_center = center;
  clear_radius = nearest < wall_reach ? 0 : nearest;
}

/// Lists all but the pairs within heaps. Gives up, and returns false, at a body with more than
/// `most_near` others near it.
bool list_pairs(Solver& solver, const World& world, std::span<const double> margins,
                std::size_t most_near) {
  const Bodies& bodies = world.bodies();
  const Geometry& geometry = world.geometry();
  solver.pairs.clear();
  solver.walls.clear();
  const bool has_walls = std::ranges::any_of(std::span(solver.defs).subspan(bodies.moving),
                                             [](const BodyDef& def) { return !def.hull; });
  constexpr std::size_t first_capacity = 256;
  constexpr std::size_t spare = 16;  // entries that `Geometry::gather` needs beyond its count
  std::span<Index> found = world.scratch<Index>(first_capacity);
  std::span<float> squares = world.scratch<float>(first_capacity);
  for (Index i = 0; i < bodies.moving; ++i) {
    if (!solver.defs[i].takes_part) continue;
    const Body& body = solver.bodies[i];
    const double reach = solver.defs[i].reach + margins[i];
    const Filter filter{
        i, body.is_in_heap ? Flags{flag::unobstructed | flag::mobile} : flag::unobstructed};
    const auto gather = [&] {
      return geometry.gather(body.center, reach + margins[i], filter, found, squares);
    };
    std::size_t count = gather();
    if (count > most_near) return false;
    while (count + spare > found.size()) {
      found = world.scratch<Index>(2 * count);
      squares = world.scratch<float>(2 * count);
      count = gather();
    }
    if (body.is_in_heap) count = std::min(count, crowd);
    for (std::size_t k = 0; k < count; ++k) {
      const Index other = found[k];
      const double margin = other < bodies.moving ? margins[other] : 0;
      const double most = reach + bodies.radius[other] + margin;
      // Of two that may meet, the one with the wider margin finds the other.
      const bool is_finder = std::pair(margin, i) < std::pair(margins[i], other) ||
                             (solver.has_heaps && solver.bodies[other].is_in_heap);
      if (is_finder && solver.defs[other].hull && squares[k] <= most * most)
        solver.pairs.push_back({i, other});
    }
    if (has_walls) pair_with_walls(solver, world, i, reach);
  }
  return true;
}

}  // namespace

void describe_bodies(Solver& solver, const World& world) {
  const Bodies& bodies = world.bodies();
  std::unordered_map<const Shape*, std::shared_ptr<const Hull>> hulls;
  const std::vector<BodyProperties> properties = body_properties(world);
  solver.gravity = world.keys<WorldPhysicsKeys>().gravity;
  solver.defs.assign(bodies.size, {});
  for (Index i = 0; i < bodies.size; ++i) {
    const BodyProperties& object = properties[i];
    const Shape& shape = world.geometry().shape(i);
    const bool moves = i < bodies.moving;
    BodyDef& def = solver.defs[i];
    def = {.centroid = shape.centroid,
           .friction = object.friction,
           .restitution = object.restitution,
           .drive_lag = object.drive_lag,
           .layout = object.layout,
           .takes_part = !bodies.is(i, flag::unobstructed)};
    if (moves || is_one_piece(shape)) {
      std::shared_ptr<const Hull>& hull = hulls[&shape];
      if (!hull) hull = std::make_shared<Hull>(shape);
      def.hull = hull;
      def.reach = hull->reach;
      def.is_disc = hull->points.size() == 1;
    }
    if (!moves) continue;
    const double mass = clamp_inertia(object.mass);
    const double inertia = object.inertia.value_or(mass * def.hull->gyration);
    def.inverse_mass = 1 / mass;
    def.inverse_inertia = mass == infinity ? 0 : 1 / clamp_inertia(inertia);
    def.grip = object.friction > 0 ? object.friction * mass * solver.gravity : 0;
    def.passive = is_free_body(*object.layout) && def.inverse_mass > 0;
    def.driven = !def.passive;
  }
  solver.make_room();
  for (auto i = static_cast<Index>(bodies.moving); i < bodies.size; ++i) {
    solver.bodies[i] = {bodies.position(i) + rotate(solver.defs[i].centroid, bodies.heading(i)),
                        bodies.heading(i), bodies.theta[i]};
    solver.place(i);
  }
}

void find_pairs(Solver& solver, const World& world, std::span<const double> margins) {
  // Marks last for the whole step, as the geometry has the bodies where it began.
  if (!solver.has_heaps) {
    if (list_pairs(solver, world, margins, crowd)) return;
    solver.has_heaps = mark_heaps(solver, world);
  }
  list_pairs(solver, world, margins, SIZE_MAX);
  if (solver.has_heaps) pair_within_heaps(solver, world, margins);
}

}  // namespace contact
