#include "pairs.hpp"

#include <algorithm>

#include "heaps.hpp"

namespace contact {
namespace {

constexpr std::size_t crowd = 64;  // with more bodies than this near one, there may be a heap

/// Lengthens `wall` by `next` if that goes straight on from it. A body would trip on the joint.
bool join(Wall& wall, const Wall& next) {
  const Vec2 way = wall.b - wall.a, next_way = next.b - next.a;
  const bool shares_end = wall.b == next.a || wall.a == next.b;
  const bool bends = std::abs(cross(way, next_way)) >= parallel_sine * dot(way, next_way);
  if (!shares_end || bends) return false;
  if (wall.b == next.a) wall.b = next.b;
  else wall.a = next.a;
  return true;
}

/// Pairs a body with the walls within `reach` of its centroid, plus the reach of its hull.
void pair_with_walls(Solver& solver, const World& world, Index i, double reach) {
  const Vec2 center = solver.bodies[i].center;
  const double wall_reach = reach + solver.materials[i].reach;
  Solver::Disc& wall_free = solver.wall_free_discs[i];
  if (length(center - wall_free.center) + wall_reach < wall_free.radius) return;
  // A body in the open looks further, so that it needn't look again for some steps.
  constexpr double look_ahead = 4;
  double nearest = wall_free.radius == 0 ? wall_reach : look_ahead * wall_reach;
  world.geometry().walls(center, nearest, {}, [&](const Wall& wall) {
    if (solver.materials[wall.object].hull) return;
    const double distance = length(wall.nearest_to(center) - center) - wall.radius;
    nearest = std::min(nearest, distance);
    if (distance >= wall_reach) return;
    if (solver.pairs.empty() || solver.pairs.back().a != i ||
        solver.pairs.back().b != wall.object) {
      solver.pairs.push_back({i, wall.object, static_cast<std::uint32_t>(solver.walls.size())});
    }
    const std::span<Wall> known = std::span(solver.walls).subspan(solver.pairs.back().first_wall);
    // A shape's walls come in order, so among many only the first and the last can go on into this.
    constexpr std::size_t few = 64;
    if (known.size() > few && !world.bodies().is(wall.object, flag::map)) {
      if (join(known.front(), wall) || join(known.back(), wall)) return;
    } else {
      for (Wall& other : known) {
        if (join(other, wall)) return;
      }
    }
    ++solver.pairs.back().wall_count;
    solver.walls.push_back(wall);
  });
  wall_free = {center, nearest < wall_reach ? 0 : nearest};
}

/// Lists all but the pairs within heaps. Gives up, and returns false, at a body with more than
/// `most_near` others near it.
bool list_pairs(Solver& solver, const World& world, std::span<const double> margins,
                std::size_t most_near) {
  const Bodies& bodies = world.bodies();
  const Geometry& geometry = world.geometry();
  solver.pairs.clear();
  solver.walls.clear();
  const bool has_walls =
      std::ranges::any_of(std::span(solver.materials).subspan(bodies.moving),
                          [](const Material& material) { return !material.hull; });
  constexpr std::size_t usual_room = 256;  // neighbours
  std::span<Index> found = world.scratch<Index>(usual_room);
  std::span<float> squares = world.scratch<float>(usual_room);
  for (Index i = 0; i < bodies.moving; ++i) {
    if (!solver.materials[i].takes_part) continue;
    const Body& body = solver.bodies[i];
    const double reach = solver.materials[i].reach + margins[i];
    const Filter filter{
        i, body.is_in_heap ? Flags{flag::unobstructed | flag::mobile} : flag::unobstructed};
    const auto gather = [&] {
      return geometry.gather(body.center, reach + margins[i], filter, found, squares);
    };
    std::size_t count = gather();
    if (count > most_near) return false;
    while (count + Geometry::gather_spare > found.size()) {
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
      if (is_finder && solver.materials[other].hull && squares[k] <= most * most)
        solver.pairs.push_back({i, other});
    }
    if (has_walls) pair_with_walls(solver, world, i, reach);
  }
  return true;
}

}  // namespace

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
