#include "heaps.hpp"

#include <algorithm>

namespace contact {
namespace {

constexpr std::size_t heap_depth = 8;  // bodies over one centroid
constexpr std::size_t partners = 8;
constexpr double golden_angle = 2.399963229728653;  // rad

/// Visits the other bodies that cover a body's centroid, until `visit` returns false.
void visit_covering(const Solver& solver, const World& world, Index i,
                    FunctionRef<bool(Index)> visit) {
  const Vec2 center = solver.bodies[i].center;
  world.geometry().overlaps(point_shape, {center.x, center.y}, {.ignore = i}, visit);
}

}  // namespace

bool mark_heaps(Solver& solver, const World& world) {
  bool any = false;
  for (Index i = 0; i < world.bodies().moving; ++i) {
    if (!solver.materials[i].takes_part) continue;
    std::size_t depth = 0;
    visit_covering(solver, world, i, [&](Index) {
      ++depth;
      return depth < heap_depth;
    });
    if (depth < heap_depth) continue;
    // Bodies on exactly one spot would all be parted along one line.
    Body& body = solver.bodies[i];
    body.center =
        body.center + resting_gap * direction(golden_angle * to_number(world.bodies().id[i]));
    body.is_in_heap = true;
    any = true;
  }
  return any;
}

void pair_within_heaps(Solver& solver, const World& world, std::span<const double> margins) {
  std::span<Index> heaped = world.scratch<Index>(world.bodies().moving);
  world.geometry().sort_by_place(heaped);
  const auto is_free = [&](Index i) { return !solver.bodies[i].is_in_heap; };
  heaped = {heaped.begin(), std::remove_if(heaped.begin(), heaped.end(), is_free)};
  for (std::size_t k = 0; k < heaped.size(); ++k) {
    const Index a = heaped[k];
    for (const Index b : heaped.subspan(k + 1, std::min(partners, heaped.size() - k - 1))) {
      const double most =
          solver.materials[a].reach + solver.materials[b].reach + margins[a] + margins[b];
      if (length(solver.bodies[a].center - solver.bodies[b].center) <= most)
        solver.pairs.push_back({a, b});
    }
  }
}

void add_still_buried(const Solver& solver, const World& world,
                      std::vector<CollisionPair>& touches) {
  if (!solver.has_heaps) return;
  for (Index i = 0; i < world.bodies().moving; ++i) {
    if (!solver.bodies[i].is_in_heap) continue;
    visit_covering(solver, world, i, [&](Index other) {
      touches.push_back({i, other});
      return false;
    });
  }
}

}  // namespace contact
